import { BookmarkPlus, RotateCcw, X } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { getConversation } from "../api/conversations";
import { getTimeline, listDifferences, type NamedMoment, readAsOf } from "../api/past";
import type { Conversation } from "../api/types";
import { coalesce } from "../base/coalesce";
import { formatMoment } from "../base/language";
import { useLoaded } from "../base/loading";
import { address, go, type Parameters } from "../base/router";
import { bookmarkOf } from "../chat/thread";
import { Bar } from "../parts/Bar";
import { Button, IconButton } from "../parts/Button";
import { Choice } from "../parts/Choice";
import { Menu } from "../parts/Menu";
import { Failure } from "../parts/Notice";
import { titleOf } from "../sidebar/conversationMenu";
import { useChanges } from "./following";
import { askForName, momentMenu } from "./momentMenu";
import { Pager } from "./Pager";
import { AsItWas, ChangedSince } from "./Reading";
import { restore } from "./restoring";
import { Slider, sortable } from "./Slider";
import { describeStep } from "./steps";
import { t } from "./strings";
import "../parts/field.css";
import "./past.css";

const STEPS = 1000;
const PAGE = 30;
const FATES = ["edited", "added", "removed", "moved", "elsewhere"] as const;
// Safari refuses to change the address more than a few times a second.
const SETTLE_MS = 400;

export default function PastScreen({ conversation: id = "" }: Parameters) {
  const { value, error, reload } = useLoaded(
    () => Promise.all([getConversation(id), getTimeline(id, STEPS)]),
    [id],
  );
  useChanges(id, reload);
  if (!value) {
    return (
      <div class="screen">
        <Bar title={t("open")}>
          <IconButton icon={X} label={t("back")} onClick={() => go(`/c/${id}`)} />
        </Bar>
        <div class="column">
          <Failure error={error} retry={reload} />
        </div>
      </div>
    );
  }
  const [conversation, timeline] = value;
  const moments = timeline.moments.map(({ name, time }) => ({ name, time: sortable(time) }));
  const times = [...new Set([...timeline.steps, ...moments].map(({ time }) => sortable(time)))].sort();
  const actions = new Map(timeline.steps.map(({ time, action }) => [sortable(time), action]));
  return (
    <Past
      key={conversation.id}
      conversation={conversation}
      times={times}
      moments={moments}
      actions={actions}
    />
  );
}

interface Asked {
  at: string;
  view: "then" | "since";
  version?: number;
  /** Unset, a book opens at its start and a chat at its end. */
  start?: number;
}

async function read(conversation: Conversation, asked: Asked) {
  const { id, kind } = conversation;
  const { at, view, version, start } = asked;
  const shown = view === "then" ? (start ?? (kind === "book" ? 0 : undefined)) : undefined;
  const [page, since] = await Promise.all([
    readAsOf(id, { at, version, start: shown, last: view === "then" ? PAGE : 1 }),
    listDifferences(id, view === "since" ? { at, version, start, last: PAGE } : { at, version, last: 1 }),
  ]);
  const total = Object.values(since.counts).reduce((sum, count) => sum + count, 0);
  const count = view === "then" ? page.length : total;
  // Sliding back can leave the reader beyond the end.
  if (start && start >= count) return read(conversation, { ...asked, start: Math.max(0, count - PAGE) });
  return { view, page, since, count, start: (view === "then" ? page.messages[0]?.index : start) ?? 0 };
}

/** While the slider is dragged, one request runs at a time, and the last position wins. */
function useMoment(conversation: Conversation, asked: Asked) {
  const [state, setState] = useState<{ value?: Awaited<ReturnType<typeof read>>; error?: unknown }>({});
  const latest = useRef(asked);
  latest.current = asked;
  const reload = useMemo(
    () =>
      coalesce(() =>
        read(conversation, latest.current).then(
          (value) => setState({ value }),
          (error) => setState({ error }),
        ),
      ),
    [],
  );
  useEffect(() => void reload(), [asked, conversation]);
  return { ...state, reload };
}

