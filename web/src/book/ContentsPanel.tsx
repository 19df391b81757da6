import { ArrowDown, ArrowUp } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { getContents, type Heading } from "../api/books";
import { listen } from "../api/events";
import { formatNumber } from "../base/language";
import { useLoaded } from "../base/loading";
import type { Chat } from "../chat/chat";
import type { Thread } from "../chat/thread";
import { Menu } from "../parts/Menu";
import { Failure } from "../parts/Notice";
import { panelCovers } from "../parts/SidePanel";
import { attempt } from "../parts/Toast";
import { moveWithUndo } from "../reshaping/offers";
import { chapterAt } from "./chapters";
import { t } from "./strings";
import "./contents.css";

/** While someone types, the list waits for a longer pause than saving does. */
const AFTER_TYPING_MS = 2500;

export default function ContentsPanel({ chat, close }: { chat: Chat; close(): void }) {
  const thread = chat as Thread;
  const { value: contents, error, reload } = useLoaded(() => getContents(thread.id), [thread.id]);
  useEffect(() => {
    let timer: number | undefined;
    const stop = listen("change", ({ conversation_id, action }) => {
      if (conversation_id !== thread.id) return;
      clearTimeout(timer);
      timer = setTimeout(reload, action === "edit" ? AFTER_TYPING_MS : 0);
    });
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, [thread]);
  const list = useRef<HTMLOListElement>(null);
  useEffect(
    () => void list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }),
    [Boolean(contents)],
  );
  if (!contents) return <Failure error={error} retry={reload} />;

  async function show({ message_id, index, number }: Heading) {
    if (panelCovers()) close();
    await thread.show(message_id, { atTop: true });
    await new Promise(requestAnimationFrame);
    const drawn = document.querySelectorAll(`[data-index="${index}"] .prose > :is(h1, h2, h3, h4, h5, h6)`);
    if (number) drawn[number]?.scrollIntoView();
  }

  const { headings, words, parts } = contents;
  const here = chapterAt(headings, thread.place.index.value ?? Infinity);
  const top = Math.min(...headings.map(({ level }) => level));

  /** A chapter changes places with its neighbour of the same level, under the same heading. */
  function moves(heading: Heading) {
    const peers = headings.filter(({ level }) => level <= heading.level);
    const [above, below] = [-1, 1]
      .map((step) => peers[peers.indexOf(heading) + step])
      .map((peer) =>
        peer?.level === heading.level && peer.message_id !== heading.message_id ? peer : undefined,
      );
    const move = (to: { before: string } | { after: string }) => () =>
      moveWithUndo(thread, heading.message_id, { ...to, through: heading.last_message_id });
    return [
      ...(above ? [{ label: t("chapterUp"), icon: ArrowUp, run: move({ before: above.message_id }) }] : []),
      ...(below
        ? [{ label: t("chapterDown"), icon: ArrowDown, run: move({ after: below.last_message_id }) }]
        : []),
    ];
  }

  return (
    <div class="stack">
      <p class="muted">
        {t("words", { count: words })} · {t("parts", { count: parts })}
      </p>
      {!headings.length && <p class="muted">{t("noHeadings")}</p>}
      <ol ref={list} class="contents plain-list">
        {headings.map((heading) => (
          <li key={`${heading.message_id}.${heading.number}`} style={{ "--depth": heading.level - top }}>
            <button
              type="button"
              dir="auto"
              aria-current={heading === here}
              onClick={() => attempt(() => show(heading))}
            >
              <span>{heading.title}</span>
              <span class="muted">{formatNumber(heading.words)}</span>
            </button>
            {moves(heading).length > 0 && (
              <Menu label={t("chapterMenu", { title: heading.title })} items={() => moves(heading)} />
            )}
          </li>
        ))}
      </ol>
    </div>
  );
}
