import { PanelRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { agentsPanel, RunNotice } from "../agents/offers";
import { Legend } from "../authorship/tint";
import { contentsPanel } from "../book/offers";
import { useInPalette } from "../palette/opening";
import { Bar } from "../parts/Bar";
import { IconButton } from "../parts/Button";
import { Menu, type MenuItem } from "../parts/Menu";
import { SidePanel } from "../parts/SidePanel";
import type { Chat } from "./chat";
import { type Panel, panels } from "./panels";
import { t } from "./strings";
import "./chat.css";

interface Props {
  chat: Chat;
  title: string;
  menu?(): MenuItem[];
  children: ComponentChildren;
}

/** What surrounds a conversation's text: the bar above and the panel beside it. */
export function Frame({ chat, title, menu, children }: Props) {
  const [{ open, aside = false }, setShown] = useState<{ open?: Panel; aside?: boolean }>({});
  const setOpen = (panel?: Panel) => setShown({ open: panel });
  const offered = panels.filter(
    (panel) => (chat.id || panel.beforeFirstMessage) && (!panel.only || panel.only === chat.kind),
  );
  // A phone's bar has room for the title only if most of the buttons go into a menu.
  const folded = chat.id ? offered.filter((panel) => panel !== contentsPanel && panel !== open) : [];
  const itemOf = (panel: Panel) => ({ label: panel.title(), icon: panel.icon, run: () => setOpen(panel) });
  useInPalette(() => [...offered.map(itemOf), ...(menu?.() ?? [])]);
  return (
    <>
      <div class="screen">
        <Bar title={title}>
          {offered.map((panel) => (
            <IconButton
              key={panel}
              class={folded.includes(panel) ? "on-wide-screens" : undefined}
              icon={panel.icon}
              label={panel.title()}
              aria-pressed={panel === open}
              onClick={() => setOpen(panel === open && !aside ? undefined : panel)}
            />
          ))}
          {folded.length > 0 && (
            <span class="on-narrow-screens">
              <Menu label={t("panels")} icon={PanelRight} items={() => folded.map(itemOf)} />
            </span>
          )}
          {menu && <Menu label={t("menu")} items={menu} />}
        </Bar>
        {chat.id && open !== agentsPanel && (
          <RunNotice conversation={chat.id} onShow={() => setOpen(agentsPanel)} />
        )}
        {chat.id && <Legend />}
        {children}
      </div>
      {open && (
        <SidePanel
          title={open.title()}
          aside={aside}
          onAside={() => setShown({ open, aside: true })}
          onClose={() => setOpen(undefined)}
        >
          <open.Content chat={chat} close={() => setOpen(undefined)} />
        </SidePanel>
      )}
    </>
  );
}
