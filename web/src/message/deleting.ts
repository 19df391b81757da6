import { Trash2 } from "lucide-preact";
import { deleteMessage, undeleteMessage } from "../api/trash";
import type { Message } from "../api/types";
import type { Thread } from "../chat/thread";
import type { MenuItem } from "../parts/Menu";
import { toast } from "../parts/Toast";
import { t } from "../trash/strings";

interface Subject {
  thread: Thread;
  message: Message;
}

const isPart = ({ thread, message }: Subject) => thread.kind === "book" && message.role === "assistant";

async function deleteWithUndo({ thread, message }: Subject, descendants: boolean) {
  thread.place.hold(Math.max(0, message.index - 1));
  await deleteMessage(message.id, descendants, message.etag).finally(thread.refresh);
  toast(t(descendants ? "deletedBranch" : isPart({ thread, message }) ? "deletedPart" : "deletedMessage"), {
    async undo() {
      await undeleteMessage(message.id);
      await thread.show(message.id);
    },
  });
}

/** The usual way to delete a message comes first: with all below it where it has siblings, else alone. */
export function deleteOffer(subject: Subject): MenuItem[] {
  const { thread, message } = subject;
  const item = (label: string, descendants: boolean): MenuItem => ({
    label,
    icon: Trash2,
    danger: true,
    run: () => deleteWithUndo(subject, descendants),
  });
  const [usual, other] =
    message.versions.length > 0
      ? [item(t("deleteBranch"), true), item(t("deleteAlone"), false)]
      : [item(t(isPart(subject) ? "deletePart" : "deleteMessage"), false), item(t("deleteBelow"), true)];
  const isLast = message.index + 1 === thread.page.value?.length;
  return [{ ...usual, apart: true }, ...(isLast ? [] : [other])];
}
