import { BetweenHorizontalStart, Layers, Merge, MoveVertical, Scissors } from "lucide-preact";
import type { ComponentType } from "preact";
import { getLastChange, splitMessage } from "../api/books";
import { move, undo } from "../api/past";
import { lazy } from "../base/lazy";
import type { Thread } from "../chat/thread";
import type { Subject } from "../message/messageMenu";
import type { MenuItem } from "../parts/Menu";
import { overlay } from "../parts/Overlay";
import { toast } from "../parts/Toast";
import { t } from "./strings";

export type DialogProps = Subject & { onClose(): void };

const dialog = (name: keyof typeof import("./dialogs")) =>
  lazy<DialogProps>(async () => ({ default: (await import("./dialogs"))[name] }));
const [Insert, MergeInto, Move, Siblings, Split] = [
  dialog("InsertDialog"),
  dialog("MergeDialog"),
  dialog("MoveDialog"),
  dialog("SiblingsDialog"),
  dialog("SplitDialog"),
];

/** Show what a change did, and offer to take it back. `action` names it, in case another has followed at once. */
export async function withUndo(thread: Thread, action: string, text: string) {
  const [change] = await Promise.all([getLastChange(thread.id), thread.refresh()]);
  const back = change?.action === action ? () => undo(thread.id, change.id).then(thread.refresh) : undefined;
  toast(text, { undo: back });
}

export async function split({ thread, message }: Subject, offset: number) {
  thread.place.hold(message.index);
  await splitMessage(message, offset);
  await withUndo(thread, "split", t("wasSplit"));
}

export async function moveWithUndo(thread: Thread, message: string, to: Parameters<typeof move>[1]) {
  if (!(await move(message, to))) return;
  await thread.show(message);
  await withUndo(thread, "move", t("wasMoved"));
}

export function reshapingOffer(subject: Subject): MenuItem[] {
  const { thread, message } = subject;
  const item = (label: string, icon: MenuItem["icon"], Dialog: ComponentType<DialogProps>): MenuItem => ({
    label,
    icon,
    run: () => overlay((close) => <Dialog {...subject} onClose={close} />),
  });
  // A book's parts are inserted on the page itself.
  const isPart = thread.kind === "book" && message.role === "assistant";
  return [
    message.versions.length > 0 && item(t("siblings"), Layers, Siblings),
    !isPart && item(t("insert"), BetweenHorizontalStart, Insert),
    item(t("split"), Scissors, Split),
    message.index > 0 && item(t("merge"), Merge, MergeInto),
    thread.page.value?.length !== 1 && item(t("move"), MoveVertical, Move),
  ]
    .filter((one) => one !== false)
    .map((one, place) => ({ ...one, apart: place === 0 }));
}
