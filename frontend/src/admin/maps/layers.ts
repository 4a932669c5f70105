/** The dashboard's layers. Blocks take their color from feature state, so no tile is reloaded. */
import type { ExpressionSpecification, Map as MapLibre } from "maplibre-gl";
import { FIRST_STREET_LAYER } from "../../map/basemap";
import { firstLabelLayer } from "../../map/map";
import { tileSource, type Geography } from "../../map/tiles";

export const BLOCKS = { source: "blocks", sourceLayer: "blocks" };
export const BLOCK_FILL = "block-fill";
export const SHAPES = "shapes";
export const NO_SHAPES = { type: "FeatureCollection" as const, features: [] };

const INK = "#17212e";
const CLEAR = "rgba(0,0,0,0)";

export function addLayers(map: MapLibre, geography: Geography, byIndex: boolean): void {
  const tiles = tileSource(geography, "blocks");
  map.addSource(BLOCKS.source, byIndex ? tiles : { ...tiles, promoteId: "geoid" });
  map.addSource(SHAPES, { type: "geojson", data: NO_SHAPES });
  const blocks = { source: BLOCKS.source, "source-layer": BLOCKS.sourceLayer };
  const labels = firstLabelLayer(map);
  const color: ExpressionSpecification = ["coalesce", ["get", "color"], INK];

  map.addLayer(
    {
      id: BLOCK_FILL,
      type: "fill",
      ...blocks,
      paint: {
        "fill-color": ["coalesce", ["feature-state", "color"], "rgba(255,255,255,0.35)"],
        "fill-outline-color": "rgba(23,33,46,0.12)",
      },
    },
    FIRST_STREET_LAYER,
  );
  map.addLayer(
    {
      id: "shape-fill",
      type: "fill",
      source: SHAPES,
      filter: ["==", ["geometry-type"], "Polygon"],
      paint: { "fill-color": ["coalesce", ["get", "fill"], CLEAR] },
    },
    FIRST_STREET_LAYER,
  );
  map.addLayer(
    {
      id: "shape-line",
      type: "line",
      source: SHAPES,
      layout: { "line-join": "round", "line-cap": "round" },
      paint: { "line-color": color, "line-width": ["coalesce", ["get", "width"], 2] },
    },
    labels,
  );
  map.addLayer(
    {
      id: "block-outline",
      type: "line",
      ...blocks,
      paint: {
        "line-color": INK,
        "line-width": 2.5,
        "line-opacity": ["case", ["boolean", ["feature-state", "outlined"], false], 1, 0],
      },
    },
    labels,
  );
  map.addLayer({
    id: "shape-point",
    type: "circle",
    source: SHAPES,
    filter: ["==", ["geometry-type"], "Point"],
    paint: {
      "circle-color": color,
      "circle-radius": 5,
      "circle-stroke-color": "#fff",
      "circle-stroke-width": 1.5,
    },
  });
}
