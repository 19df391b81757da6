import { catalogue } from "../base/language";

export const t = catalogue({
  close: "Close",
  cancel: "Cancel",
  dismiss: "Dismiss",
  undo: "Undo",
  tryAgain: "Try again",
  notLoaded: "This could not be opened",
  copied: "Copied",
  cannotCopy: "Browsers allow copying by button only over HTTPS. Select the text and copy it by hand.",
  copyCode: "Copy code",
  loadImage: "Load image from {host}",
  reasoning: "Reasoning",
  thinking: "Thinking…",
  unfold: "Show the unchanged text",
  unreachable: "The server cannot be reached. Check that it is running, and try again.",
  showSidebar: "Show conversations",
  pageTitle: "{title} · Variorum",
});
