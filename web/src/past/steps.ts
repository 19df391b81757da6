import { t } from "./strings";

const WORDS = {
  append: "afterAppend",
  insert: "afterAppend",
  generate: "afterGenerate",
  edit: "afterEdit",
  "use text": "afterEdit",
  fork: "afterFork",
  switch: "afterSwitch",
  delete: "afterDelete",
  merge: "afterMerge",
  split: "afterSplit",
  move: "afterMove",
  replace: "afterReplace",
  redraft: "afterRedraft",
  "apply run": "afterRun",
  import: "afterImport",
  undo: "afterBack",
  undelete: "afterBack",
  restore: "afterBack",
  "roll back": "afterBack",
  "restore moment": "afterBack",
} as const;

/** What led to a moment, since steps of one minute look alike. */
export const describeStep = (action = "") =>
  Object.hasOwn(WORDS, action) ? t(WORDS[action as keyof typeof WORDS]) : undefined;
