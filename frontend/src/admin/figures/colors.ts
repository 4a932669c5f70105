/** Color scales that readers with any common color blindness can tell apart. */
import * as Plot from "@observablehq/plot";
import { percent } from "../ui/format";

/** Okabe and Ito's palette, without its faint yellow. */
export const SERIES = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
export const [BLUE, ORANGE] = SERIES as [string, string];
export const GRAY = "#b9c0c9";

export const seriesColor = (index: number) => SERIES[index % SERIES.length]!;

export interface Swatch {
  label: string;
  color: string;
  shape?: "line" | "dashes" | "dot";
}

export interface Steps {
  title: string;
  breaks: number[];
  colors: string[];
  color: (value: number) => string;
  format: (value: number) => string;
}

export type Key = Swatch | Steps;

export const swatches = (labels: readonly string[]): Swatch[] =>
  labels.map((label, index) => ({ label, color: seriesColor(index), shape: "dot" }));

/** Classes of color. A value on a break belongs to the class above it. */
export function steps(
  title: string,
  breaks: number[],
  scheme: Plot.ColorScheme,
  format: Steps["format"] = percent,
): Steps {
  const scale = Plot.scale({ color: { type: "threshold", domain: breaks, scheme } });
  const color = (value: number) => scale.apply(value) as string;
  return { title, breaks, colors: [...(scale.range as Iterable<string>)], color, format };
}

export const SHARE_BREAKS = [0.1, 0.25, 0.5, 0.75, 0.9];

/** A difference of shares, in percentage points. */
export function points(difference: number, digits = 0): string {
  const size = Math.abs(100 * difference).toFixed(digits);
  return Number(size) === 0 ? size : `${difference < 0 ? "−" : "+"}${size}`;
}

/** Each block's color, for a map. Blocks without a value stay clear. */
export function blockColors(geoids: string[], values: (number | null)[], scale: Steps) {
  const colors = new Map<string, string>();
  values.forEach(
    (value, index) => value !== null && colors.set(geoids[index]!, scale.color(value)),
  );
  return colors;
}
