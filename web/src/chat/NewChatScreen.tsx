import { Feather } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { createConversation, deleteConversation, putSettings } from "../api/conversations";
import { arrangeConversations, filterConversations } from "../api/folders";
import { generate } from "../api/generations";
import { appendMessage } from "../api/messages";
import type { Settings } from "../api/types";
import type { Upload } from "../api/uploads";
import { lazy } from "../base/lazy";
import { useLoaded } from "../base/loading";
import { address, go } from "../base/router";
import { forget } from "../composer/attaching";
import { Composer } from "../composer/Composer";
import { folders, unfold } from "../folders/tree";
import { Empty, Failure } from "../parts/Notice";
import { ExampleButton } from "../welcome/example";
import { type Chat, NO_SETTINGS } from "./chat";
import { attachedTo, draftOf, draftOfNewChat } from "./drafts";
import { Frame } from "./Frame";
import { hasModel, models, refreshModels } from "./models";
import { t } from "./strings";

const Welcome = lazy(() => import("../welcome/Welcome"));

const chosen = () => draftOfNewChat<Settings>("settings");
const folderInAddress = () => folders.value.find(({ id }) => id === address.value.searchParams.get("folder"));

/** A chat that is created by its first message, so that looking at this screen leaves nothing behind. */
const newChat: Chat = {
  running: [],
  get draft() {
    return draftOfNewChat<string>("text");
  },
  get attached() {
    return draftOfNewChat<Upload[]>("files");
  },
  get settings() {
    return chosen().value ?? NO_SETTINGS;
  },
  async configure(settings) {
    chosen().set(settings);
  },
  async send(role, ask) {
    const text = this.draft.value ?? "";
    const attachments = this.attached.value?.map(({ id }) => id) ?? [];
    const folder = folderInAddress();
    const conversation = await createConversation();
    const { id } = conversation;
    try {
      if (folder) await arrangeConversations({ ids: [id], folder_id: folder.id });
      if (chosen().value) await putSettings(id, this.settings);
      await appendMessage(id, { role, text, attachments });
    } catch (error) {
      await deleteConversation(id);
      throw error;
    }
    draftOf<string>(conversation).set(this.draft.value?.replace(text, "") || undefined);
    forget(this, attachments);
    attachedTo(conversation).set(this.attached.value);
    this.attached.set(undefined);
    this.draft.set(undefined);
    chosen().set(undefined);
    if (folder) unfold(folder.id);
    go(`/c/${id}`);
    if (ask) await generate(id, {});
  },
};

export function NewChatScreen() {
  const { value, error, reload } = useLoaded(
    () => Promise.all([filterConversations({ limit: 1 }), models.value ?? refreshModels()]),
    [],
  );
  const isNew = value?.[0].conversations.length === 0;
  return (
    <Frame chat={newChat} title={[t("newChat"), folderInAddress()?.name].filter(Boolean).join(" · ")}>
      <div class="new-chat">
        {models.value && (hasModel() ? <Start>{isNew && <ExampleButton quiet />}</Start> : <Welcome />)}
        {!models.value && (
          <div class="column">
            <Failure error={error} retry={reload} />
          </div>
        )}
      </div>
      <Composer chat={newChat} />
    </Frame>
  );
}

export const Start = ({ children }: { children?: ComponentChildren }) => (
  <Empty icon={Feather} title={t("startTitle")} text={t("startText")}>
    {children}
  </Empty>
);
