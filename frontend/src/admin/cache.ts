/** What the dashboard remembers of the server's replies, and who is signed in. */
import { MutationCache, QueryCache, QueryClient, queryOptions } from "@tanstack/react-query";
import { api, ApiError, body } from "../api/client";

const hasStatus = (error: unknown, ...statuses: number[]) =>
  error instanceof ApiError && statuses.includes(error.status);

/** Null when nobody is signed in. */
export const meQuery = queryOptions({
  queryKey: ["me"],
  staleTime: 60_000,
  queryFn: () =>
    body(api.GET("/api/v1/me")).catch((error: unknown) => {
      if (hasStatus(error, 401)) return null;
      throw error;
    }),
});

function recheckSignIn(error: Error) {
  if (hasStatus(error, 401)) void queryClient.invalidateQueries(meQuery);
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: recheckSignIn }),
  // One change can touch many views: a deleted respondent leaves lists, maps and results.
  mutationCache: new MutationCache({
    onError: recheckSignIn,
    onSuccess: () => void queryClient.invalidateQueries(),
  }),
  // The server is often this very computer, which needs no network.
  defaultOptions: {
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 2 && hasStatus(error, 0, 502, 503, 504),
    },
    mutations: { networkMode: "always" },
  },
});
