import type { ReactNode } from "react";
import { number } from "./format";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  numeric?: boolean;
}

interface TableProps<Row> {
  /** Read out by screen readers; unique on its page. */
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  /** Needed only if cells hold state, such as an open dialog. */
  rowKey?: (row: Row) => string | number;
}

export function Table<Row>({ label, columns, rows, rowKey }: TableProps<Row>) {
  const align = (column: Column<Row>) => (column.numeric ? "numeric" : undefined);
  return (
    <div className="table" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} scope="col" className={align(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, position) => (
            <tr key={rowKey?.(row) ?? position}>
              {columns.map((column, index) => (
                <td key={index} className={align(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface PagerProps {
  page: { total: number; limit: number; offset: number };
  onOffset: (offset: number) => void;
}

export function Pager({ page: { total, limit, offset }, onOffset }: PagerProps) {
  if (total <= limit && offset === 0) return null;
  return (
    <div className="pager">
      <span className="muted">
        {number(Math.min(offset + 1, total))}–{number(Math.min(offset + limit, total))} of{" "}
        {number(total)}
      </span>
      <button disabled={offset === 0} onClick={() => onOffset(Math.max(0, offset - limit))}>
        Previous
      </button>
      <button disabled={offset + limit >= total} onClick={() => onOffset(offset + limit)}>
        Next
      </button>
    </div>
  );
}
