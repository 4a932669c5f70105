/** What a view shows is kept in its address, so it can be reloaded, bookmarked and sent. */
import { useSearchParams } from "react-router";

/** Sets several query parameters at once. An empty value removes its parameter. */
export function useAddressChange() {
  const [, setSearch] = useSearchParams();
  return (changes: Record<string, string>) => {
    // Read from the window: the router's copy is stale after another change in the same event.
    const search = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) {
      if (value) search.set(name, value);
      else search.delete(name);
    }
    setSearch(search, { replace: true, preventScrollReset: true, flushSync: true });
  };
}

/** `useState` for one query parameter. */
export function useAddress(name: string, fallback = ""): [string, (value: string) => void] {
  const [search] = useSearchParams();
  const change = useAddressChange();
  return [search.get(name) ?? fallback, (value) => change({ [name]: value })];
}

/** The form for a kind of job, with some parameters filled in. */
export function newJobAddress(kind: string, parameters?: Record<string, unknown>): string {
  const query = parameters ? `?with=${encodeURIComponent(JSON.stringify(parameters))}` : "";
  return `/run/${kind}${query}`;
}
