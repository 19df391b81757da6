import { signal } from "@preact/signals";
import {
  ArrowDownToLine,
  ArrowUpToLine,
  MessageSquareText,
  Pencil,
  RefreshCw,
  WandSparkles,
} from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import type { Side } from "../api/books";
import type { Generation } from "../api/types";
import { Tint } from "../authorship/tint";
import { Asides } from "../background/Asides";
import type { Thread } from "../chat/thread";
import { Arrows } from "../message/Arrows";
import { Attachments } from "../message/Attachments";
import { Editor, editOf } from "../message/Editor";
import { Ending, Thinking } from "../message/MessageView";
import { canRetry, messageMenu, retry, type Subject } from "../message/messageMenu";
import { Outcome } from "../message/Outcome";
import { IconButton } from "../parts/Button";
import { Menu, offered } from "../parts/Menu";
import { Prose } from "../parts/Prose";
import { attempt } from "../parts/Toast";
import { openRedraft } from "../redraft/offers";
import { type Caret, caretIn } from "./caret";
import { PartEditor } from "./PartEditor";
import { Sitting } from "./sitting";
import { t } from "./strings";

interface Props extends Subject {
  sitting?: Sitting;
  /** Whether its instruction and reasoning are shown. Undefined if it has neither. */
  unfolded?: boolean;
  last: boolean;
}

export const unfoldedParts = signal<string[]>([]);

function fold({ thread, message: { id, index } }: Subject) {
  const others = unfoldedParts.value.filter((other) => other !== id);
  const opens = others.length === unfoldedParts.value.length;
  thread.place.hold(opens ? Math.max(0, index - 1) : index);
  thread.sought.value = undefined;
  unfoldedParts.value = opens ? [...others, id] : others;
}

export const opensChapter = (text: string) => /^\s*#{1,2} /.test(text);

function edit({ thread, message }: Subject, caret: Caret) {
  thread.place.hold(message.index);
  Sitting.at(thread, message).open(caret);
}

export function writeNewPart(thread: Thread, side: Side, beside?: string) {
  Sitting.in(thread, { side, beside }).open([0, 0]);
}

/** It is drawn again only when its props change, so they hold nothing that is made anew each time. */
export function Part({ thread, message, sitting, unfolded, last }: Props) {
  const subject = { thread, message };
  const conflict = sitting?.state.value === "conflict";
  const isUnsaved = !sitting && Boolean(editOf(message).value);
  useLayoutEffect(() => {
    if (sitting) sitting.follow(message);
    // A reload or a crash has left text that the server lacks.
    else if (isUnsaved) Sitting.at(thread, message).end();
  }, [message.id, message.etag, sitting, isUnsaved]);

  function onClick({ target, currentTarget }: { target: EventTarget | null; currentTarget: HTMLElement }) {
    const prose = currentTarget.querySelector(".prose");
    const caret = prose && !(target as Element).closest("a, button") && caretIn(prose, message.text);
    if (caret) edit(subject, caret);
  }

  return (
    <article
      class="part"
      aria-label={t("part")}
      data-index={message.index}
      data-editing={Boolean(sitting) && !conflict}
      data-chapter={opensChapter(message.text)}
    >
      <div class="part-tools">
        <div class="part-pill">
          {unfolded !== undefined && (
            <IconButton
              icon={MessageSquareText}
              label={t("instruction")}
              aria-pressed={unfolded}
              onClick={() => fold(subject)}
            />
          )}
          {!sitting && <Tools {...subject} last={last} />}
          {message.versions.length > 0 && <Arrows {...subject} />}
        </div>
      </div>
      {unfolded && <Thinking message={message} />}
      <Attachments message={message} />
      {sitting &&
        (conflict ? (
          <Conflict {...subject} sitting={sitting} />
        ) : (
          <PartEditor key={sitting} sitting={sitting} />
        ))}
      {!sitting && (
        // biome-ignore lint/a11y: the Edit button does the same by keyboard
        <div class="part-text" key={message.id} onClick={onClick}>
          <Tint message={message}>
            <Prose html={message.html ?? ""} />
          </Tint>
        </div>
      )}
      <Ending message={message} />
      <Asides {...subject} />
      <Outcome {...subject} />
    </article>
  );
}

function Tools({ last, ...subject }: Subject & { last: boolean }) {
  const { thread, message } = subject;
  const insert = (side: Side) => ({
    label: t(side),
    icon: side === "before" ? ArrowUpToLine : ArrowDownToLine,
    run: () => writeNewPart(thread, side, message.id),
  });
  return (
    <>
      <IconButton class="edit" icon={Pencil} label={t("edit")} onClick={() => edit(subject, [0, 0])} />
      {canRetry(subject) && (
        <IconButton icon={WandSparkles} label={t("redraft")} onClick={() => openRedraft(subject)} />
      )}
      {/* In mid-book, a retry would leave the later chapters behind. */}
      {canRetry(subject) && last && (
        <IconButton icon={RefreshCw} label={t("retry")} onClick={() => attempt(() => retry(subject))} />
      )}
      <Menu
        label={t("menu")}
        items={() => [insert("before"), insert("after"), ...offered(messageMenu, subject)]}
      />
    </>
  );
}

/** Both texts, until the writer has chosen. */
function Conflict({ thread, message, sitting }: Subject & { sitting: Sitting }) {
  const mine = editOf(message).value;
  useLayoutEffect(() => (mine ? undefined : sitting.forget()), [mine]);
  useLayoutEffect(() => () => sitting.forget(), []);
  return mine ? <Editor thread={thread} message={message} edit={mine} /> : null;
}

export function ArrivingPart({ generation, index }: { generation: Generation; index: number }) {
  const { reasoning, text, html } = generation;
  return (
    <article
      class="part"
      aria-label={t("part")}
      aria-busy="true"
      data-index={index}
      data-chapter={opensChapter(text)}
    >
      <div class="part-tools" />
      <Prose html={html ?? ""} />
      <div class="message-pulse" role="status">
        <span class={reasoning && !text ? "muted" : "unseen"}>
          {t(reasoning && !text ? "thinking" : "writing")}
        </span>
      </div>
    </article>
  );
}
