import { BookOpen, PenLine, Sparkles } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import type { Message, Page } from "../api/types";
import { AddModel } from "../chat/AddModel";
import { arrange, Scroller } from "../chat/Messages";
import { hasModel } from "../chat/models";
import type { Thread } from "../chat/thread";
import { editOf } from "../message/Editor";
import { MessageView } from "../message/MessageView";
import { Button } from "../parts/Button";
import { Empty } from "../parts/Notice";
import { attempt } from "../parts/Toast";
import { ArrivingPart, opensChapter, Part, unfoldedParts, writeNewPart } from "./Part";
import { PartEditor } from "./PartEditor";
import { Sitting, sittings, unbornOf } from "./sitting";
import { t } from "./strings";
import "./book.css";

/** A book as continuous prose. An instruction is folded into the part that follows it. */
export default function Manuscript({ thread, page }: { thread: Thread; page: Page }) {
  const unfolded = unfoldedParts.value;
  useLayoutEffect(() => {
    const left = unbornOf(thread).value;
    if (left) Sitting.in(thread, left.slot).end();
  }, [thread]);

  const { messages, arriving } = arrange(thread, page);
  const mine = sittings.value.filter((one) => one.thread.id === thread.id);
  const sittingAt = ({ id }: Message) => mine.find((one) => one.part.value?.id === id);
  // A new part keeps the editor that it was begun in, so that its first save does not disturb the typing.
  const newParts = mine.filter((one) => one.slot && one.state.value !== "conflict");
  const newPart = (side: string, beside?: string) =>
    newParts
      .filter(({ slot }) => slot?.side === side && slot.beside === beside)
      .map((sitting) => <NewPart key={sitting} sitting={sitting} />);

  function draw(message: Message, place: number) {
    const { id, index, role } = message;
    const sitting = sittingAt(message);
    if (sitting && newParts.includes(sitting)) return [];
    if (role !== "assistant") {
      const part = messages.slice(place).find((one) => one.role === "assistant");
      const isShown = part ? unfolded.includes(part.id) : thread.reachesEnd && !arriving;
      const isWanted = isShown || thread.sought.value === id || editOf(message).value;
      if (!isWanted) return <div key={index} data-index={index} />;
      return <MessageView key={index} thread={thread} message={message} last={false} />;
    }
    const rewrite = thread.rewriting(message);
    if (rewrite && !sitting) return <ArrivingPart key={index} generation={rewrite} index={index} />;
    const hasFold = message.has_reasoning || (place > 0 && messages[place - 1]?.role !== "assistant");
    const isOpen = unfolded.includes(id);
    return (
      <Part
        key={index}
        thread={thread}
        message={message}
        sitting={sitting}
        unfolded={hasFold ? isOpen : undefined}
        last={index + 1 === page.length}
      />
    );
  }

  const atEnd = newPart("after");
  return (
    <Scroller thread={thread} page={page} arriving={arriving} class="manuscript" label={t("manuscript")}>
      {page.length === 0 && !atEnd.length && (
        <Empty
          icon={BookOpen}
          title={t("emptyTitle")}
          text={t(hasModel() ? "emptyText" : "emptyTextByHand")}
        />
      )}
      {messages.flatMap((message, place) => [
        ...newPart("before", message.id),
        ...[draw(message, place)].flat(),
        ...newPart("after", message.id),
      ])}
      {atEnd}
      {arriving && <ArrivingPart generation={arriving} index={(messages.at(-1)?.index ?? -1) + 1} />}
      {thread.reachesEnd && !arriving && (
        <div class="row manuscript-end" data-hidden={atEnd.length > 0}>
          <Button kind="quiet" icon={PenLine} onClick={() => writeNewPart(thread, "after")}>
            {t("byHand")}
          </Button>
          {hasModel() && page.length > 0 && (
            <Button kind="quiet" icon={Sparkles} onClick={() => attempt(() => goOn(thread))}>
              {t("goOn")}
            </Button>
          )}
          {page.length === 0 && <AddModel />}
        </div>
      )}
    </Scroller>
  );
}

async function goOn(thread: Thread) {
  await Promise.all(sittings.value.map((sitting) => sitting.save()));
  thread.place.follow();
  await thread.generate({});
}

function NewPart({ sitting }: { sitting: Sitting }) {
  const part = sitting.part.value;
  return (
    <article
      class="part"
      aria-label={t("part")}
      data-index={part?.index}
      data-editing="true"
      data-chapter={opensChapter(sitting.text)}
    >
      <div class="part-tools" />
      <PartEditor sitting={sitting} />
    </article>
  );
}
