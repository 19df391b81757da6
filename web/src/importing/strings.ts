import { catalogue } from "../base/language";

export const t = catalogue({
  drop: "Drop to import",
  dropText:
    "An export from ChatGPT or another chat program, or a manuscript in Word, Markdown or plain text.",
  title: "Import",
  waiting: "Waiting…",
  uploading: "Uploading…",
  reading: "Reading…",
  imported: { one: "Imported {count} conversation.", other: "Imported {count} conversations." },
  skipped: { one: "{count} was skipped", other: "{count} were skipped" },
  updated: {
    one: "{count} message took a text that was edited at the source.",
    other: "{count} messages took a text that was edited at the source.",
  },
  filled_attachments: {
    one: "{count} attachment that was missing is here now.",
    other: "{count} attachments that were missing are here now.",
  },
  left_out: {
    one: "{count} tool call or result was left out.",
    other: "{count} tool calls and results were left out.",
  },
  pruned: {
    one: "{count} revision was over the history limit, and was left out.",
    other: "{count} revisions were over the history limit, and were left out.",
  },
  overLimit: {
    one: "What was skipped would lose {count} revision to the history limit. Raise the limit first to keep it all.",
    other:
      "What was skipped would lose {count} revisions to the history limit. Raise the limit first to keep it all.",
  },
  importAnyway: "Import anyway",
  missing_attachments: {
    one: "{count} attachment was not in the export.",
    other: "{count} attachments were not in the export.",
  },
  open: "Open “{title}”",
  done: "Done",
  finished: "The import has finished",
  importedBooks: { one: "Imported {count} book.", other: "Imported {count} books." },
  nothing: "Nothing was imported.",
});
