import { Flag } from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { getRun, goBack, type LogEntry, type RunStatus } from "../api/agents";
import { coalesce } from "../base/coalesce";
import { formatMoment } from "../base/language";
import { Button } from "../parts/Button";
import { Notice } from "../parts/Notice";
import { Prose } from "../parts/Prose";
import { attempt } from "../parts/Toast";
import { t } from "./strings";

const NEAR_END = 80;

/** What a run has done. It fetches what is new whenever `run` is read again, and follows the end. */
export function Log({ run }: { run: RunStatus }) {
  const [entries, setEntries] = useState<LogEntry[]>([]);
  const list = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const fetchNew = useMemo(() => {
    let known: LogEntry[] = [];
    return coalesce(async () => {
      known = [...known, ...(await getRun(run.id, known.at(-1)?.id)).entries];
      setEntries(known);
    });
  }, [run.id]);
  useEffect(() => void attempt(fetchNew), [run]);
  useLayoutEffect(() => {
    if (following.current && !run.closed) list.current?.scrollTo(0, list.current.scrollHeight);
  }, [entries]);

  function onScroll({ currentTarget }: Event) {
    const { scrollHeight, scrollTop, clientHeight } = currentTarget as Element;
    following.current = scrollHeight - scrollTop - clientHeight < NEAR_END;
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
    <div ref={list} class="run-log" role="log" aria-label={t("log")} tabIndex={0} onScroll={onScroll}>
      {entries.map((entry) => (
        <Entry key={entry.id} entry={entry} run={run} />
      ))}
    </div>
  );
}

interface Details {
  command?: string;
  arguments?: Record<string, string>;
  reason?: RunStatus["reason"];
  refused?: boolean;
  forgotten?: boolean;
  error?: { message: string };
}

function Entry({ entry, run }: { entry: LogEntry; run: RunStatus }) {
  const { kind, text } = entry;
  const {
    command,
    arguments: given = {},
    reason,
    error,
    refused = Boolean(error),
    forgotten,
  } = entry.details as Details;
  if (kind === "call") {
    return (
      <details class={refused ? "call failed" : "call"}>
        <summary class="clipped">
          <code>{command}</code> {refused ? t("refused") : Object.values(given).join(" · ")}
        </summary>
        <p class="plain-text" dir="auto">
          {Object.entries(given).map(([name, value]) => `${name}: ${value}\n`)}→{" "}
          {forgotten ? t("forgotten") : (error?.message ?? text)}
        </p>
      </details>
    );
  }
  if (kind === "checkpoint") {
    return (
      <div class="row muted">
        <Flag />
        <span class="spacer">{text || formatMoment(entry.created)}</span>
        {!run.closed && (
          <Button kind="quiet" onClick={() => attempt(() => goBack(run.id, entry.id))}>
            {t("goBack")}
          </Button>
        )}
      </div>
    );
  }
  if (kind === "went_back") return <p class="muted">{t("wentBack")}</p>;
  if (kind === "state") {
    if (error) return <Notice alert text={error.message} />;
    return reason ? <p class="muted">{t(`because-${reason}`)}</p> : null;
  }
  if (entry.html) {
    return (
      <div class={`said ${kind}`}>
        <Prose html={entry.html} />
      </div>
    );
  }
  return text ? (
    <p class={`said ${kind} plain-text`} dir="auto">
      {text}
    </p>
  ) : null;
}
