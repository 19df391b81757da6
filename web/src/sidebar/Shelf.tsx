import { signal } from "@preact/signals";
import { BookOpen, ListChecks } from "lucide-preact";
import { Fragment } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { type Filter, filterConversations } from "../api/folders";
import type { Conversation } from "../api/types";
import { useLoaded } from "../base/loading";
import { openConversationId } from "../folders/arranging";
import { dragged } from "../folders/dragging";
import { boxes, onBoxClick, selection, tick } from "../folders/selection";
import { t as folderWords } from "../folders/strings";
import { Menu, offered } from "../parts/Menu";
import { Failure } from "../parts/Notice";
import { WhenNear } from "../parts/WhenNear";
import { conversationMenu, titleOf } from "./conversationMenu";
import { t } from "./strings";

const PAGE = 60;

/** Goes up whenever the conversations are to be read again. */
export const round = signal(0);

interface Props {
  filter: Filter;
  /** Conversations with the same heading stand together under it. */
  headingOf?(conversation: Conversation): string;
  whenEmpty?: string;
}

/** The conversations that pass a filter. Only the pages near the screen are drawn and kept up to date. */
export function Shelf(props: Props) {
  const [pages, setPages] = useState(1);
  return Array.from({ length: pages }, (_, place) => (
    <Page
      key={place}
      {...props}
      offset={place * PAGE}
      onMore={place + 1 === pages ? () => setPages(pages + 1) : undefined}
    />
  ));
}

/** The height that an element had when it went far out of view, or undefined while it is near. */
function useHeightWhileFar() {
  const element = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState<number | undefined>(undefined);
  useEffect(() => {
    const page = element.current;
    if (!page) return;
    const observer = new IntersectionObserver(
      (seen) => {
        const isNeeded = seen.at(-1)?.isIntersecting || page.contains(document.activeElement);
        setHeight(isNeeded ? undefined : page.getBoundingClientRect().height);
      },
      { root: page.closest("[data-scrolls]"), rootMargin: "1500px" },
    );
    observer.observe(page);
    return () => observer.disconnect();
  }, []);
  return [element, height] as const;
}

function Page({ filter, headingOf, whenEmpty, offset, onMore }: Props & { offset: number; onMore?(): void }) {
  const [element, height] = useHeightWhileFar();
  const isFar = height !== undefined;
  // The last one of the page above tells whether this page begins under a new heading.
  const overlap = Math.min(offset, 1);
  const { value, error, reload } = useLoaded(
    async (): ReturnType<typeof filterConversations> =>
      isFar && value
        ? value
        : filterConversations({ ...filter, offset: offset - overlap, limit: PAGE + overlap }),
    [isFar || round.value],
  );
  if (isFar && value) return <div ref={element} style={{ height }} />;

  const above = overlap ? value?.conversations[0] : undefined;
  const groups = Map.groupBy(value?.conversations.slice(overlap) ?? [], (one) => headingOf?.(one));
  return (
    <div ref={element}>
      <Failure error={error} retry={reload} />
      {whenEmpty && !offset && value && !groups.size && <p class="shelf-empty muted">{whenEmpty}</p>}
      {[...groups].map(([heading, members]) => (
        <Fragment key={heading}>
          {heading && !(above && headingOf?.(above) === heading) && <h2>{heading}</h2>}
          <ul class="plain-list">
            {members.map((conversation) => (
              <Entry key={conversation.id} conversation={conversation} />
            ))}
          </ul>
        </Fragment>
      ))}
      {value?.more && onMore && <WhenNear edge={offset} run={onMore} />}
    </div>
  );
}

function Entry({ conversation }: { conversation: Conversation }) {
  const { id, archived } = conversation;
  const title = titleOf(conversation);
  const items = () => [
    { label: folderWords("select"), icon: ListChecks, run: () => tick([conversation]) },
    ...offered(conversationMenu, conversation),
  ];
  return (
    <li class="shelf-row" {...(!archived && dragged(conversation))}>
      {selection.value ? (
        <label>
          <input
            ref={(box) => void (box && boxes.set(box, conversation))}
            type="checkbox"
            checked={selection.value.has(id)}
            onClick={onBoxClick}
          />
          <bdi class="clipped">{title}</bdi>
        </label>
      ) : (
        <>
          <a
            class="clipped"
            dir="auto"
            title={title}
            href={`/c/${id}`}
            aria-current={id === openConversationId() ? "page" : undefined}
          >
            {conversation.kind === "book" && <BookOpen />}
            {title}
          </a>
          <Menu label={t("menu", { title })} items={items} />
        </>
      )}
    </li>
  );
}
