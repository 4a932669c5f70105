import { expect, test } from "vitest";
import { classify } from "./classes";

test("numbers fall into quintiles, and a gap has no color", () => {
  const { colorOf, legend } = classify([10, 9, 8, 7, 6, 5, 4, 3, 2, 1, null]);
  expect(Object.keys(legend)).toEqual(["Up to 2", "Up to 4", "Up to 6", "Up to 8", "Up to 10"]);
  expect([2, 3, null].map(colorOf)).toEqual([legend["Up to 2"], legend["Up to 4"], undefined]);
});

test("tied quintiles merge", () => {
  expect(Object.keys(classify([0, 0, 0, 0, 7]).legend)).toEqual(["Up to 0", "Up to 7"]);
});
