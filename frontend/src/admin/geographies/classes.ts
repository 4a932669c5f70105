/** Sorts blocks into a few colored classes by the value of an attribute. */
import { text } from "../ui/format";

type Value = string | number | boolean | null;

export interface Classes {
  colorOf: (value: Value) => string | undefined;
  legend: Record<string, string>;
}

const RAMP = ["#edf4fb", "#bcd5ee", "#80aedd", "#4680c4", "#1b4f96"];
const CATEGORIES = [
  "#80b1d3",
  "#fdb462",
  "#b3de69",
  "#fb8072",
  "#bebada",
  "#8dd3c7",
  "#fccde5",
  "#ffed6f",
];

/** Quintiles for numbers. Other values get a color each, and colors repeat when they are many. */
export function classify(values: Value[]): Classes {
  const numbers = Float64Array.from(values.filter((value) => typeof value === "number")).sort();
  if (numbers.length > 0) {
    const tops = [
      ...new Set(
        RAMP.map((_, step) => numbers[Math.ceil(((step + 1) * numbers.length) / RAMP.length) - 1]!),
      ),
    ];
    const color = (step: number) =>
      RAMP[Math.round((step * (RAMP.length - 1)) / Math.max(tops.length - 1, 1))]!;
    return {
      colorOf: (value) =>
        typeof value === "number" ? color(tops.findIndex((top) => value <= top)) : undefined,
      legend: Object.fromEntries(tops.map((top, step) => [`Up to ${text(top)}`, color(step)])),
    };
  }
  const levels = [...new Set(values)].filter((value) => value !== null).sort();
  const colors = new Map<Value, string>(
    levels.map((level, index) => [level, CATEGORIES[index % CATEGORIES.length]!]),
  );
  const listed = levels.length <= CATEGORIES.length ? [...colors] : [];
  return {
    colorOf: (value) => colors.get(value),
    legend: Object.fromEntries(listed.map(([level, color]) => [text(level), color])),
  };
}
