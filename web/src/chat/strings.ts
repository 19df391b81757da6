import { catalogue } from "../base/language";

export const t = catalogue({
  newChat: "New chat",
  conversation: "Conversation",
  panels: "Panels",
  menu: "Conversation menu",
  settings: "Conversation settings",
  messages: "Messages",
  toEnd: "Go to the end",
  getReply: "Get a reply",
  startTitle: "What shall we write?",
  startText: "Change any message, or branch from it. Every text it has had is kept.",
  switched: "Switched to version {number}",
  addModel: "Add a model",
});
