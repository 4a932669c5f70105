/** A finished job's outputs. They change only when a respondent is deleted. */
import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import type { FeatureCollection } from "geojson";
import { api, body, type Schemas } from "../../api/client";
import type { operations } from "../../api/schema";

export type Row = Record<string, unknown>;
/** Keeps the rows whose columns hold these values. */
export type Where = Record<string, string | number>;
type Query = NonNullable<operations["get_output"]["parameters"]["query"]>;

const MAX_ROWS = 100_000;
const ROUTE = "/api/v1/jobs/{job_id}/outputs/{name}";

export const conditions = (where: Where) => Object.entries(where).map((pair) => pair.join("="));

const read = <T = Schemas["TablePage"]>(job: string, name: string, query: Query) =>
  body(api.GET(ROUTE, { params: { path: { job_id: job, name }, query } })) as Promise<T>;

export function outputAddress(job: string, name: string, format = "csv", where: Where = {}) {
  const query = new URLSearchParams({ format });
  for (const condition of conditions(where)) query.append("where", condition);
  return `/api/v1/jobs/${job}/outputs/${name}?${query}`;
}

/** Every row of a table, for `useQuery` or `useQueries`. */
export function rowsQuery<T = Row>(job: string, name: string, where: Where = {}) {
  return queryOptions({
    queryKey: ["output", job, name, where],
    staleTime: Infinity,
    async queryFn() {
      let rows: Row[] = [];
      for (;;) {
        const query = { where: conditions(where), limit: MAX_ROWS, offset: rows.length };
        const page = await read(job, name, query);
        rows = rows.concat(page.items);
        if (page.items.length < MAX_ROWS) return rows as T[];
      }
    },
  });
}

export const useRows = <T = Row>(job: string, name: string, where?: Where) =>
  useQuery(rowsQuery<T>(job, name, where));

/** A map output, or a table with a `geoid` column on its blocks' shapes. */
export function shapesQuery(job: string, name: string, where: Where = {}) {
  return queryOptions({
    queryKey: ["output", job, name, where, "shapes"],
    staleTime: Infinity,
    queryFn: () =>
      read<FeatureCollection>(job, name, { format: "geojson", where: conditions(where) }),
  });
}

export function usePageOfRows(
  job: string,
  name: string,
  where: Where,
  limit: number,
  offset: number,
) {
  return useQuery({
    queryKey: ["output", job, name, where, limit, offset],
    queryFn: () =>
      read<Schemas["TablePage"]>(job, name, { where: conditions(where), limit, offset }),
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });
}
