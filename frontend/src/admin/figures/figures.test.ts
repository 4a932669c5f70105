import { expect, test } from "vitest";
import { blockColors, points, steps } from "./colors";
import { shelve } from "./shelves";
import { logTicks, quantileBreaks, quantiles, symmetricBreaks } from "./statistics";
import { wrap } from "./svg";

test("quantiles interpolate, sort as numbers and skip gaps", () => {
  expect(quantiles([10, null, 9, 1, 2], [0, 0.25, 0.5, 1])).toEqual([1, 1.75, 5.5, 10]);
  expect(quantiles([], [0.5])).toEqual([NaN]);
});

test("breaks are round, and never repeat", () => {
  expect(quantileBreaks([0, 1234, 2468], 2)).toEqual([1200]);
  expect(quantileBreaks([5, 5, 5, 5])).toEqual([5]);
  expect(quantileBreaks([null])).toEqual([]);
});

test("a scale of differences is centered on zero and fits their size", () => {
  expect(symmetricBreaks([0.01, -0.04]).slice(3, 6)).toEqual([-0.01, 0, 0.01]);
  expect(symmetricBreaks([0.2, 0.7]).at(-1)).toBe(0.6);
});

test("a block takes the legend's color, and one on a break that of the class above", () => {
  const scale = steps("Share", [0.25, 0.5], "blues");
  const [low, , high] = scale.colors;
  const colors = blockColors(["a", "b", "c"], [0, null, 0.5], scale);
  expect(Object.fromEntries(colors)).toEqual({ a: low, c: high });
  expect(new Set(scale.colors).size).toBe(3);
});

test("points carry a sign unless they round to nothing", () => {
  expect([0.123, -0.05, -0.001].map((one) => points(one))).toEqual(["+12", "−5", "0"]);
});

test("wrapping loses no letter, even of a long word", () => {
  const lines = wrap("same race among Supercalifragilistic", 70);
  expect(lines).toEqual(["same race", "among", "Supercalif", "ragilistic"]);
});

test("an item that does not fit starts the next shelf", () => {
  const placed = shelve([{ width: 4 }, { width: 5 }, { width: 1 }, { width: 99 }], 10, 1);
  expect(placed.map(({ x, shelf }) => `${shelf}:${x}`)).toEqual(["0:0", "0:5", "1:0", "2:0"]);
});

test("a log axis has few ticks, however wide its range", () => {
  expect(logTicks([400, 3000])).toEqual([500, 1000, 2000]);
  expect(logTicks([400, 7000])).toEqual([1000, 3000]);
  expect(logTicks([5, 340_000])).toEqual([10, 1000, 100_000]);
});
