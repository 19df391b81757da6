import type { Span } from "../api/types";
import { Unchanged } from "../parts/Diff";
import { t } from "./strings";

interface Passage {
  old: string;
  fresh: string;
}

/** Joins what was deleted with what was inserted in its place. */
function passagesOf(spans: Span[]): Passage[] {
  const passages: Passage[] = [];
  for (const [place, { op, text }] of spans.entries()) {
    const last = passages.at(-1);
    if (last && op === "insert" && spans[place - 1]?.op === "delete") last.fresh = text;
    else passages.push({ old: op === "insert" ? "" : text, fresh: op === "delete" ? "" : text });
  }
  return passages;
}

/** A word diff in which each change can be turned down. */
export function Changes({ spans, onText }: { spans: Span[]; onText(text: string): void }) {
  const passages = passagesOf(spans);
  const keep = (kept: Passage) =>
    onText(passages.map((one) => (one === kept ? one.old : one.fresh)).join(""));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div class="redraft-sheet diff plain-text" dir="auto" tabIndex={0}>
      {passages.map((passage, place) =>
        passage.old === passage.fresh ? (
          passages.length > 1 ? (
            <Unchanged
              key={place}
              text={passage.old}
              first={place === 0}
              last={place === passages.length - 1}
            />
          ) : (
            passage.old
          )
        ) : (
          // biome-ignore lint/a11y/useSemanticElements: a button cannot wrap across lines with its sentence
          <span
            key={place}
            role="button"
            tabIndex={0}
            title={t("keep")}
            onClick={() => keep(passage)}
            onKeyDown={({ key }) => (key === "Enter" || key === " ") && keep(passage)}
          >
            {passage.old && <del>{passage.old}</del>}
            {passage.fresh && <ins>{passage.fresh}</ins>}
          </span>
        ),
      )}
    </div>
  );
}
