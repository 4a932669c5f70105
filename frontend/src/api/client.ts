/** The typed HTTP client. Every refusal becomes an `ApiError` with the server's own words. */
import createClient from "openapi-fetch";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];
export type Job = Schemas["JobOut"];

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

// The server takes a change on the strength of a cookie only with this header.
export const HEADERS = { "X-Requested-With": "dashboard" };
export const UNREACHABLE = "The server did not answer. Check that it is running, and try again.";

/** A proxy's error page is not in the API's shape. */
export function refusal(status: number, body: unknown): ApiError {
  const error = (body as Partial<Schemas["ErrorReply"]> | null)?.error;
  return new ApiError(status, error?.message ?? `${UNREACHABLE} (${status})`, error?.details);
}

export const api = createClient<paths>({ headers: HEADERS });
api.use({
  async onResponse({ response }) {
    if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  },
  onError: () => new ApiError(0, UNREACHABLE),
});

/** The body of a reply: `await body(api.GET("/api/v1/me"))`. */
export async function body<T>(request: Promise<{ data?: T }>): Promise<T> {
  return (await request).data as T;
}

/** Every item of a paged list. */
export async function everything<T>(
  page: (query: {
    limit: number;
    offset: number;
  }) => Promise<{ data?: { items: T[]; total: number } }>,
): Promise<T[]> {
  const items: T[] = [];
  for (;;) {
    const next = await body(page({ limit: 1000, offset: items.length }));
    items.push(...next.items);
    if (next.items.length === 0 || items.length >= next.total) return items;
  }
}
