import type { Message } from "../api/types";
import { address } from "../base/router";
import "./arriving.css";

const HIGHLIGHT = "found";
const MOST_RANGES = 500;
const MOST_FRAMES = 600;

/** The letters that matched, as the address of a hit names them. */
export const marksInAddress = () => address.peek().searchParams.getAll("mark").filter(Boolean);

const patternOf = (mark: string) => new RegExp(mark.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");

/** Show the marks in a message that is about to be drawn. With an `offset` in its text, only the one there. */
export async function pointOut({ index, text }: Message, marks: string[], offset?: number) {
  const before = offset === undefined ? undefined : [...text].slice(0, offset).join("");
  const only = before === undefined ? undefined : [...before.matchAll(patternOf(marks[0] ?? ""))].length;
  // The code that draws a book may still be on its way.
  for (let frame = 0; marks.length && frame < MOST_FRAMES; frame++) {
    await new Promise(requestAnimationFrame);
    const message = document.querySelector(`[data-index="${index}"]:has(.prose)`);
    if (message) return showMarks(message, marks, only);
  }
}

/** Highlight the marks in an element's prose until the next click, and scroll to the longest. */
export function showMarks(element: Element, marks: string[], only?: number) {
  const prose = [...element.querySelectorAll(".prose")].at(-1);
  if (!prose) return;
  // A phrase may run through Markdown's signs, which are not drawn.
  const words = marks.flatMap((mark) => mark.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []);
  const whole = rangesOf(prose, marks);
  const all = whole.length ? whole : rangesOf(prose, words);
  const one = only === undefined ? undefined : whole[only];
  const ranges = one ? [one] : all;
  const [first] = ranges;
  if (!first) return;
  CSS.highlights?.set(HIGHLIGHT, new Highlight(...ranges));
  addEventListener("pointerup", () => CSS.highlights?.delete(HIGHLIGHT), { once: true });
  bringIntoView(first);
}

function rangesOf(root: Element, marks: string[]): Range[] {
  const nodes: { node: Node; start: number }[] = [];
  let text = "";
  for (const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT); walker.nextNode();) {
    nodes.push({ node: walker.currentNode, start: text.length });
    text += walker.currentNode.textContent;
  }
  function point(offset: number, isEnd: boolean): [Node, number] {
    const found = nodes.findLast(({ start }) => (isEnd ? start < offset : start <= offset));
    return found ? [found.node, offset - found.start] : [root, 0];
  }
  return marks
    .toSorted((one, other) => other.length - one.length)
    .flatMap((mark) => [...text.matchAll(patternOf(mark))])
    .slice(0, MOST_RANGES)
    .map((found) => {
      const range = new Range();
      range.setStart(...point(found.index, false));
      range.setEnd(...point(found.index + found[0].length, true));
      return range;
    });
}

/** An element's own scrolling would show the top of a long paragraph, and not the line. */
function bringIntoView(range: Range) {
  for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
    const place = range.getClientRects()[0];
    if (!place || !/auto|scroll/.test(getComputedStyle(box).overflow)) continue;
    const frame = box.getBoundingClientRect();
    if (place.right > frame.right) box.scrollLeft += place.left - frame.left - frame.width / 3;
    if (place.top < frame.top || place.bottom > frame.top + frame.height * 0.7)
      box.scrollTop += place.top - frame.top - frame.height / 3;
  }
}
