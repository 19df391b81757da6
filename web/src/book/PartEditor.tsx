import { Check, Scissors, WandSparkles } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Refusal } from "../api/client";
import { listVersionsThrough } from "../api/messages";
import type { Message } from "../api/types";
import { useLoaded } from "../base/loading";
import { asTyped, type Stretch, selectionIn } from "../base/offsets";
import { pressed, shortcuts } from "../base/shortcuts";
import { hasModel } from "../chat/models";
import { Button, IconButton } from "../parts/Button";
import { TextArea } from "../parts/Field";
import { Failure } from "../parts/Notice";
import { attempt } from "../parts/Toast";
import { openRedraft } from "../redraft/offers";
import { split } from "../reshaping/offers";
import { Sitting } from "./sitting";
import { t } from "./strings";

/** A part's Markdown, set exactly where its prose stood. */
export function PartEditor({ sitting }: { sitting: Sitting }) {
  const { thread } = sitting;
  const frame = useRef<HTMLDivElement>(null);
  const area = () => frame.current?.querySelector("textarea") as HTMLTextAreaElement;
  const part = sitting.part.value;
  const caret = sitting.caret.value;
  const state = sitting.state.value;
  const through =
    useLoaded(async () => (part ? listVersionsThrough(part.id) : []), [part?.id]).value?.length ?? 1;

  useLayoutEffect(() => {
    if (!caret || document.activeElement === area()) return;
    area().setSelectionRange(...caret);
    area().focus({ preventScroll: Boolean(part) });
  }, [caret]);
  useLayoutEffect(() => () => void sitting.end(), [sitting]);

  function onFocusOut({ relatedTarget }: FocusEvent) {
    // A look at another window does not end a sitting.
    if (!document.hasFocus()) sitting.save();
    else if (!frame.current?.contains(relatedTarget as Node)) sitting.end();
  }

  function stepOut(downwards: boolean) {
    const parts = thread.page.value?.messages.filter(({ role }) => role === "assistant") ?? [];
    const here = parts.findIndex(({ id }) => id === part?.id);
    const next = here < 0 ? undefined : parts[here + (downwards ? 1 : -1)];
    const place = downwards ? 0 : (next?.text.length ?? 0);
    if (next) Sitting.at(thread, next).open([place, place]);
    return next;
  }

  async function onKeyDown(event: KeyboardEvent) {
    const { selectionStart, selectionEnd, value } = area();
    const upwards = pressed(event, shortcuts.book.previousPart) && selectionEnd === 0;
    const downwards = pressed(event, shortcuts.book.nextPart) && selectionStart === value.length;
    if ((upwards || downwards) && stepOut(downwards)) event.preventDefault();
    if (pressed(event, shortcuts.book.saveNow)) {
      event.preventDefault();
      sitting.save();
    }
    if (!pressed(event, shortcuts.book.leave)) return;
    await sitting.end();
    const button = `[data-index="${sitting.part.value?.index}"] .edit`;
    requestAnimationFrame(() => {
      if (document.activeElement === document.body)
        document.querySelector<HTMLElement>(button)?.focus({ preventScroll: true });
    });
  }

  const tool = (run: (message: Message, selection: Stretch) => unknown) => ({
    kind: "quiet" as const,
    // The text keeps the focus, and so its selection.
    onMouseDown: (event: MouseEvent) => event.preventDefault(),
    onClick: () =>
      attempt(async () => {
        const { text } = sitting;
        const selection = selectionIn(area(), text);
        await sitting.end();
        const saved = sitting.part.value;
        if (saved?.text === text) await run(saved, selection);
      }),
  });

  return (
    <div ref={frame} class="part-editor" onFocusOut={onFocusOut}>
      <TextArea
        aria-label={t("text")}
        placeholder={t("placeholder")}
        value={asTyped(sitting.text)}
        onText={(text) => sitting.type(text)}
        onFocus={() => sitting.caret.value || sitting.open([0, 0])}
        onKeyDown={onKeyDown}
      />
      {state instanceof Refusal && <Failure error={state} retry={sitting.save} />}
      <div class="part-bar">
        <div class="part-pill">
          <span class="muted clipped" role={state === "offline" ? "alert" : undefined}>
            {t(state === "saved" || state === "typing" ? state : "offline")}
            {through > 1 && state === "saved" && t("inVersions", { count: through })}
          </span>
          {hasModel() && (
            <Button
              icon={WandSparkles}
              {...tool((message, range) =>
                openRedraft({ thread, message }, range.start < range.end ? range : undefined),
              )}
            >
              {t("redraft")}
            </Button>
          )}
          <Button icon={Scissors} {...tool((message, { start }) => split({ thread, message }, start))}>
            {t("split")}
          </Button>
          <IconButton class="leave" icon={Check} label={t("done")} onClick={() => sitting.end()} />
        </div>
      </div>
    </div>
  );
}
