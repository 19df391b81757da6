import { Copy, RotateCcw, Undo2 } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { getDiff, getRevision } from "../api/history";
import type { Revision } from "../api/types";
import { useLoaded } from "../base/loading";
import { sizeOf } from "../message/size";
import { Button, IconButton } from "../parts/Button";
import { Choice } from "../parts/Choice";
import { copy } from "../parts/clipboard";
import { Diff } from "../parts/Diff";
import { Menu } from "../parts/Menu";
import { Failure, Notice } from "../parts/Notice";
import { Prose } from "../parts/Prose";
import { Reasoning } from "../parts/Reasoning";
import { attempt } from "../parts/Toast";
import { marksInAddress, showMarks } from "../search/arriving";
import { askToRollBack, restore, revisionMenu, type Subject } from "./actions";
import { t } from "./strings";

const VIEWS = ["text", "predecessor", "today"] as const;
type View = (typeof VIEWS)[number];

interface Props {
  subject: Subject;
  revision: Revision;
  predecessor?: Revision;
  /** It is shown because the revision that was asked for is gone. */
  standsIn: boolean;
  /** Keeps what it shows, and asks for nothing. */
  waits: boolean;
}

export function RevisionView({ subject, revision, predecessor, standsIn, waits }: Props) {
  const message = subject.message.id;
  const { current } = subject.page;
  const [view, setView] = useState<View>(marksInAddress().length ? "text" : "predecessor");
  const [older, newer] = { text: [], predecessor: [predecessor, revision], today: [revision, current] }[view];
  const { value, error, reload } = useLoaded(async () => {
    if (waits) return new Promise<never>(() => {});
    const comparison = older && newer && getDiff(message, { old: older.id, new: newer.id });
    const [whole, spans] = await Promise.all([getRevision(message, revision.id), comparison]);
    const same = spans?.every(({ op }) => op === "equal");
    return { whole, spans, note: same ? t("same") : view === "predecessor" && !spans && t("noPredecessor") };
  }, [revision.id, view, older?.id, newer?.id, waits]);
  const shown = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (shown.current) showMarks(shown.current, marksInAddress());
  }, [value]);

  return (
    <section class="revision" aria-label={t("selected")}>
      <div class="row">
        <Choice
          label={t("view")}
          value={view}
          options={VIEWS.map((one) => ({ value: one, label: t(one) }))}
          onChoose={setView}
        />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div ref={shown} class="revision-text" tabIndex={0}>
        <Failure error={error} retry={reload} />
        {standsIn && <Notice text={t("gone")} />}
        {value?.note && <p class="muted">{value.note}</p>}
        {value?.whole.reasoning_html && (
          <Reasoning>
            <Prose html={value.whole.reasoning_html} />
          </Reasoning>
        )}
        {value && (value.spans ? <Diff spans={value.spans} /> : <Prose html={value.whole.html} />)}
      </div>
      <div class="row">
        <span class="spacer muted">{sizeOf(revision)}</span>
        <IconButton
          icon={Copy}
          label={t("copy")}
          onClick={() => attempt(() => value && copy(value.whole.text))}
          disabled={value?.whole.id !== revision.id}
        />
        <Menu label={t("revisionMenu")} items={() => revisionMenu(subject, revision)} />
        <Button
          icon={Undo2}
          disabled={revision.current}
          onClick={() => attempt(() => askToRollBack(subject, revision))}
        >
          {t("rollBack")}
        </Button>
        <Button
          kind="primary"
          icon={RotateCcw}
          disabled={revision.current}
          onClick={() => attempt(() => restore(subject, revision))}
        >
          {t("restore")}
        </Button>
      </div>
    </section>
  );
}
