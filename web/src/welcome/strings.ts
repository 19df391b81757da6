import { catalogue } from "../base/language";

export const t = catalogue({
  title: "Welcome to Variorum",
  text: "Chat and write books with language models, and never lose a text. You can also write by hand, with no model at all.",
  addProvider: "Add a provider",
  import: "Import chats or a book",
  example: "Open the example",
  madeUp: "An example. Its history and its model are made up, and count in no statistics.",
});
