/** Cells for `OutputTable`. */
import type { Row } from "../outputs/queries";
import { MISSING, percent } from "../ui/format";

export const asShare = (value: unknown, digits = 0) =>
  typeof value === "number" ? percent(value, digits) : MISSING;

/** Shows these columns as percentages. */
export const shareCells = (columns: string[], digits = 1) =>
  Object.fromEntries(columns.map((column) => [column, (row: Row) => asShare(row[column], digits)]));
