import { signal } from "@preact/signals";
import createClient from "openapi-fetch";
import { rewordError } from "../base/wording";
import type { components, paths } from "./schema";
import type { Me } from "./types";

/** Who is signed in: null for nobody, undefined until that is known. */
export const me = signal<Me | null | undefined>(undefined);

const PATIENCE_MS = 600;

/** How many answers the reader has been kept waiting for. */
export const overdue = signal(0);

/** The server said no, and why. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const client = createClient<paths>();

export function refusalOf(status: number, problem: unknown): Error {
  if (status === 401) me.value = null;
  const worded = problem as components["schemas"]["Problem"] | null;
  // An answer that is not ours comes from a proxy that could not reach the server.
  return worded?.message ? new Refusal(status, rewordError(worded)) : new TypeError(`HTTP ${status}`);
}

/** The body of a successful answer. Any other answer is thrown. */
export async function answer<T>(
  request: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  let late = false;
  const timer = setTimeout(() => {
    late = true;
    overdue.value += 1;
  }, PATIENCE_MS);
  const { data, error, response } = await request.finally(() => {
    clearTimeout(timer);
    if (late) overdue.value -= 1;
  });
  if (!response.ok) throw refusalOf(response.status, error);
  return data as T;
}

export const byId = (id: string) => ({ params: { path: { id } } });
