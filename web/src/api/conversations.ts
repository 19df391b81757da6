import { answer, byId, client } from "./client";
import type { components } from "./schema";
import type { Message, Page, Settings } from "./types";

export const createConversation = () => answer(client.POST("/api/conversations", { body: {} }));

export const getConversation = (id: string) => answer(client.GET("/api/conversations/{id}", byId(id)));

export const renameConversation = (id: string, title: string) =>
  answer(client.PATCH("/api/conversations/{id}", { ...byId(id), body: { title } }));

export const deleteConversation = (id: string) => answer(client.DELETE("/api/conversations/{id}", byId(id)));

export type View = Omit<components["schemas"]["View"], "page"> & { page: Page };

export async function viewConversation(id: string, query: { last: number; start?: number }): Promise<View> {
  const params = { path: { id }, query: { ...query, table: true } };
  const view = await answer(client.GET("/api/conversations/{id}/view", { params }));
  const { columns, ...page } = view.page as components["schemas"]["Table"];
  const fields = Object.entries(columns);
  const messages = (columns.id ?? []).map(
    (_, row) => Object.fromEntries(fields.map(([name, values]) => [name, values[row]])) as Message,
  );
  return { ...view, page: { ...page, messages } };
}

export const putSettings = (id: string, body: Settings) =>
  answer(client.PUT("/api/conversations/{id}/settings", { ...byId(id), body }));

export const switchVersion = (id: string, body: { index?: number; version: number } | { message: string }) =>
  answer(client.POST("/api/conversations/{id}/switch", { ...byId(id), body }));

export const addExample = () => answer(client.POST("/api/example"));
