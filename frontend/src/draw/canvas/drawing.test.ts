import { expect, test } from "vitest";
import { Drawing } from "./drawing";

function start() {
  const shown = new Set<number>();
  const drawing = new Drawing(0, [0, 1], (block, on) =>
    on ? shown.add(block) : shown.delete(block),
  );
  function expectBlocks(...blocks: number[]): void {
    expect(drawing.blocks).toEqual(new Set(blocks));
    expect(shown).toEqual(new Set(blocks));
  }
  return { drawing, expectBlocks };
}

test("a stroke is one step of the history, and a new stroke drops the redo", () => {
  const { drawing, expectBlocks } = start();
  drawing.set([2], true);
  drawing.set([3], true);
  drawing.commit();
  drawing.undo();
  expectBlocks(0, 1);
  drawing.redo();
  expectBlocks(0, 1, 2, 3);
  drawing.undo();
  drawing.set([4], true);
  drawing.commit();
  expect(drawing.redo()).toBe(false);
});

test("a cancelled or empty stroke leaves no trace", () => {
  const { drawing, expectBlocks } = start();
  drawing.set([2], true);
  drawing.cancel();
  drawing.set([1], true);
  expect(drawing.commit()).toBe(false);
  expectBlocks(0, 1);
});

test("the home cannot be erased, and leaves no block behind when it moves", () => {
  const { drawing, expectBlocks } = start();
  drawing.set([0, 1], false);
  expectBlocks(0);
  drawing.moveHome(5);
  expectBlocks(5);
});
