import { useLayoutEffect, useMemo } from "preact/hooks";
import { getConversation, switchVersion } from "../api/conversations";
import { address, go, type Parameters } from "../base/router";
import { Manuscript } from "../book/offers";
import { Composer } from "../composer/Composer";
import { Bar } from "../parts/Bar";
import { offered } from "../parts/Menu";
import { Failure } from "../parts/Notice";
import { attempt, toast } from "../parts/Toast";
import { marksInAddress, pointOut } from "../search/arriving";
import { conversationMenu, titleOf } from "../sidebar/conversationMenu";
import { MadeUp } from "../welcome/example";
import { Frame } from "./Frame";
import { Messages } from "./Messages";
import { hasModel } from "./models";
import { t } from "./strings";
import { Thread } from "./thread";

/** Whoever follows a hit wants to read it, and may not expect the rest of the conversation to change. */
async function arrive(thread: Thread, id: string, marks: string[], offset?: number) {
  const left = marks.length ? (await getConversation(thread.id)).active_version : undefined;
  const message = await thread.show(id);
  const number = thread.page.value?.version;
  if (left && number && number !== left) {
    const undo = () => switchVersion(thread.id, { version: left }).then(() => thread.showEnd());
    toast(t("switched", { number }), { undo });
  }
  await pointOut(message, marks, offset);
}

export function ChatScreen({ conversation: id = "" }: Parameters) {
  const thread = useMemo(() => new Thread(id), [id]);
  useLayoutEffect(() => thread.follow(), [thread]);

  const wanted = address.value.searchParams.get("message");
  useLayoutEffect(() => {
    if (!wanted) return;
    const marks = marksInAddress();
    const offset = address.value.searchParams.get("offset");
    // Left in the address, it would take a reload back to a version that the reader has since left.
    go(location.pathname, { replace: true });
    attempt(() => arrive(thread, wanted, marks, offset ? Number(offset) : undefined));
  }, [thread, wanted]);

  const conversation = thread.conversation.value;
  const page = thread.page.value;
  const error = thread.error.value;
  if (error || !conversation || !page) {
    return (
      <div class="screen">
        <Bar title={error ? t("conversation") : ""} />
        <div class="column">
          <Failure error={error} retry={thread.refresh} />
        </div>
      </div>
    );
  }
  const isBook = conversation.kind === "book";
  const menu = () => offered(conversationMenu, conversation);
  return (
    <Frame key={id} chat={thread} title={titleOf(conversation)} menu={menu}>
      {conversation.example && <MadeUp />}
      {isBook ? <Manuscript thread={thread} page={page} /> : <Messages thread={thread} page={page} />}
      {(!isBook || hasModel() || thread.draft.value || thread.attached.value) && <Composer chat={thread} />}
    </Frame>
  );
}
