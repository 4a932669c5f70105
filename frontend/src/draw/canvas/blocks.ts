/**
 * Block shapes and their graph, loaded for the area in view.
 *
 * The shapes come from the very tiles that the map shows, so they cost no second download.
 * Coordinates are Web Mercator's, from 0 to 1.
 */
import { VectorTile } from "@mapbox/vector-tile";
import { PbfReader } from "pbf";
import { DETAIL_ZOOM, PAINT_ZOOM, tileTemplate, type Geography } from "../../map/tiles";
import { boxAround, overlap, touches, type Box, type Point, type Sweep } from "./geometry";

interface Shape {
  block: number;
  box: Box;
  rings: Point[][];
}

interface Tile {
  z: number;
  x: number;
  y: number;
  box: Box;
}

const KEPT_TILES = 96;

const keyOf = ({ z, x, y }: Tile) => `${z}/${x}/${y}`;

function tilesIn(box: Box, zoom: number): Tile[] {
  const z = Math.max(PAINT_ZOOM, Math.min(DETAIL_ZOOM, Math.floor(zoom)));
  const side = 2 ** -z;
  const tiles = [];
  for (let x = Math.floor(box.left / side); x * side <= box.right; x++) {
    for (let y = Math.floor(box.top / side); y * side <= box.bottom; y++) {
      const [left, top] = [x * side, y * side];
      tiles.push({ z, x, y, box: { left, top, right: left + side, bottom: top + side } });
    }
  }
  return tiles;
}

function decode(tile: Tile, bytes: ArrayBuffer): Shape[] {
  const layer = new VectorTile(new PbfReader(bytes)).layers.blocks;
  const shapes = [];
  for (let index = 0; layer && index < layer.length; index++) {
    const feature = layer.feature(index);
    if (feature.properties.paintable === false) continue;
    const unit = 2 ** -tile.z / feature.extent;
    const rings = feature
      .loadGeometry()
      .map((ring) =>
        ring.map(({ x, y }) => ({ x: tile.box.left + x * unit, y: tile.box.top + y * unit })),
      );
    shapes.push({ block: feature.id ?? 0, box: boxAround(rings.flat()), rings });
  }
  return shapes;
}

export class Blocks {
  readonly neighbors = new Map<number, number[]>();
  private readonly loaded = new Map<string, Tile & { shapes: Shape[] }>();
  private readonly requests = new Map<string, Promise<void>>();

  constructor(private readonly geography: Geography) {}

  /** Rejects if any tile could not be fetched. A later call tries that tile again. */
  async load(box: Box, zoom: number): Promise<void> {
    await Promise.all(
      tilesIn(box, zoom).map((tile) => {
        const request = this.requests.get(keyOf(tile)) ?? this.fetchTile(tile);
        this.requests.set(keyOf(tile), request);
        return request;
      }),
    );
  }

  /** The paintable blocks that a sweep touches, and whether every tile it crosses was at hand. */
  under(sweep: Sweep, zoom: number): { blocks: number[]; complete: boolean } {
    const box = boxAround([sweep.from, sweep.to], sweep.radius);
    const wanted = tilesIn(box, zoom).map((tile) => this.loaded.get(keyOf(tile)));
    const complete = wanted.every(Boolean);
    const blocks = [];
    // Like the map itself, make do with another zoom's tiles until the right ones come.
    for (const tile of complete ? wanted : this.loaded.values()) {
      if (!tile || !overlap(tile.box, box)) continue;
      for (const shape of tile.shapes) {
        if (overlap(shape.box, box) && touches(sweep, shape.rings)) blocks.push(shape.block);
      }
    }
    return { blocks, complete };
  }

  /** The box around those of the blocks that are loaded. */
  extent(blocks: ReadonlySet<number>): Box | null {
    const corners = [...this.loaded.values()]
      .flatMap(({ shapes }) => shapes.filter(({ block }) => blocks.has(block)))
      .flatMap(({ box }) => [
        { x: box.left, y: box.top },
        { x: box.right, y: box.bottom },
      ]);
    return corners.length ? boxAround(corners) : null;
  }

  private async fetchTile(tile: Tile): Promise<void> {
    const key = keyOf(tile);
    const get = async (kind: "blocks" | "graph") => {
      const response = await fetch(tileTemplate(this.geography, kind).replace("{z}/{x}/{y}", key));
      if (!response.ok) throw new Error(`Tile ${key} has status ${response.status}`);
      return response;
    };
    try {
      const [bytes, graph] = await Promise.all([
        get("blocks").then((response) => response.arrayBuffer()),
        get("graph").then(
          (response) => response.json() as Promise<{ blocks: number[]; neighbors: number[][] }>,
        ),
      ]);
      graph.blocks.forEach((block, index) => this.neighbors.set(block, graph.neighbors[index]!));
      this.loaded.set(key, { ...tile, shapes: decode(tile, bytes) });
    } catch (error) {
      this.requests.delete(key);
      throw error;
    }
    if (this.loaded.size > KEPT_TILES) {
      const [oldest] = this.loaded.keys();
      this.loaded.delete(oldest!);
      this.requests.delete(oldest!);
    }
  }
}
