/** The second step: the toolbar, and the checks that follow each stroke. */
import type { Map as MapLibre } from "maplibre-gl";
import { PAINT_ZOOM } from "../map/tiles";
import type { Blocks } from "./canvas/blocks";
import { Brush, type Tool } from "./canvas/brush";
import { strayBlocks } from "./canvas/contiguity";
import type { Drawing } from "./canvas/drawing";
import { markBlock } from "./canvas/layers";
import { ask, element, enable, onClick } from "./page/dom";
import { hideNotice, showNotice } from "./page/screen";
import { label, say } from "./page/wording";

const TOOLS: Tool[] = ["paint", "erase", "pan"];
const SIZES = [
  { name: "size_medium", radius: 10 },
  { name: "size_large", radius: 28 },
  { name: "size_small", radius: 2 },
] as const;

interface Outcomes {
  edit(): void;
  done(): void;
}

export class Painting {
  readonly brush: Brush;
  private strays: number[] = [];
  /** What the server found cut off, for when the browser lacks the graph to tell. */
  private refused: number[] = [];

  constructor(
    private readonly map: MapLibre,
    private readonly blocks: Blocks,
    private readonly drawing: Drawing,
    private readonly maxBlocks: number,
    private readonly outcomes: Outcomes,
  ) {
    this.brush = new Brush(map, blocks, drawing, () => this.edited());
    for (const tool of TOOLS) onClick(tool, () => this.use(tool));
    let size = 0;
    this.resize(size);
    onClick("size", () => this.resize(++size));
    onClick("undo", () => drawing.undo() && this.edited());
    onClick("redo", () => drawing.redo() && this.edited());
    onClick("clear", () => this.erase(drawing.blocks));
    onClick("done", () => void this.finish());
    map.on("zoomend", () => this.check());

    addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      if (!this.brush.tool || !(event.ctrlKey || event.metaKey) || !"yz".includes(key)) return;
      event.preventDefault();
      element(key === "y" || event.shiftKey ? "redo" : "undo").click();
    });
  }

  set active(active: boolean) {
    this.use(active ? "paint" : null);
    if (!active) this.markStrays([]);
    this.check();
  }

  showRefused(strays: number[]): void {
    this.refused = strays;
    this.check();
  }

  /** Brings the count, the buttons and the stray blocks up to date. */
  check(): void {
    const { drawing, map } = this;
    if (!this.brush.tool || drawing.home === null) return;
    const { blocks } = drawing;
    this.markStrays(strayBlocks(drawing.home, blocks, this.blocks.neighbors) ?? this.refused);
    say(element("count"), blocks.size === 1 ? "count_one" : "count", blocks.size);
    enable("undo", drawing.canUndo);
    enable("redo", drawing.canRedo);
    enable("clear", blocks.size > 1);
    map.getContainer().classList.toggle("brushing", this.brush.active);

    if (this.strays.length > 0) {
      showNotice("strays", { label: "strays_remove", run: () => this.removeStrays() });
    } else if (blocks.size > this.maxBlocks) {
      showNotice("too_many", undefined, this.maxBlocks);
    } else if (map.getZoom() < PAINT_ZOOM) {
      showNotice("zoom_to_paint", { label: "zoom_in", run: () => map.zoomTo(PAINT_ZOOM + 1) });
    } else {
      hideNotice();
    }
  }

  private use(tool: Tool | null): void {
    this.brush.tool = tool;
    for (const each of TOOLS) element(each).setAttribute("aria-pressed", String(each === tool));
    this.map.getContainer().classList.toggle("brushing", this.brush.active);
  }

  private resize(turn: number): void {
    const { name, radius } = SIZES[turn % SIZES.length]!;
    this.brush.radius = radius;
    element("size").dataset.size = name;
    label(element("size"), name);
    document.body.style.setProperty("--brush", `${2 * radius}px`);
  }

  private edited(): void {
    this.refused = [];
    this.check();
    this.outcomes.edit();
  }

  private erase(blocks: Iterable<number>): void {
    this.drawing.set(blocks, false);
    if (this.drawing.commit()) this.edited();
  }

  private removeStrays(): void {
    this.erase(this.strays);
    element("done").focus({ preventScroll: true });
  }

  private markStrays(strays: number[]): void {
    const [before, after] = [new Set(this.strays), new Set(strays)];
    for (const block of [...before, ...after]) {
      const stray = after.has(block);
      if (stray !== before.has(block)) markBlock(this.map, block, { stray });
    }
    this.strays = strays;
  }

  private async finish(): Promise<void> {
    const { size } = this.drawing.blocks;
    if (this.strays.length > 0 || size > this.maxBlocks) {
      element("notice").animate({ scale: [1, 1.04, 1] }, 300);
      element("notice-action").focus({ preventScroll: true });
    } else if (size > 1 || (await ask("one-block")) === "yes") {
      this.outcomes.done();
    }
  }
}
