import { expect, test } from "vitest";
import { fromText, simplify, splitEntries, type Schema } from "./schema";

test("an optional reference keeps its own description and its target's picker", () => {
  const simple = simplify({
    $defs: { File: { type: "string", "x-picker": "file", description: "Any file." } },
    properties: {
      areas: { anyOf: [{ $ref: "#/$defs/File" }, { type: "null" }], description: "Areas." },
    },
  });
  expect(simple.properties?.areas).toEqual({
    type: "string",
    "x-picker": "file",
    description: "Areas.",
  });
});

test("text becomes a number only where nothing is lost", () => {
  const either: Schema = { anyOf: [{ type: "string" }, { type: "number" }] };
  expect(["2016", "007", "1.", "White"].map((text) => fromText(either, text))).toEqual([
    2016,
    "007",
    "1.",
    "White",
  ]);
  expect(fromText({ type: "string" }, "36047")).toBe("36047");
  expect(fromText({ type: "number" }, "0.50")).toBe(0.5);
});

test("pasted lists are split, and known labels are not", () => {
  expect(splitEntries("360470001001000 360470001001001,", [])).toEqual([
    "360470001001000",
    "360470001001001",
  ]);
  expect(splitEntries("Kings, New York", [])).toEqual(["Kings", "New York"]);
  expect(splitEntries("Yes, I voted ", ["Yes, I voted"])).toEqual(["Yes, I voted"]);
});
