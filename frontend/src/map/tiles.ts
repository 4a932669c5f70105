/** Where a geography's tiles are. The version in each address lets browsers keep them for good. */
import type { VectorSourceSpecification } from "maplibre-gl";

/** West, south, east, north. */
export type Bounds = [number, number, number, number];

export interface Geography {
  name: string;
  version: string | number;
  bounds: Bounds;
}

/** From this zoom on, tiles hold every block. */
export const PAINT_ZOOM = 12;
/** Tiles of this zoom are exact to about half a meter, so closer views reuse them. */
export const DETAIL_ZOOM = 14;

const PATHS = {
  blocks: "{z}/{x}/{y}.mvt",
  basemap: "basemap/{z}/{x}/{y}.mvt",
  graph: "graph/{z}/{x}/{y}.json",
};

export function tileTemplate(geography: Geography, kind: keyof typeof PATHS): string {
  const name = encodeURIComponent(geography.name);
  return `${location.origin}/tiles/${name}/${PATHS[kind]}?v=${geography.version}`;
}

/** In the `blocks` source, the layer is `blocks` and a feature's id is its block's index. */
export function tileSource(
  geography: Geography,
  kind: "blocks" | "basemap",
): VectorSourceSpecification {
  return {
    type: "vector",
    tiles: [tileTemplate(geography, kind)],
    bounds: geography.bounds,
    maxzoom: DETAIL_ZOOM,
  };
}
