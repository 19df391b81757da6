import { Copy, RefreshCw, Square } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { stopGeneration } from "../api/generations";
import { applyRedraft, discardRedraft, previewRedraft, type Redraft, startRedraft } from "../api/redrafts";
import { useLoaded, useWork } from "../base/loading";
import { asTyped, type Stretch, selectionIn, withLineEndsOf } from "../base/offsets";
import { rewordError } from "../base/wording";
import { draftOf } from "../chat/drafts";
import type { Subject } from "../message/messageMenu";
import { Button } from "../parts/Button";
import { Choice } from "../parts/Choice";
import { copy } from "../parts/clipboard";
import { Dialog } from "../parts/Dialog";
import { Field, submitting } from "../parts/Field";
import { Failure, Notice } from "../parts/Notice";
import { Reasoning } from "../parts/Reasoning";
import { attempt } from "../parts/Toast";
import { withUndo } from "../reshaping/offers";
import { Passage } from "../reshaping/Passage";
import { Changes } from "./Changes";
import { t } from "./strings";
import "./redraft.css";

interface Props extends Subject {
  selection?: Stretch;
  /** The id of a redraft that was asked for earlier. */
  waiting?: string;
  onClose(): void;
}

export default function RedraftDialog({ thread, message, selection, waiting, onClose }: Props) {
  const [asked, setAsked] = useState({ id: waiting, selection });
  const area = useRef<HTMLTextAreaElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const work = useWork();
  const redraft = thread.redrafts.value.find(({ id }) => id === asked.id);
  const running = thread.running.find(({ id }) => id === asked.id);
  useLayoutEffect(() => input.current?.focus(), []);

  const ask = submitting((field) =>
    work.run(async () => {
      const marked = area.current && selectionIn(area.current, message.text);
      const range = asked.selection ?? (marked && marked.start < marked.end ? marked : undefined);
      const { id } = await startRedraft(message.id, {
        instruction: field("instruction"),
        ...range,
        etag: message.etag,
      });
      if (redraft) await discardRedraft(thread.id, redraft.id);
      await thread.refresh();
      await thread.refreshAsides();
      setAsked({ id, selection: range });
    }),
  );

  const chosen = selection && [...message.text].slice(selection.start, selection.end).join("");
  return (
    <Dialog title={t("title")} size="large" onClose={onClose}>
      <div class="redraft" data-kind={thread.kind}>
        {waiting ? (
          redraft?.instruction && <p class="muted">{redraft.instruction}</p>
        ) : (
          <form class="field-row" onSubmit={ask}>
            <Field label={t("instruction")}>
              {(tie) => (
                <input
                  {...tie}
                  ref={input}
                  name="instruction"
                  dir="auto"
                  placeholder={t("example")}
                  autocomplete="off"
                />
              )}
            </Field>
            <Button
              kind={redraft ? "plain" : "primary"}
              icon={redraft && RefreshCw}
              type="submit"
              aria-disabled={work.busy}
            >
              {t(redraft ? "again" : "ask")}
            </Button>
          </form>
        )}
        <Failure error={work.error} />
        {!redraft && chosen && <Sheet text={chosen} />}
        {!redraft && !chosen && !waiting && (
          <Passage area={area} label={t("text")} hint={t("selectHint")} text={message.text} />
        )}
        {redraft?.state === "running" && (
          <>
            <Sheet text={running?.text || t(running?.reasoning ? "thinking" : "writing")} />
            <div class="row">
              <span class="spacer" />
              <Button icon={Square} onClick={() => attempt(() => stopGeneration(redraft.id))}>
                {t("stop")}
              </Button>
            </div>
          </>
        )}
        {redraft && redraft.state !== "running" && (
          <Review key={redraft.id} thread={thread} message={message} redraft={redraft} onClose={onClose} />
        )}
      </div>
    </Dialog>
  );
}

const Sheet = ({ text }: { text: string }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
  <p class="redraft-sheet plain-text" dir="auto" tabIndex={0}>
    {text}
  </p>
);

function Review({ thread, message, redraft, onClose }: Subject & { redraft: Redraft; onClose(): void }) {
  const [view, setView] = useState<"changes" | "edit">("changes");
  const edited = draftOf<string>({ id: redraft.id, created: message.created });
  const text = edited.value ?? redraft.text;
  const same = text === redraft.original;
  const work = useWork();
  const preview = useLoaded(
    async () => (view === "changes" ? previewRedraft(thread.id, redraft.id, text) : undefined),
    [view, view === "changes" && text],
  );

  const finish = (step: () => Promise<unknown>, then?: () => unknown) => () =>
    work.run(async () => {
      await step().finally(thread.refreshAsides);
      edited.set(undefined);
      onClose();
      await then?.();
    });
  const apply = finish(
    () => applyRedraft(thread.id, redraft.id, edited.value),
    () => withUndo(thread, "redraft", t("applied")),
  );

  return (
    <>
      {redraft.error && <Notice alert text={rewordError(redraft.error)} />}
      {redraft.stale && <Notice alert text={t("stale")} />}
      {redraft.cut_short && !redraft.error && <Notice text={t("cutShort")} />}
      {redraft.reasoning && (
        <Reasoning>
          <p class="plain-text">{redraft.reasoning}</p>
        </Reasoning>
      )}
      <div class="row">
        <Choice
          label={t("view")}
          value={view}
          onChoose={setView}
          options={(["changes", "edit"] as const).map((value) => ({ value, label: t(value) }))}
        />
        {view === "changes" && <span class="muted">{t(same ? "same" : "clickHint")}</span>}
      </div>
      {view === "edit" ? (
        <textarea
          class="redraft-sheet"
          aria-label={t("newText")}
          dir="auto"
          value={asTyped(text)}
          onInput={(event) => edited.set(withLineEndsOf(redraft.original, event.currentTarget.value))}
        />
      ) : (
        <Changes spans={preview.value ?? []} onText={edited.set} />
      )}
      {!redraft.stale && <Failure error={work.error ?? preview.error} />}
      <div class="row">
        <Button kind="quiet" onClick={finish(() => discardRedraft(thread.id, redraft.id))}>
          {t("discard")}
        </Button>
        {edited.value !== undefined && (
          <Button kind="quiet" onClick={() => edited.set(undefined)}>
            {t("reset")}
          </Button>
        )}
        <span class="spacer" />
        <Button icon={Copy} onClick={() => attempt(() => copy(text))}>
          {t("copy")}
        </Button>
        <Button kind="primary" disabled={redraft.stale || !redraft.text || same} onClick={apply}>
          {t("apply")}
        </Button>
      </div>
    </>
  );
}
