/** The key to an arm's shading. */
import type { Shading } from "../answer/api";
import { create, element } from "./dom";
import { say, type Key } from "./wording";

function write(target: HTMLElement, key: string | null, text: string): HTMLElement {
  if (key) say(target, key as Key);
  else target.textContent = text;
  return target;
}

export function showLegend({ title, title_key, legend }: Shading): void {
  write(element("legend-title"), title_key, title);
  const entries = legend.map(({ label, key, color }) => {
    const swatch = create("i");
    swatch.style.background = color;
    return create("li", {}, swatch, write(create("span"), key, label));
  });
  element("legend-entries").replaceChildren(...entries);
  element("legend").hidden = false;
}
