import { Copy, History, Pencil, RefreshCw } from "lucide-preact";
import { getReasoning } from "../api/messages";
import type { Message } from "../api/types";
import { Tint } from "../authorship/tint";
import { Asides } from "../background/Asides";
import { formatMoment } from "../base/language";
import { useLoaded } from "../base/loading";
import { IconButton } from "../parts/Button";
import { copy } from "../parts/clipboard";
import { Menu, offered } from "../parts/Menu";
import { Failure, Notice } from "../parts/Notice";
import { Prose } from "../parts/Prose";
import { Reasoning } from "../parts/Reasoning";
import { attempt } from "../parts/Toast";
import { ArrivingReply } from "./ArrivingReply";
import { Arrows } from "./Arrows";
import { Attachments } from "./Attachments";
import { Editor, editOf, startEditing } from "./Editor";
import { canRetry, messageMenu, openHistory, retry, type Subject } from "./messageMenu";
import { Outcome } from "./Outcome";
import { sizeOf } from "./size";
import { t } from "./strings";
import "./message.css";

const ENDINGS = ["stopped", "failed", "length"] as const;

function speakerOf({ role, model, speaker }: Message): string {
  if (speaker) return [speaker, model].filter(Boolean).join(" · ");
  if (role === "assistant") return model ?? t("assistant");
  return role === "user" || role === "system" ? t(role) : role;
}

export function MessageView({ thread, message, last }: Subject & { last: boolean }) {
  const edit = editOf(message).value;
  const rewrite = thread.rewriting(message);
  if (rewrite && !edit) return <ArrivingReply generation={rewrite} index={message.index} />;

  const speaker = speakerOf(message);
  return (
    <article
      class="message"
      aria-label={speaker}
      data-role={message.role}
      data-index={message.index}
      data-last={last}
    >
      <div class="message-head">
        {message.role !== "user" && <span class="clipped">{speaker}</span>}
        {message.versions.length > 0 && <Arrows thread={thread} message={message} />}
      </div>
      {edit ? (
        <Editor key={message.id} thread={thread} message={message} edit={edit} />
      ) : (
        <div class="message-body" key={message.id}>
          <Thinking message={message} />
          <Attachments message={message} />
          <Tint message={message}>
            <Prose html={message.html ?? ""} />
          </Tint>
          <Ending message={message} />
        </div>
      )}
      <Asides thread={thread} message={message} />
      <div class="message-foot">{!edit && <Actions thread={thread} message={message} />}</div>
      <Outcome thread={thread} message={message} />
    </article>
  );
}

export function Ending({ message }: { message: Message }) {
  if (message.damaged) return <Notice alert text={t("damaged")} />;
  const ending = ENDINGS.find((one) => one === message.ending);
  return ending ? <p class="message-ending muted">{t(ending)}</p> : null;
}

export const Thinking = ({ message }: { message: Message }) =>
  message.has_reasoning ? (
    <Reasoning place={[message.conversation_id, message.index]}>
      <ReasoningOf message={message} />
    </Reasoning>
  ) : null;

function ReasoningOf({ message }: { message: Message }) {
  const { value, error, reload } = useLoaded(() => getReasoning(message.id), [message.etag]);
  return error ? <Failure error={error} retry={reload} /> : <Prose html={value?.html ?? ""} />;
}

function Actions(subject: Subject) {
  const { thread, message } = subject;
  return (
    <>
      {!message.damaged && (
        <IconButton icon={Copy} label={t("copy")} onClick={() => attempt(() => copy(message.text))} />
      )}
      <IconButton
        class="edit"
        icon={Pencil}
        label={t("edit")}
        onClick={() => startEditing(thread, message)}
      />
      {canRetry(subject) && (
        <IconButton icon={RefreshCw} label={t("retry")} onClick={() => attempt(() => retry(subject))} />
      )}
      {message.revision_count > 1 && (
        <IconButton
          icon={History}
          label={t("history", { count: message.revision_count })}
          onClick={() => openHistory(subject)}
        />
      )}
      <Menu label={t("menu")} items={() => offered(messageMenu, subject)} />
      <span class="message-size clipped">
        {formatMoment(message.created)} · {sizeOf(message)}
      </span>
    </>
  );
}
