import { batch, signal } from "@preact/signals";
import { listSummaries, type Summary } from "../api/background";
import { me, Refusal } from "../api/client";
import { putSettings, switchVersion, type View, viewConversation } from "../api/conversations";
import { listen } from "../api/events";
import { generate } from "../api/generations";
import { appendMessage, getMessage, listMessages } from "../api/messages";
import { listRedrafts, type Redraft } from "../api/redrafts";
import type {
  ChangeEvent,
  Conversation,
  GenerateRequest,
  Generation,
  Message,
  Page,
  Settings,
} from "../api/types";
import { t } from "../background/strings";
import { coalesce } from "../base/coalesce";
import { stored } from "../base/stored";
import { forget } from "../composer/attaching";
import { toast } from "../parts/Toast";
import { type Chat, NO_SETTINGS } from "./chat";
import { attachedTo, draftOf } from "./drafts";
import { type Anchor, Place } from "./place";

const PAGE = 30;
/** Parts are long, and setting many at once would make scrolling stutter. */
const MORE_OF_A_BOOK = 8;
/** The most messages that are held, and so drawn, at one time. */
const MOST = 90;

export const bookmarkOf = (id: string) => stored<Anchor | null>(`bookmark:${me.value?.user.id}:${id}`);

/** An open conversation: the stretch of its active version that is near the screen, kept up to date. */
export class Thread implements Chat {
  readonly conversation = signal<Conversation | undefined>(undefined);
  readonly page = signal<Page | undefined>(undefined);
  readonly generations = signal<Generation[]>([]);
  readonly summaries = signal<Summary[]>([]);
  readonly redrafts = signal<Redraft[]>([]);
  /** The message that a link has led to. */
  readonly sought = signal<string | undefined>(undefined);
  readonly error = signal<unknown>(undefined);
  readonly place = new Place(() => this.reachesEnd);
  readonly #settings = signal(NO_SETTINGS);
  /** Progress heard during a refresh, which is newer than what that refresh fetched. */
  #heard: Generation[] = [];
  /** Where the next refresh goes, when that is not where the reader is. */
  #destination?: "end" | { start: number };
  #refreshing = false;

  constructor(readonly id: string) {}

  get kind() {
    return this.conversation.value?.kind;
  }

  get settings() {
    return this.#settings.value;
  }

  get draft() {
    return draftOf<string>({ id: this.id, created: this.conversation.value?.created ?? "" });
  }

  get attached() {
    return attachedTo({ id: this.id, created: this.conversation.value?.created ?? "" });
  }

  get running() {
    return this.generations.value.filter(({ state }) => state === "running");
  }

  /** The generation that is writing a message anew, or extending it. */
  rewriting({ id }: Message) {
    return this.running.find(
      ({ action, message_id }) => message_id === id && (action === "regenerate" || action === "continue"),
    );
  }

  get reachesEnd() {
    const { messages = [], length = 0 } = this.page.value ?? {};
    return (messages.at(-1)?.index ?? -1) === length - 1;
  }

