import { expect, test } from "vitest";
import { touches, type Point } from "./geometry";

const ring = (...corners: [number, number][]) =>
  [...corners, corners[0]!].map(([x, y]) => ({ x, y }));

// An L, and a square with a square hole.
const ELL = [ring([0, 0], [6, 0], [6, 2], [2, 2], [2, 6], [0, 6])];
const FRAME = [ring([0, 0], [6, 0], [6, 6], [0, 6]), ring([1, 1], [1, 5], [5, 5], [5, 1])];

type Rectangle = [left: number, top: number, right: number, bottom: number];

function gapTo([left, top, right, bottom]: Rectangle, { x, y }: Point): number {
  return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
}

test.each<[string, Point[][], Rectangle[]]>([
  [
    "a concave block",
    ELL,
    [
      [0, 0, 6, 2],
      [0, 0, 2, 6],
    ],
  ],
  [
    "a block with a hole",
    FRAME,
    [
      [0, 0, 6, 1],
      [0, 5, 6, 6],
      [0, 0, 1, 6],
      [5, 0, 6, 6],
    ],
  ],
])("a sweep touches %s exactly when one of many dabs along it does", (_, rings, parts) => {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const point = () => ({ x: random() * 12 - 3, y: random() * 12 - 3 });
  const outcomes = new Set<boolean>();

  for (let trial = 0; trial < 600; trial++) {
    const from = point();
    const to = trial % 3 ? point() : from;
    const radius = random();
    let gap = Infinity;
    for (let share = 0; share <= 1; share += 1 / 512) {
      const dab = { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
      gap = Math.min(gap, ...parts.map((part) => gapTo(part, dab)));
    }
    if (Math.abs(gap - radius) < 0.02) continue; // Too close for the dabs to tell.
    expect(touches({ from, to, radius }, rings)).toBe(gap < radius);
    outcomes.add(gap < radius);
  }
  expect(outcomes.size).toBe(2);
});
