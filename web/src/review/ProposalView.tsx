import { Pencil, Undo2 } from "lucide-preact";
import { useId } from "preact/hooks";
import type { Proposal, ProposedSpan } from "../api/agents";
import { Button, IconButton } from "../parts/Button";
import { Unchanged } from "../parts/Diff";
import { TextArea } from "../parts/Field";
import { Notice } from "../parts/Notice";
import { type Decision, type Side, textOf } from "./choices";
import { nameEntries, names, t } from "./strings";

interface Props {
  proposal: Proposal;
  decision: Decision;
  agent: string;
  kind: string;
  onDecide(change: Partial<Decision>): void;
}

const named = (name: string) =>
  Object.hasOwn(nameEntries, name) ? names(name as keyof typeof nameEntries) : name;

function headingOf({ kind, change, title, role, branches }: Proposal, isBook: boolean) {
  if (kind === "setting") return named(title);
  if (kind === "order") return t("order");
  if (kind === "note") return t("note", { title });
  if (kind === "summary") return t("summary", { title });
  if (branches && change === "added") return t("newVersion", { title });
  return isBook && role === "user" ? t("instruction", { title }) : title;
}

export function ProposalView({ proposal, decision, agent, kind, onDecide }: Props) {
  const heading = useId();
  const { conflict, fields, pieces } = proposal;
  const editing = decision.text !== undefined;
  const conflicts = pieces.filter((piece) => piece.op === "conflict");
  const isProse = kind === "book" && proposal.kind === "message";
  const choose = (at: number, side: Side) => onDecide({ taken: true, sides: decision.sides.with(at, side) });
  return (
    <section
      class={`proposal ${decision.taken ? "taken" : ""} ${isProse ? "serif" : ""}`}
      aria-labelledby={heading}
    >
      <div class="proposal-head">
        <label class="check">
          <input
            type="checkbox"
            checked={decision.taken}
            onChange={() => onDecide({ taken: !decision.taken })}
          />
          <span id={heading} class="clipped" dir="auto">
            {headingOf(proposal, kind === "book")}
          </span>
        </label>
        <span class="muted">{t(proposal.kind === "setting" ? "changed" : proposal.change)}</span>
        {editing ? (
          <IconButton icon={Undo2} label={t("asProposed")} onClick={() => onDecide({ text: undefined })} />
        ) : (
          proposal.text !== null && (
            <IconButton
              icon={Pencil}
              label={t("edit")}
              onClick={() => onDecide({ taken: true, text: textOf(proposal, decision) })}
            />
          )
        )}
      </div>
      {conflict && conflict !== "words" && <Notice text={t(`conflict-${conflict}`, { agent })} />}
      {fields.map(({ name, now, proposed }) => (
        <p key={name} class="diff field-change">
          {name !== "value" && `${named(name)}: `}
          <del>{shown(name, now)}</del> → <ins>{shown(name, proposed)}</ins>
        </p>
      ))}
      {pieces.length > 0 && <Spans pieces={pieces} sides={decision.sides} />}
      {!editing &&
        conflicts.map((piece, at) => (
          <fieldset key={at} class="conflict">
            <legend>
              {conflicts.length > 1 && <sup>{at + 1}</sup>}
              {piece.start ? t("bothChanged", { words: piece.start.trim() }) : t("bothAdded")}
            </legend>
            {(["author", "agent"] as const).map((side) => (
              <label key={side}>
                <input
                  type="radio"
                  name={`${heading}-${at}`}
                  checked={decision.sides[at] === side}
                  onChange={() => choose(at, side)}
                />
                <span class="muted">{side === "author" ? t("yours") : agent}</span>
                <span class="words plain-text" dir="auto">
                  {(side === "author" ? piece.author : piece.text)?.trim() || <em>{t("noWords")}</em>}
                </span>
              </label>
            ))}
          </fieldset>
        ))}
      {editing && (
        <div class="writing-box">
          <TextArea
            focused
            aria-label={t("wording")}
            value={decision.text ?? ""}
            onText={(text) => onDecide({ text })}
          />
        </div>
      )}
      {decision.earlierText && (
        <>
          <Notice text={t("changedSince")}>
            <Button onClick={() => onDecide({ earlierText: undefined })}>{t("dismiss")}</Button>
          </Notice>
          <p class="plain-text" dir="auto">
            {decision.earlierText}
          </p>
        </>
      )}
      {proposal.merged && <p class="muted">{t("merged")}</p>}
    </section>
  );
}

function shown(name: string, value: string | null) {
  if (name === "always") return t(value ? "yes" : "no");
  return value ?? t("unset");
}

function Spans({ pieces, sides }: { pieces: ProposedSpan[]; sides: Decision["sides"] }) {
  let conflict = 0;
  return (
    <div class="diff plain-text" dir="auto">
      {pieces.map(({ op, text, author }, at) => {
        if (op === "insert") return <ins key={at}>{text}</ins>;
        if (op === "delete") return <del key={at}>{text}</del>;
        if (op === "equal")
          return <Unchanged key={at} text={text} first={at === 0} last={at === pieces.length - 1} />;
        const side = sides[conflict++];
        return (
          <mark key={at} class={side ? "settled" : ""}>
            {sides.length > 1 && <sup>{conflict}</sup>}
            {(side === "agent" ? text : author) || "\u2009"}
          </mark>
        );
      })}
    </div>
  );
}
