import { CheckCheck, Hourglass, Undo2 } from "lucide-preact";
import type { Difference, PastMessage } from "../api/past";
import { Button } from "../parts/Button";
import { Diff } from "../parts/Diff";
import { Empty, Notice } from "../parts/Notice";
import { Prose } from "../parts/Prose";
import { t } from "./strings";

function roleOf({ role, speaker, model }: PastMessage, book: boolean) {
  if (role === "assistant") return speaker ?? (book ? t("part") : (model ?? t("assistant")));
  return role === "user" ? (speaker ?? t(book ? "instruction" : "user")) : t("system");
}

export function AsItWas({ messages, book }: { messages: PastMessage[]; book: boolean }) {
  if (!messages.length) return <Empty icon={Hourglass} title={t("emptyTitle")} text={t("emptyText")} />;
  return (
    <>
      {messages.map((message) => {
        const text = (
          <>
            {!message.certain && <Notice text={t("uncertain")} />}
            <Prose html={message.html ?? ""} />
          </>
        );
        const role = roleOf(message, book);
        return book && message.role !== "assistant" ? (
          <details key={message.id} class="past-instruction">
            <summary class="muted">{role}</summary>
            {text}
          </details>
        ) : (
          <article key={message.id} class="past-message" data-role={message.role} aria-label={role}>
            {!book && <p class="muted">{role}</p>}
            {text}
          </article>
        );
      })}
    </>
  );
}

const OPS = {
  added: "insert",
  removed: "delete",
  elsewhere: "equal",
  moved: "equal",
  edited: "equal",
} as const;

interface SinceProps {
  differences: Difference[];
  book: boolean;
  onTakeBack(message: string): void;
}

export function ChangedSince({ differences, book, onTakeBack }: SinceProps) {
  if (!differences.length) return <Empty icon={CheckCheck} title={t("sameTitle")} text={t("sameText")} />;
  return (
    <>
      {differences.map(({ fate, message, spans }) => {
        const heading = book ? message.text.match(/^\s*#{1,6} +(.+)/)?.[1] : undefined;
        const place = heading ?? t("place", { role: roleOf(message, book), number: message.index + 1 });
        return (
          <article key={message.id} class="past-message" aria-label={place}>
            <p class="past-fate muted">
              <span class="badge">{t(fate)}</span>
              {fate === "removed" || fate === "elsewhere" ? (
                place
              ) : (
                <a href={`/c/${message.conversation_id}?message=${message.id}`}>{place}</a>
              )}
              {message.certain && (spans.length > 0 || fate === "added" || fate === "removed") && (
                <Button kind="quiet" icon={Undo2} onClick={() => onTakeBack(message.id)}>
                  {t("takeBack")}
                </Button>
              )}
            </p>
            {!message.certain && <Notice text={t("uncertain")} />}
            <Diff spans={spans.length ? spans : [{ op: OPS[fate], text: message.text }]} />
          </article>
        );
      })}
    </>
  );
}
