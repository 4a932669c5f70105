/** A figure's legend, drawn as SVG so that the page and the download show the same. */
import type { Key, Steps, Swatch } from "./colors";
import { shelve } from "./shelves";
import { drawing, element, INK, textWidth } from "./svg";

const text = (content: string, x: number, y: number, anchor = "start") =>
  element("text", { x, y, fill: INK, "text-anchor": anchor }, content);

function ramp({ title, breaks, colors, format }: Steps, room: number) {
  const step = Math.min(44, Math.floor(room / colors.length));
  const parts = [
    text(title, 0, 11),
    ...colors.map((fill, index) =>
      element("rect", { x: index * step, y: 17, width: step, height: 10, fill }),
    ),
    element("rect", {
      y: 17,
      width: step * colors.length,
      height: 10,
      fill: "none",
      stroke: "#ccc",
    }),
    ...breaks.map((value, index) => text(format(value), (index + 1) * step, 41, "middle")),
  ];
  return { width: Math.max(step * colors.length, textWidth(title)), height: 48, parts };
}

function swatch({ label, color, shape }: Swatch) {
  const line = { x2: 16, y1: 8, y2: 8, stroke: color, "stroke-width": 2.5 };
  const marks = {
    square: () => element("rect", { x: 2, y: 2, width: 13, height: 13, fill: color }),
    dot: () => element("circle", { cx: 9, cy: 8, r: 5, fill: color }),
    line: () => element("line", line),
    dashes: () => element("line", { ...line, "stroke-dasharray": "4 2" }),
  };
  const parts = [marks[shape ?? "square"](), text(label, 21, 12)];
  return { width: 21 + textWidth(label), height: 20, parts };
}

export function legend(keys: Key[], width: number): SVGElement {
  const sized = keys.map((key) => ("breaks" in key ? ramp(key, width) : swatch(key)));
  const placed = shelve(sized, width, 14);
  const heights: number[] = [];
  for (const { shelf, height } of placed) heights[shelf] = Math.max(heights[shelf] ?? 0, height);
  const top = (shelf: number) => heights.slice(0, shelf).reduce((a, b) => a + b, 0);
  const groups = placed.map(({ x, shelf, height, parts }) => {
    const y = top(shelf) + (heights[shelf]! - height) / 2;
    return element("g", { transform: `translate(${x},${y})` }, ...parts);
  });
  return drawing(width, top(heights.length), ...groups);
}

export const legendInWords = (keys: Key[]) =>
  keys
    .map((key) =>
      "breaks" in key
        ? `${key.title}, in classes split at ${key.breaks.map((at) => key.format(at)).join(", ")}`
        : key.label,
    )
    .join("; ");
