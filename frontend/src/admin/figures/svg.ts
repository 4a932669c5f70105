/** Small pieces for building SVG. Text is always set as text, never parsed. */

export const FONT = "Helvetica, Arial, sans-serif";
export const INK = "#17212e";
export const MUTED = "#525d6b";

type Attributes = Record<string, string | number>;

export function element(name: string, attributes: Attributes = {}, ...children: (Node | string)[]) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  node.append(...children);
  return node;
}

export const drawing = (width: number, height: number, ...children: Node[]) =>
  element(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT, "font-size": 12 },
    ...children,
  );

export const sizeOf = (svg: Element) => ({
  width: Number(svg.getAttribute("width")),
  height: Number(svg.getAttribute("height")),
});

/** A generous guess, since a downloaded figure is shown in fonts that we cannot measure. */
export const textWidth = (text: string, size = 12) => Math.ceil(text.length * size * 0.54);

/** Breaks at spaces, and inside a word only if it is longer than a line. */
export function wrap(text: string, width: number, size = 12): string[] {
  const most = Math.max(1, Math.floor(width / (size * 0.54)));
  const lines: string[] = [];
  for (const word of text.match(new RegExp(`\\S{1,${most}}`, "gu")) ?? []) {
    const last = lines.at(-1);
    if (last && last.length + 1 + word.length <= most) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}
