import { signal } from "@preact/signals";
import { ArrowUp, ChevronDown, Paperclip, ScanText, Square } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { stopGeneration } from "../api/generations";
import { hasTouchKeyboard } from "../base/keys";
import { lazy } from "../base/lazy";
import { pressed, shortcuts } from "../base/shortcuts";
import { AddModel } from "../chat/AddModel";
import type { Chat } from "../chat/chat";
import { hasModel, models } from "../chat/models";
import { useSlash } from "../commands/slash";
import { pickFiles } from "../importing/DropZone";
import { IconButton } from "../parts/Button";
import { TextArea } from "../parts/Field";
import { Menu } from "../parts/Menu";
import { overlay } from "../parts/Overlay";
import { attempt } from "../parts/Toast";
import { AttachedFiles } from "./AttachedFiles";
import { useAttaching } from "./attaching";
import { ModelMenu } from "./ModelMenu";
import { t } from "./strings";
import "./composer.css";

type Mode = "ask" | "user" | "assistant";

const PromptInspector = lazy(() => import("../prompt/PromptInspector"));
const chosenMode = signal<Mode>("ask");

export function Composer({ chat }: { chat: Chat }) {
  const sending = useRef(false);
  const box = useRef<HTMLDivElement>(null);
  const focus = () => box.current?.querySelector("textarea")?.focus();
  useEffect(() => {
    if (!hasTouchKeyboard() && !document.activeElement?.closest("textarea, dialog, [popover]")) focus();
  }, []);

  const modes: Mode[] = models.value?.length === 0 ? ["user", "assistant"] : ["ask", "user", "assistant"];
  const inBook = chat.kind === "book";
  const nameOf = (one: Mode) => t(inBook ? (`${one}InBook` as const) : one);
  const mode = modes.includes(chosenMode.value) ? chosenMode.value : "user";
  const text = chat.draft.value ?? "";
  const { id, running } = chat;
  const slash = useSlash(chat);
  const attaching = useAttaching(chat, box);
  const canSend = () =>
    Boolean(chat.draft.value?.trim() || chat.attached.value) && !attaching.arriving.length;

  async function send() {
    if (sending.current || chat.running.length || !canSend()) return;
    sending.current = true;
    if (!hasTouchKeyboard()) focus();
    await attempt(
      async () => (await slash.ran()) || chat.send(mode === "ask" ? "user" : mode, mode === "ask"),
    );
    sending.current = false;
  }

  const stop = () => attempt(() => Promise.all(running.map((generation) => stopGeneration(generation.id))));

  function onKeyDown(event: KeyboardEvent) {
    if (slash.took(event)) return;
    const forced = event.ctrlKey || event.metaKey;
    if (!pressed(event, shortcuts.composer.send) || (hasTouchKeyboard() && !forced)) return;
    event.preventDefault();
    send();
  }

  const modeItems = () =>
    modes.map((one) => ({
      label: nameOf(one),
      hint: t(one === "ask" ? "askHint" : "byHandHint"),
      checked: one === mode,
      run() {
        chosenMode.value = one;
        focus();
      },
    }));

  return (
    <div ref={box} class="composer column writing-box">
      {slash.menu}
      <AttachedFiles {...attaching} />
      <TextArea
        {...slash.tie}
        aria-label={t("message")}
        placeholder={t(inBook ? (`${mode}InBookPlaceholder` as const) : (`${mode}Placeholder` as const))}
        value={text}
        onText={(typed) => chat.draft.set(typed || undefined)}
        onKeyDown={onKeyDown}
        onPaste={attaching.onPaste}
      />
      <div class="composer-tools">
        <Menu label={t("mode")} items={modeItems}>
          {nameOf(mode)}
          <ChevronDown />
        </Menu>
        {mode === "ask" && hasModel() && <ModelMenu chat={chat} />}
        <AddModel />
        <span class="spacer" />
        <IconButton
          icon={Paperclip}
          label={t("attach")}
          onClick={() => pickFiles({ multiple: true }, attaching.add)}
        />
        {id && mode === "ask" && (
          <IconButton
            icon={ScanText}
            label={t("inspect")}
            onClick={() =>
              overlay((close) => (
                <PromptInspector
                  conversation={id}
                  draft={text}
                  attached={attaching.uploads}
                  onClose={close}
                />
              ))
            }
          />
        )}
        {running.length ? (
          <IconButton class="send stop" icon={Square} label={t("stop")} onClick={stop} />
        ) : (
          <IconButton
            class="send"
            icon={ArrowUp}
            label={t("send")}
            aria-disabled={!canSend()}
            onClick={send}
          />
        )}
      </div>
    </div>
  );
}
