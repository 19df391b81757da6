import type { Heading } from "../api/books";

/** The first heading in the part at an index, else the last one above it. */
export const chapterAt = (headings: Heading[], index: number) =>
  headings.find((one) => one.index === index) ?? headings.findLast((one) => one.index < index);
