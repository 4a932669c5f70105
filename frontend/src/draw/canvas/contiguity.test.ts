import { expect, test } from "vitest";
import { strayBlocks } from "./contiguity";

// 0 1
// 2 3
const GRID = new Map([
  [0, [1, 2]],
  [1, [0, 3]],
  [2, [0, 3]],
  [3, [1, 2]],
]);

test("a corner does not join blocks, and a side does", () => {
  expect(strayBlocks(0, new Set([0, 3]), GRID)).toEqual([3]);
  expect(strayBlocks(0, new Set([0, 1, 3]), GRID)).toEqual([]);
});

test("nothing is called stray while a path to it may be missing from the graph", () => {
  const partial = new Map([[0, [1, 2]]]);
  expect(strayBlocks(0, new Set([0, 1, 3]), partial)).toBeNull();
  expect(strayBlocks(0, new Set([0, 3]), partial)).toEqual([3]);
});
