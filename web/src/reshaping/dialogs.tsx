import { useRef, useState } from "preact/hooks";
import {
  copyTextInto,
  getContents,
  insertMessage,
  listSiblings,
  mergeMessage,
  type Side,
} from "../api/books";
import type { Message } from "../api/types";
import { useLoaded, useWork } from "../base/loading";
import { selectionIn } from "../base/offsets";
import { draftOf } from "../chat/drafts";
import { Button } from "../parts/Button";
import { Choice } from "../parts/Choice";
import { Dialog } from "../parts/Dialog";
import { Field } from "../parts/Field";
import { FormDialog } from "../parts/FormDialog";
import { Failure } from "../parts/Notice";
import { Prose } from "../parts/Prose";
import { type DialogProps, moveWithUndo, split, withUndo } from "./offers";
import { Passage } from "./Passage";
import { t } from "./strings";
import "./reshaping.css";

const JOINERS = { paragraph: "\n\n", line: "\n", space: " ", nothing: "" };
const OPENING = 48;

export function InsertDialog({ thread, message, onClose }: DialogProps) {
  const [side, setSide] = useState<Side>("after");
  const [role, setRole] = useState<"user" | "assistant">(message.role === "user" ? "assistant" : "user");
  const draft = draftOf<string>({ id: `${message.id}:insert`, created: message.created });
  async function insert() {
    thread.place.hold(message.index);
    await insertMessage(message.id, { side, role, text: draft.value ?? "" });
    draft.set(undefined);
    onClose();
    await withUndo(thread, "insert", t("wasInserted"));
  }
  return (
    <FormDialog title={t("insertTitle")} action={t("insertAction")} onSubmit={insert} onClose={onClose}>
      <Field label={t("text")}>
        {(tie) => (
          <textarea
            {...tie}
            rows={6}
            dir="auto"
            value={draft.value ?? ""}
            onInput={(event) => draft.set(event.currentTarget.value || undefined)}
          />
        )}
      </Field>
      <div class="row">
        <Choice
          label={t("where")}
          value={side}
          onChoose={setSide}
          options={(["before", "after"] as const).map((value) => ({ value, label: t(value) }))}
        />
        <Choice
          label={t("role")}
          value={role}
          onChoose={setRole}
          options={(["user", "assistant"] as const).map((value) => ({ value, label: t(value) }))}
        />
      </div>
    </FormDialog>
  );
}

export function SplitDialog({ thread, message, onClose }: DialogProps) {
  const area = useRef<HTMLTextAreaElement>(null);
  async function submit() {
    if (area.current) await split({ thread, message }, selectionIn(area.current, message.text).start);
    onClose();
  }
  return (
    <FormDialog title={t("splitTitle")} action={t("splitAction")} onSubmit={submit} onClose={onClose}>
      <div class="splitting" data-kind={thread.kind}>
        <Passage area={area} label={t("text")} hint={t("splitHint")} text={message.text} />
      </div>
    </FormDialog>
  );
}

export function MergeDialog({ thread, message, onClose }: DialogProps) {
  async function merge(field: (name: string) => string) {
    const survivor = await mergeMessage(message, JOINERS[field("joiner") as keyof typeof JOINERS]);
    thread.place.hold(survivor.index);
    onClose();
    await withUndo(thread, "merge", t("wasMerged"));
  }
  return (
    <FormDialog title={t("mergeTitle")} action={t("mergeAction")} onSubmit={merge} onClose={onClose}>
      <Field label={t("joiner")} hint={t(thread.kind === "book" ? "mergePartHint" : "mergeHint")}>
        {(tie) => (
          <select {...tie} name="joiner">
            {(Object.keys(JOINERS) as (keyof typeof JOINERS)[]).map((name) => (
              <option key={name} value={name}>
                {t(name)}
              </option>
            ))}
          </select>
        )}
      </Field>
    </FormDialog>
  );
}

export function MoveDialog({ thread, message, onClose }: DialogProps) {
  const isBook = thread.kind === "book";
  const { value: chapters = [] } = useLoaded(
    async () => (isBook ? (await getContents(thread.id)).headings : []),
    [],
  );
  const near = thread.page.value?.messages.filter(({ role }) => !isBook || role === "assistant") ?? [];
  const opening = ({ text }: Message) =>
    [...text.slice(0, 2 * OPENING).replace(/^#+ /, "")].slice(0, OPENING).join("");
  const above = near.filter(({ index }) => index < message.index);
  const below = near.filter(({ index }) => index > message.index);
  async function move(field: (name: string) => string) {
    const [side = "", target] = field("to").split(" ");
    await moveWithUndo(thread, message.id, { [side]: target });
    onClose();
  }
  return (
    <FormDialog title={t("moveTitle")} action={t("moveAction")} onSubmit={move} onClose={onClose}>
      <Field label={t("to")} hint={t("moveHint")}>
        {(tie) => (
          <select {...tie} name="to" required>
            <optgroup label={t("nearby")}>
              {above.map((one) => (
                <option key={one.id} value={`before ${one.id}`} selected={one === above.at(-1)}>
                  {t("above", { text: opening(one) })}
                </option>
              ))}
              {below.map((one) => (
                <option key={one.id} value={`after ${one.id}`}>
                  {t("below", { text: opening(one) })}
                </option>
              ))}
            </optgroup>
            {chapters.length > 0 && (
              <optgroup label={t("chapters")}>
                {chapters.map((chapter) => (
                  <option key={chapter} value={`after ${chapter.last_message_id}`}>
                    {t("endOf", { title: chapter.title })}
                  </option>
                ))}
              </optgroup>
            )}
          </select>
        )}
      </Field>
    </FormDialog>
  );
}

export function SiblingsDialog({ thread, message, onClose }: DialogProps) {
  const { value: siblings, error, reload } = useLoaded(() => listSiblings(message.id), [message.id]);
  const work = useWork();
  const take = (sibling: Message) =>
    work.run(async () => {
      await copyTextInto(message, sibling.id);
      onClose();
      await withUndo(thread, "use text", t("wasUsed"));
    });
  return (
    <Dialog title={t("siblingsTitle")} size="large" onClose={onClose}>
      <div class="siblings stack" data-kind={thread.kind}>
        <p class="muted">{t("siblingsHint")}</p>
        <Failure error={error ?? work.error} retry={error ? reload : undefined} />
        {siblings?.map((sibling) => (
          <section key={sibling.id} class="stack">
            <div class="row">
              <h3>
                {t("try", {
                  place: message.versions.indexOf(sibling.version) + 1,
                  count: message.versions.length,
                })}
              </h3>
              <span class="muted spacer">{sibling.model}</span>
              <Button onClick={() => take(sibling)}>{t("use")}</Button>
            </div>
            <Prose html={sibling.html ?? ""} />
          </section>
        ))}
      </div>
    </Dialog>
  );
}
