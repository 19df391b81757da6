import { Compass } from "lucide-preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { whoAmI } from "../api/accounts";
import { connectionLost, followEvents } from "../api/events";
import { warnOfFailedBackup } from "../backups/warning";
import { address, match } from "../base/router";
import { followModels } from "../chat/models";
import { DropZone } from "../importing/DropZone";
import { Bar, sidebarOpen, wideScreen } from "../parts/Bar";
import { Empty } from "../parts/Notice";
import { Overlay } from "../parts/Overlay";
import { Toasts } from "../parts/Toast";
import { Waiting } from "../parts/Waiting";
import { followPlugins } from "../plugins/installed";
import { Sidebar } from "../sidebar/Sidebar";
import { track } from "../statistics/tracking";
import { followKeys } from "./keys";
import { routes } from "./routes";
import { t } from "./strings";
import "./shell.css";

// A stream cannot say why it broke. If the session has ended, this request finds out.
const checkSession = () => whoAmI().catch(() => {});

export function Shell() {
  useLayoutEffect(() => followEvents(checkSession), []);
  useEffect(followModels, []);
  useEffect(followPlugins, []);
  useEffect(track, []);
  useEffect(warnOfFailedBackup, []);
  useLayoutEffect(followKeys, []);
  useEffect(() => {
    const fit = () => (sidebarOpen.value = wideScreen.matches);
    wideScreen.addEventListener("change", fit);
    return () => wideScreen.removeEventListener("change", fit);
  }, []);
  useEffect(() => {
    if (!wideScreen.matches) sidebarOpen.value = false;
  }, [address.value]);

  return (
    <div class="shell">
      <a class="skip button" href="#main">
        {t("skip")}
      </a>
      {sidebarOpen.value && <Sidebar />}
      <main id="main" tabIndex={-1} inert={sidebarOpen.value && !wideScreen.matches}>
        <Routed />
        <p class="connection" role="status">
          {connectionLost.value && t("connectionLost")}
        </p>
      </main>
      <Waiting />
      <DropZone />
      <Overlay />
      <Toasts />
    </div>
  );
}

function Routed() {
  for (const { path, Screen, Window } of routes) {
    const parameters = match(path);
    if (!parameters) continue;
    return (
      <>
        <Screen {...parameters} />
        {Window && <Window key={address.value.pathname} {...parameters} />}
      </>
    );
  }
  return (
    <div class="screen">
      <Bar title={t("notFound")} />
      <Empty icon={Compass} title={t("notFound")} text={t("notFoundText")}>
        <a class="button primary" href="/">
          {t("newChat")}
        </a>
      </Empty>
    </div>
  );
}