  /** Load the conversation and follow its changes, until the returned function is called. */
  follow() {
    const stops: (() => void)[] = [
      listen("ready", this.refresh),
      listen("change", (change) => change.conversation_id === this.id && this.#changed(change)),
      listen("generation", (generation) => generation.conversation_id === this.id && this.#hear(generation)),
    ];
    stops.push(this.#keepBookmark());
    this.refresh();
    return () => stops.map((stop) => stop());
  }

  /** A book opens where its writer left it. */
  #keepBookmark() {
    const bookmark = bookmarkOf(this.id);
    const left = bookmark.value;
    if (left) {
      this.#destination = { start: Math.max(0, left.index - MORE_OF_A_BOOK) };
      this.place.aim(left.index, left.offset);
    }
    const mark = () => this.kind === "book" && bookmark.set(this.place.anchor ?? null);
    document.addEventListener("visibilitychange", mark);
    return () => {
      mark();
      document.removeEventListener("visibilitychange", mark);
    };
  }

  readonly refresh = coalesce(async () => {
    try {
      this.#heard = [];
      this.#refreshing = true;
      const { generations, conversation, settings, page } = await this.#reread();
      batch(() => {
        this.generations.value = this.#heard.reduce(withProgress, generations);
        this.conversation.value = conversation;
        this.#settings.value = settings;
        this.page.value = page;
        this.error.value = undefined;
      });
      this.refreshAsides();
    } catch (error) {
      // What is on the screen stays readable through a lost connection.
      if (!this.page.value || error instanceof Refusal) this.error.value = error;
    } finally {
      this.#refreshing = false;
    }
  });

  /** Summaries and redrafts come after the page, which does not wait for them. */
  readonly refreshAsides = coalesce(async () => {
    const found = await Promise.all([listSummaries(this.id), listRedrafts(this.id)]).catch(() => undefined);
    if (found) [this.summaries.value, this.redrafts.value] = found;
  });

  /** Typing in a book saves every few seconds, so an edit reads only its own message again. */
  async #changed({ action, message_ids: [id], outdated }: ChangeEvent) {
    if (outdated.length) toast(t("madeOutdated", { count: outdated.length }));
    const held = this.page.value;
    if (action !== "edit" || !held?.messages.some((one) => one.id === id) || this.#refreshing)
      return this.refresh();
    const edited = await getMessage(id as string).catch(() => undefined);
    if (!edited || held !== this.page.value || this.#refreshing) return this.refresh();
    this.page.value = { ...held, messages: held.messages.map((one) => (one.id === id ? edited : one)) };
    const mayBeCurrent = this.summaries.value.some(
      (one) => one.outdated && one.first_index <= edited.index && edited.index <= one.last_index,
    );
    if (outdated.length || mayBeCurrent || this.redrafts.value.length) await this.refreshAsides();
  }

  async #reread(): Promise<View> {
    const held = this.page.value;
    const start = held?.messages[0]?.index;
    const destination = this.#destination;
    this.#destination = undefined;
    if (typeof destination === "object") {
      const view = await viewConversation(this.id, { ...destination, last: 2 * PAGE });
      if (view.page.messages.length) return view;
    } else if (held && start !== undefined && !destination && !this.place.following) {
      const view = await viewConversation(this.id, {
        start,
        last: Math.min(MOST, held.messages.length + PAGE),
      });
      if (held !== this.page.value) return this.#reread();
      if (view.page.messages.length) return view;
    }
    return viewConversation(this.id, { last: PAGE });
  }

  #hear(generation: Generation) {
    // An ended one stays as it is drawn until its message is here to take its place.
    if (generation.state !== "running") return this.refresh();
    this.#heard.push(generation);
    this.generations.value = withProgress(this.generations.value, generation);
  }

  /** Load the next page above or below, and let go of what is far away on the other side. */
  async extend(side: "before" | "after") {
    const held = this.page.value;
    const edge = held?.messages.at(side === "before" ? 0 : -1);
    if (!held || !edge) return;
    const last = this.kind === "book" ? MORE_OF_A_BOOK : PAGE;
    const more = await listMessages(this.id, { [side]: edge.id, last, version: held.version });
    if (held !== this.page.value) return;
    const messages =
      side === "before"
        ? [...more.messages, ...held.messages].slice(0, MOST)
        : [...held.messages, ...more.messages].slice(-MOST);
    this.page.value = { ...more, messages };
  }

  async showEnd() {
    this.#destination = "end";
    this.place.follow();
    await this.refresh();
  }

  /**
   * Open a version that passes through a message, with that message in view. Returns the message.
   * Unless `atTop`, what leads up to it shows too, such as the question to an answer.
   */
  async show(message: string, { atTop = false } = {}) {
    const [found] = await Promise.all([getMessage(message), switchVersion(this.id, { message })]);
    const { index } = found;
    this.#destination = { start: Math.max(0, index - PAGE) };
    this.place.aim(index, atTop ? undefined : innerHeight / 5);
    this.sought.value = message;
    await this.refresh();
    return found;
  }

  async switchTo(message: Message, version: number) {
    this.place.hold(message.index);
    await switchVersion(this.id, { index: message.index, version });
    await this.refresh();
  }

  async configure(settings: Settings) {
    this.#settings.value = await putSettings(this.id, settings);
  }

  async send(role: "user" | "assistant", ask: boolean) {
    const { draft } = this;
    const text = draft.value ?? "";
    const attachments = this.attached.value?.map(({ id }) => id) ?? [];
    const message = await appendMessage(this.id, {
      role,
      text,
      attachments,
      version: this.page.value?.version,
    });
    forget(this, attachments);
    // Whatever was typed while the message was on its way is the start of the next one.
    if (draft.value?.startsWith(text)) draft.set(draft.value.slice(text.length) || undefined);
    const shown = this.showEnd();
    if (ask) await this.generate({ message: message.id, version: message.version });
    await shown;
  }

  async generate(request: GenerateRequest) {
    await generate(this.id, { version: this.page.value?.version, ...request });
    await this.refresh();
  }
}

function withProgress(generations: Generation[], progress: Generation): Generation[] {
  const known = generations.find(({ id }) => id === progress.id);
  if (!known) return [...generations.filter(({ state }) => state === "running"), progress];
  const size = ({ text, reasoning }: Generation) => text.length + reasoning.length;
  if (known.state !== "running" || size(known) > size(progress)) return generations;
  return generations.map((generation) => (generation === known ? progress : generation));
}
