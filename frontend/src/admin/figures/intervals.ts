/** Rows of estimates with their intervals, or of box plots, with several series in each row. */
import * as Plot from "@observablehq/plot";
import { across } from "./Chart";
import { seriesColor } from "./colors";
import { distinct, quantiles } from "./statistics";
import { INK, textWidth, wrap } from "./svg";

export interface Interval {
  row: string;
  /** Its place in the legend. */
  series?: number;
  middle: number;
  outer: [number, number];
  inner?: [number, number];
}

export interface Look {
  label: string;
  format: (value: number) => string;
  axis?: Plot.ScaleOptions;
  boxes?: boolean;
  /** A value to mark with a line. */
  rule?: number;
}

const SERIES_HEIGHT = 15;
const LINE_HEIGHT = 13;

export function boxOf(values: (number | null)[]): Omit<Interval, "row"> {
  const [low, first, middle, third, high] = quantiles(values, [0.05, 0.25, 0.5, 0.75, 0.95]);
  return { middle: middle!, inner: [first!, third!], outer: [low!, high!] };
}

export const BOX_NOTE =
  "Boxes hold the middle half, and lines run from the 5th to the 95th percentile.";

export function intervalPlot(items: Interval[], look: Look, width: number): Plot.PlotOptions {
  const rows = distinct(items.map(({ row }) => row));
  const room = Math.min(0.38 * width, Math.max(0, ...rows.map((row) => textWidth(row) + 2)));
  const labels = rows.map((row) => wrap(row, room));
  const series = distinct(items.map((item) => item.series ?? 0)).sort((a, b) => a - b);
  const tops = [0];
  for (const lines of labels) {
    const height = Math.max(lines.length * LINE_HEIGHT, series.length * SERIES_HEIGHT) + 12;
    tops.push(tops.at(-1)! + height);
  }
  const centers = new Map(rows.map((row, index) => [row, (tops[index]! + tops[index + 1]!) / 2]));
  const y = (item: Interval) =>
    centers.get(item.row)! +
    (series.indexOf(item.series ?? 0) - (series.length - 1) / 2) * SERIES_HEIGHT;
  const color = (item: Interval) => seriesColor(item.series ?? 0);
  const span = (part: "outer" | "inner", strokeWidth: number) =>
    Plot.ruleY(items, {
      y,
      x1: (item: Interval) => item[part]?.[0],
      x2: (item: Interval) => item[part]?.[1],
      stroke: color,
      strokeWidth,
    });
  const middles = items.map((item) => look.format(item.middle));
  const total = tops.at(-1)!;
  return {
    height: total + 46,
    marginTop: 4,
    marginLeft: room + 10,
    marginRight: Math.max(0, ...middles.map((text) => textWidth(text))) + 16,
    x: across(look.label, { grid: true, nice: true, ...look.axis }),
    y: { axis: null, domain: [total, 0] },
    color: { type: "identity" },
    marks: [
      Plot.ruleY(tops, { strokeOpacity: 0.08 }),
      look.rule === undefined ? null : Plot.ruleX([look.rule], { strokeOpacity: 0.6 }),
      Plot.text(rows, {
        y: (row: string) => centers.get(row),
        text: labels.map((lines) => lines.join("\n")),
        frameAnchor: "left",
        textAnchor: "end",
        lineHeight: 1.1,
        dx: -8,
      }),
      span("outer", 1.5),
      span("inner", look.boxes ? 11 : 4),
      look.boxes
        ? Plot.ruleX(items, {
            x: "middle",
            y1: (item: Interval) => y(item) - 6,
            y2: (item: Interval) => y(item) + 6,
            stroke: "#fff",
            strokeWidth: 2,
          })
        : Plot.dot(items, { x: "middle", y, r: 4.5, fill: color, stroke: "#fff", strokeWidth: 1 }),
      Plot.text(items, {
        y,
        text: middles,
        frameAnchor: "right",
        textAnchor: "start",
        dx: 10,
        fill: INK,
      }),
    ],
  };
}

/** The first rows, for a screen reader. */
export function intervalsInWords(items: Interval[], look: Look, series: string[] = []): string {
  const told = items.slice(0, 40).map(({ row, middle, outer, ...item }) => {
    const name = series.length > 1 ? `${row}, ${series[item.series ?? 0]}` : row;
    return `${name}: ${look.format(middle)} (${outer.map((end) => look.format(end)).join(" to ")})`;
  });
  const rest = items.length > told.length ? " The rest are in the table." : "";
  return `${look.label}. ${told.join("; ")}.${rest}`;
}
