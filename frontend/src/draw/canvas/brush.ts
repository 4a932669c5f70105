/** Turns strokes on the screen into painted and erased blocks. */
import { MercatorCoordinate, type Map as MapLibre } from "maplibre-gl";
import { PAINT_ZOOM } from "../../map/tiles";
import type { Blocks } from "./blocks";
import type { Drawing } from "./drawing";
import { boxAround, type Point, type Sweep } from "./geometry";
import type { StrokeTarget } from "./pointer";

export type Tool = "paint" | "erase" | "pan";

const WORLD_PIXELS_AT_ZOOM_0 = 512;

export class Brush implements StrokeTarget {
  /** Null outside the painting step. */
  tool: Tool | null = null;
  /** In pixels. */
  radius = 0;

  private last?: Point;
  private missed: Sweep[] = [];
  private catchingUp = Promise.resolve();

  constructor(
    private readonly map: MapLibre,
    private readonly blocks: Blocks,
    private readonly drawing: Drawing,
    private readonly onEdit: () => void,
  ) {}

  get active(): boolean {
    return (this.tool === "paint" || this.tool === "erase") && this.map.getZoom() >= PAINT_ZOOM;
  }

  extend({ x, y }: Point): void {
    if (!this.active) return;
    const zoom = this.map.getZoom();
    const to = MercatorCoordinate.fromLngLat(this.map.unproject([x, y]));
    const radius = this.radius / (WORLD_PIXELS_AT_ZOOM_0 * 2 ** zoom);
    const sweep = { from: this.last ?? to, to, radius };
    this.last = to;
    const { blocks, complete } = this.blocks.under(sweep, zoom);
    this.drawing.set(blocks, this.tool === "paint");
    if (!complete) this.missed.push(sweep);
  }

  finish(): void {
    const { missed } = this;
    this.last = undefined;
    this.missed = [];
    if (this.drawing.commit()) this.onEdit();
    if (missed.length === 0) return;
    const [zoom, painted] = [this.map.getZoom(), this.tool === "paint"];
    this.catchingUp = this.catchingUp.then(() => this.catchUp(missed, zoom, painted));
  }

  cancel(): void {
    this.last = undefined;
    this.missed = [];
    this.drawing.cancel();
  }

  /** On a slow connection a stroke can outrun the tiles. It is completed when they come. */
  private async catchUp(sweeps: Sweep[], zoom: number, painted: boolean): Promise<void> {
    const boxes = sweeps.map(({ from, to, radius }) => boxAround([from, to], radius));
    await Promise.allSettled(boxes.map((box) => this.blocks.load(box, zoom)));
    // Not once the respondent has undone something or left the step.
    if (this.tool === null || this.drawing.canRedo) return;
    for (const sweep of sweeps) this.drawing.set(this.blocks.under(sweep, zoom).blocks, painted);
    if (!this.last && this.drawing.commit()) this.onEdit();
  }
}