function Past({
  conversation,
  times,
  moments,
  actions,
}: {
  conversation: Conversation;
  times: string[];
  moments: NamedMoment[];
  actions: Map<string, string>;
}) {
  const book = conversation.kind === "book";
  const [left] = useState(() => (book ? bookmarkOf(conversation.id).value?.index : undefined));
  const [asked, setAsked] = useState<Asked>(() => {
    const given = address.value.searchParams.get("at") ?? "";
    return {
      at: Date.parse(given) ? given : (times.at(-1) ?? conversation.created),
      view: "then",
      start: left && left - (left % PAGE),
    };
  });
  const { at, view, version } = asked;
  const { value, error, reload } = useMoment(conversation, asked);
  const scroller = useRef<HTMLElement>(null);

  useEffect(() => {
    const timer = setTimeout(
      () => go(`${location.pathname}?${new URLSearchParams({ at })}`, { replace: true }),
      SETTLE_MS,
    );
    return () => clearTimeout(timer);
  }, [at]);
  useEffect(() => {
    if (!book && value?.view === "then" && asked.start === undefined)
      scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [value]);

  // A book opens at the part that was being read, which may have an instruction above it.
  useEffect(() => {
    const place = value?.page.messages.findIndex(
      ({ index, role }) => index >= (left ?? 0) && role === "assistant",
    );
    if (left && place !== undefined)
      scroller.current?.querySelectorAll(".past-message, .past-instruction")[place]?.scrollIntoView();
  }, [Boolean(value)]);

  // A version that is picked may not have existed at another moment.
  const goTo = (time: string) => setAsked({ ...asked, at: sortable(time), version: undefined });
  function show(changes: Partial<Asked>) {
    setAsked({ ...asked, start: undefined, ...changes });
    scroller.current?.scrollTo(0, 0);
  }

  const names = moments.filter(({ time }) => time === at);
  const counts = FATES.flatMap((fate) => {
    const count = value?.since.counts[fate];
    return count ? t(`${fate}Count`, { count }) : [];
  });
  const pager = value && (
    <Pager start={value.start} size={PAGE} count={value.count} onTurn={(start) => show({ start })} />
  );
  return (
    <div class="screen">
      <Bar title={titleOf(conversation)}>
        <IconButton icon={BookmarkPlus} label={t("name")} onClick={() => askForName(conversation.id, at)} />
        <Menu label={t("menu")} items={() => momentMenu(conversation, at, names, goTo)} />
        <IconButton icon={X} label={t("back")} onClick={() => go(`/c/${conversation.id}`)} />
      </Bar>
      <section
        ref={scroller}
        class="past-text"
        aria-label={t("text")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        data-kind={conversation.kind}
      >
        <div class="column stack">
          <Failure error={error} retry={reload} />
          {Boolean(value?.start) && pager}
          {value?.view === "then" && <AsItWas messages={value.page.messages} book={book} />}
          {value?.view === "since" && (
            <ChangedSince
              differences={value.since.differences}
              book={book}
              onTakeBack={(message) => restore(conversation.id, at, message)}
            />
          )}
          {pager}
        </div>
      </section>
      <div class="past-controls column">
        <div class="row">
          <div class="past-when">
            <h2>{formatMoment(at)}</h2>
            <p class="muted clipped">{describeStep(actions.get(at))}</p>
          </div>
          {value && value.page.versions.length > 1 && (
            <div class="field">
              <select
                aria-label={t("version")}
                value={version ?? ""}
                onChange={(event) => show({ version: Number(event.currentTarget.value) || undefined })}
              >
                <option value="">{t("activeThen")}</option>
                {value.page.versions.map((number) => (
                  <option key={number} value={number}>
                    {t("versionNumber", { number })}
                  </option>
                ))}
              </select>
            </div>
          )}
          <Choice
            label={t("view")}
            value={view}
            options={[
              { value: "then", label: t("asItWas") },
              { value: "since", label: t("since") },
            ]}
            onChoose={(chosen) => show({ view: chosen })}
          />
          <Button
            icon={RotateCcw}
            title={t("restoreHint")}
            disabled={!counts.length || !value?.page.length}
            onClick={() => restore(conversation.id, at)}
          >
            {t("restore")}
          </Button>
        </div>
        <p class="past-since muted">
          {value && (counts.length ? t("sinceThen", { changes: counts.join(" · ") }) : t("sameTitle"))}
        </p>
        <Slider times={times} moments={moments} at={at} onSlide={goTo} />
      </div>
    </div>
  );
}
