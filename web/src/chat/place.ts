import { signal } from "@preact/signals";

/** How near the end, in pixels, still counts as being there. */
const NEAR = 32;

/** More than a phone's text grows when its composer makes way, so that the two do not take turns for ever. */
const SLACK = 200;

export interface Anchor {
  index: number;
  offset: number;
}

/**
 * The reader's place in a scrolling list of `[data-index]` elements. It follows the end while the reader is
 * there. Otherwise it keeps one index still, whatever is loaded, dropped or swapped around it.
 */
export class Place {
  readonly farFromEnd = signal(false);
  /** What is being read, or undefined at the end. */
  readonly index = signal<number | undefined>(undefined);
  #anchor?: Anchor;
  #scroller?: HTMLElement;
  #content?: HTMLElement;
  #top = 0;

  constructor(private readonly endIsDrawn: () => boolean) {}

  get following() {
    return !this.#anchor;
  }

  get anchor() {
    return this.#anchor && { ...this.#anchor };
  }

  attach(scroller: HTMLElement) {
    this.#scroller = scroller;
    this.#content = scroller.firstElementChild as HTMLElement;
    const observer = new ResizeObserver(() => this.keep());
    observer.observe(scroller);
    observer.observe(this.#content);
    scroller.onscroll = () => this.#scrolled(scroller);
    return () => observer.disconnect();
  }

  follow() {
    this.#anchor = undefined;
    this.#top = this.#scroller?.scrollTop ?? 0;
    this.#content?.style.removeProperty("min-height");
    this.keep();
  }

  hold(index: number) {
    const element = this.#find(index);
    if (!element || !this.#scroller) return;
    this.#top = this.#scroller.scrollTop;
    this.#anchor = { index, offset: element.offsetTop - this.#top };
  }

  /** Bring an index to the top as soon as it is drawn. */
  aim(index: number, offset = NEAR) {
    this.#anchor = { index, offset };
  }

  /** Put the reader back in their place. Call it after each change of the content. */
  keep() {
    const scroller = this.#scroller;
    if (!scroller || !this.#content) return;
    // The reader may have scrolled since the last scroll event. At the very end, shrinking content did.
    const moved = gapBelow(scroller) > 1 ? scroller.scrollTop - this.#top : 0;
    if (this.following && moved < -NEAR) this.#holdFirstInView(scroller);
    else if (this.#anchor) this.#anchor.offset -= moved;

    const element = this.#anchor && this.#find(this.#anchor.index);
    let top = scroller.scrollHeight - scroller.clientHeight;
    if (element && this.#anchor) top = Math.max(0, element.offsetTop - this.#anchor.offset);
    // A shorter version would pull the page down; empty room below it keeps the place.
    this.#content.style.minHeight = element ? `${top + scroller.clientHeight}px` : "";
    if (Math.abs(scroller.scrollTop - top) >= 1) scroller.scrollTop = top;
    this.#note(scroller);
  }

  #scrolled(scroller: HTMLElement) {
    if (scroller.scrollTop === this.#top) return;
    const atEnd = gapBelow(scroller) <= (scroller.scrollTop > this.#top ? NEAR : 1);
    if (atEnd && this.endIsDrawn()) this.#anchor = undefined;
    else this.#holdFirstInView(scroller);
    this.#note(scroller);
  }

  #note(scroller: HTMLElement) {
    this.#top = scroller.scrollTop;
    const anchor = this.#anchor;
    // What begins above the screen may have only its last lines left on it.
    this.index.value =
      anchor && (anchor.offset > 0 ? anchor.index : indexAt(scroller, scroller.clientHeight / 3));
    const far = scroller.clientHeight / 2 + (this.farFromEnd.peek() ? 0 : SLACK);
    this.farFromEnd.value = gapBelow(scroller) > far;
  }

  #holdFirstInView(scroller: HTMLElement) {
    this.hold(indexAt(scroller, 0));
  }

  #find(index: number) {
    return this.#scroller?.querySelector<HTMLElement>(`[data-index="${index}"]`);
  }
}

/** The index that is drawn this many pixels below the top of the screen. */
function indexAt(scroller: HTMLElement, depth: number) {
  const drawn = [...scroller.querySelectorAll<HTMLElement>("[data-index]")];
  const found = drawn.findLast((element) => element.offsetTop <= scroller.scrollTop + depth) ?? drawn[0];
  return Number(found?.dataset.index);
}

const gapBelow = ({ scrollHeight, scrollTop, clientHeight }: HTMLElement) =>
  scrollHeight - scrollTop - clientHeight;
