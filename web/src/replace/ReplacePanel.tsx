import { Undo2 } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { getContents } from "../api/books";
import { listOccurrences, type Occurrence, replace, undo } from "../api/past";
import { useLoaded, useWork } from "../base/loading";
import { chapterAt } from "../book/chapters";
import type { Chat } from "../chat/chat";
import { Button } from "../parts/Button";
import { Field, submitting } from "../parts/Field";
import { Failure } from "../parts/Notice";
import { toast } from "../parts/Toast";
import { useChanges } from "../past/following";
import { t } from "./strings";
import "../parts/diff.css";
import "./replace.css";

const PAGE = 100;
const PAUSE_MS = 200;
const OPTIONS = ["matchCase", "whole_words", "regex", "all_versions"] as const;
const BLANK = {
  text: "",
  replacement: "",
  matchCase: true,
  whole_words: false,
  regex: false,
  all_versions: false,
};

export default function ReplacePanel({ chat: { id = "", kind } }: { chat: Chat }) {
  const [form, setForm] = useState(BLANK);
  const [asked, setAsked] = useState(BLANK);
  const [limit, setLimit] = useState(PAGE);
  const [skipped, setSkipped] = useState<string[]>([]);
  const [last, setLast] = useState<string | undefined>(undefined);
  const first = useRef<HTMLInputElement>(null);
  const work = useWork();
  useEffect(() => first.current?.focus(), []);
  useEffect(() => {
    const timer = setTimeout(() => setAsked(form), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [form]);

  const { text, replacement, matchCase, ...rest } = asked;
  const sought = { ...rest, ignore_case: !matchCase };
  const {
    value: found,
    error,
    reload,
  } = useLoaded(async () => {
    if (!text) return;
    const [occurrences, contents] = await Promise.all([
      listOccurrences(id, { ...sought, text, replacement, limit }),
      // The contents are those of the active version.
      kind === "book" && !asked.all_versions ? getContents(id) : undefined,
    ]);
    return { asked, ...occurrences, headings: contents?.headings ?? [] };
  }, [id, asked, limit]);
  useChanges(id, reload);
  // A match is known by its place, which means another match once the search or a text has changed.
  useEffect(() => setSkipped([]), [found?.etag, text, matchCase, ...Object.values(rest)]);
  const count = found ? found.total - skipped.length : 0;
  const ready = found?.asked === form && count > 0 && !work.busy;

  async function takeBack(change: string) {
    await undo(id, change);
    setLast(undefined);
    toast(t("undone"));
  }

  async function apply() {
    const body = { ...sought, old: text, new: replacement, skip: skipped, etag: found?.etag };
    const change = await replace(id, body).finally(reload);
    if (!change) return toast(t("unchanged"));
    setLast(change.id);
    toast(t("replaced", { count }), { undo: () => takeBack(change.id) });
  }

  const typed = (name: "text" | "replacement") => ({
    value: form[name],
    dir: "auto" as const,
    onInput: (event: Event) => setForm({ ...form, [name]: (event.target as HTMLInputElement).value }),
  });
  const toggle = (match: string) =>
    setSkipped(skipped.includes(match) ? skipped.filter((other) => other !== match) : [...skipped, match]);
  return (
    // Enter only searches: with an empty replacement, it would otherwise remove every match.
    <form class="stack" onSubmit={submitting(() => setAsked(form))}>
      <Field label={t("find")}>{(tie) => <input ref={first} {...tie} {...typed("text")} />}</Field>
      <Field label={t("replacement")} hint={form.regex ? t("groups") : undefined}>
        {(tie) => <input {...tie} {...typed("replacement")} />}
      </Field>
      <div class="replace-options">
        {OPTIONS.map((name) => (
          <label key={name} class="check">
            <input
              type="checkbox"
              checked={form[name]}
              onChange={() => setForm({ ...form, [name]: !form[name] })}
            />
            {t(name)}
          </label>
        ))}
      </div>
      <Failure error={error ?? work.error} />
      <div class="row">
        <span class="muted" role="status">
          {found && (found.total ? t("found", { count: found.total }) : t("none"))}
        </span>
        <span class="spacer" />
        {count > 0 && (
          <Button
            kind={replacement ? "primary" : "plain"}
            aria-disabled={!ready}
            onClick={() => ready && work.run(apply)}
          >
            {t(replacement ? "replace" : "remove", { count })}
          </Button>
        )}
      </div>
      {last && (
        <Button icon={Undo2} onClick={() => work.run(() => takeBack(last))}>
          {t("undoLast")}
        </Button>
      )}
      {found && found.total > 0 && (
        <ol class="plain-list matches" aria-label={t("matches")}>
          {found.matches.map((match, place) => (
            <li key={match.id}>
              <input
                type="checkbox"
                aria-label={t("include", { number: place + 1 })}
                checked={!skipped.includes(match.id)}
                onChange={() => toggle(match.id)}
              />
              <a href={`/c/${id}?${linkTo(match)}`}>
                <Match
                  match={match}
                  replaced={Boolean(found.asked.replacement) && !skipped.includes(match.id)}
                />
                <span class="muted">
                  {chapterAt(found.headings, match.index)?.title ??
                    t(found.asked.all_versions ? "placeInVersion" : "place", {
                      number: match.index + 1,
                      version: match.version,
                    })}
                </span>
              </a>
            </li>
          ))}
        </ol>
      )}
      {found && found.total > found.matches.length && (
        <Button onClick={() => setLimit(limit + PAGE)}>{t("more")}</Button>
      )}
    </form>
  );
}

const linkTo = ({ message_id, text, offset }: Occurrence) =>
  new URLSearchParams({ message: message_id, mark: text, offset: String(offset) });

function Match({ match, replaced }: { match: Occurrence; replaced: boolean }) {
  const { before, text, after, replacement, offset } = match;
  return (
    <span class="diff" dir="auto">
      {offset > [...before].length ? `…${before.replace(/^\S*\s/, "")}` : before}
      {replaced ? (
        <>
          <del>{text}</del>
          <ins>{replacement}</ins>
        </>
      ) : (
        <mark>{text}</mark>
      )}
      {after.length < 60 ? after : `${after.replace(/\s\S*$/, "")}…`}
    </span>
  );
}
