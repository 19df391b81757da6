import { useState } from "preact/hooks";
import type { Span } from "../api/types";
import { t } from "./strings";
import "./diff.css";

// How much unchanged text stays in view on each side of a change.
const CONTEXT = 140;

export function Diff({ spans }: { spans: Span[] }) {
  return (
    <div class="diff plain-text" dir="auto">
      {spans.map(({ op, text }, place) => {
        if (op === "insert") return <ins key={place}>{text}</ins>;
        if (op === "delete") return <del key={place}>{text}</del>;
        if (spans.length === 1) return text;
        return <Unchanged key={place} text={text} first={place === 0} last={place === spans.length - 1} />;
      })}
    </div>
  );
}

/** Only the words near a change, cut between words where the script has spaces. */
export function Unchanged({ text, first, last }: { text: string; first: boolean; last: boolean }) {
  const [opened, setOpened] = useState("");
  if (opened === text || text.length < 3 * CONTEXT) return <>{text}</>;
  const letters = [...text];
  const head =
    first && !last
      ? ""
      : letters
          .slice(0, CONTEXT)
          .join("")
          .replace(/\s\S{0,20}$/, " ");
  const tail = last
    ? ""
    : letters
        .slice(-CONTEXT)
        .join("")
        .replace(/^\S{0,20}\s/, " ");
  return (
    <>
      {head}
      <button
        type="button"
        class="unfold"
        aria-label={t("unfold")}
        title={t("unfold")}
        onClick={() => setOpened(text)}
      >
        ⋯
      </button>
      {tail}
    </>
  );
}
