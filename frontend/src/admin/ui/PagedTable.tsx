import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { body } from "../../api/client";
import { useAddress } from "./address";
import { Loaded } from "./states";
import { Pager, Table, type Column } from "./Table";

interface Page<Row> {
  items: Row[];
  total: number;
  limit: number;
  offset: number;
}

interface PagedTableProps<Row> {
  label: string;
  /** Tells this list, with its filters, from every other. */
  queryKey: unknown[];
  load: (window: { limit: number; offset: number }) => Promise<{ data?: Page<Row> }>;
  columns: Column<Row>[];
  rowKey: (row: Row) => string | number;
  empty: ReactNode;
  /** Milliseconds between refreshes. */
  refresh?: (rows: Row[]) => number;
  paged?: boolean;
}

const PAGE_SIZE = 25;

/** One of the API's lists. Its place is the address's `offset`. */
export function PagedTable<Row>(props: PagedTableProps<Row>) {
  const { queryKey, load, empty, refresh, paged = true, ...table } = props;
  const [place, setPlace] = useAddress("offset");
  const offset = Number(place) || 0;
  const query = useQuery({
    queryKey: [...queryKey, "page", offset],
    queryFn: () => body(load({ limit: PAGE_SIZE, offset })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => refresh?.(state.data?.items ?? []),
  });
  return (
    <Loaded query={query}>
      {(page) =>
        page.total === 0 ? (
          empty
        ) : (
          <>
            <Table {...table} rows={page.items} />
            {paged && <Pager page={page} onOffset={(next) => setPlace(next ? String(next) : "")} />}
          </>
        )
      }
    </Loaded>
  );
}
