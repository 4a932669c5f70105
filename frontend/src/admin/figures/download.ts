/** A figure as a file that stands alone: its title, warnings, legend and caption go with it. */
import type { Key } from "./colors";
import { legend } from "./legend";
import { drawing, element, INK, MUTED, sizeOf, wrap } from "./svg";

export type Format = "svg" | "png";

/** Pixels to each of the figure's units: over 300 dpi across a printed page. */
export const PRINT_SCALE = 3;
const MARGIN = 20;
const LEAST_WIDTH = 480;
const LONGEST_CANVAS = 16_000;

export interface Sheet {
  title: string;
  warnings: string[];
  body: Element;
  keys: Key[];
  captions: string[];
}

export function compose({ title, warnings, body, keys, captions }: Sheet): SVGElement {
  const width = Math.max(sizeOf(body).width, LEAST_WIDTH);
  const parts: Node[] = [element("title", {}, title)];
  let y = MARGIN;
  function write(text: string, size: number, fill: string, weight = "normal") {
    for (const line of wrap(text, width, size)) {
      y += size * 1.35;
      const style = { "font-size": size, "font-weight": weight, fill };
      parts.push(element("text", { x: MARGIN, y: y - size * 0.35, ...style }, line));
    }
    y += 4;
  }
  function place(part: Element) {
    parts.push(element("g", { transform: `translate(${MARGIN},${y + 4})` }, part));
    y += sizeOf(part).height + 10;
  }
  write(title, 16, INK, "bold");
  for (const warning of warnings) write(warning, 13, "#a8231c", "bold");
  place(body);
  if (keys.length) place(legend(keys, width));
  for (const caption of captions) write(caption, 11, MUTED);
  const paper = element("rect", { width: "100%", height: "100%", fill: "#fff" });
  return drawing(width + 2 * MARGIN, Math.ceil(y + MARGIN), paper, ...parts);
}

export async function encode(figure: SVGElement, format: Format): Promise<Blob> {
  const svg = new Blob([new XMLSerializer().serializeToString(figure)], { type: "image/svg+xml" });
  if (format === "svg") return svg;
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { width, height } = sizeOf(figure);
  const scale = Math.min(PRINT_SCALE, LONGEST_CANVAS / height);
  const canvas = new OffscreenCanvas(width * scale, height * scale);
  canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
