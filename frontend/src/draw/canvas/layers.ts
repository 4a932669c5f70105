/** How blocks look on the map. Painting sets a feature's state, so no tile is rebuilt. */
import type { ExpressionSpecification, Map as MapLibre } from "maplibre-gl";
import { FIRST_STREET_LAYER } from "../../map/basemap";
import { firstLabelLayer } from "../../map/map";
import { PAINT_ZOOM, tileSource, type Geography } from "../../map/tiles";
import type { Shading } from "../answer/api";

// Blue and orange stay apart under each kind of color blindness. Strays are also cross-hatched.
const PAINT = "#1769d6";
const PAINT_EDGE = "#0a3170";
const STRAY = "#f28500";
const STRAY_EDGE = "#7a3500";

const BLOCKS = {
  source: "blocks",
  "source-layer": "blocks",
  minzoom: PAINT_ZOOM,
  filter: ["!=", ["get", "paintable"], false] as ExpressionSpecification,
};

const byState = <T extends string | number>(stray: T, painted: T, otherwise: T) =>
  [
    "case",
    ["boolean", ["feature-state", "stray"], false],
    stray,
    ["boolean", ["feature-state", "painted"], false],
    painted,
    otherwise,
  ] as ExpressionSpecification;

function hatching(color: string, crossed: boolean): ImageData {
  const side = 16;
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const context = canvas.getContext("2d")!;
  for (const shift of [-side, 0, side]) {
    context.moveTo(shift - side, 2 * side);
    context.lineTo(shift + 2 * side, -side);
    if (!crossed) continue;
    context.moveTo(shift - side, -side);
    context.lineTo(shift + 2 * side, 2 * side);
  }
  // The white edge keeps the lines visible over dark shading.
  context.strokeStyle = "#ffffffb0";
  context.lineWidth = crossed ? 2.5 : 5;
  context.stroke();
  context.strokeStyle = color;
  context.lineWidth = crossed ? 1.5 : 3;
  context.stroke();
  return context.getImageData(0, 0, side, side);
}

function shadeOf({ legend, classes }: Shading): ExpressionSpecification {
  const colors = [...legend.map(({ color }) => color), "transparent"];
  const entries = Array.from(classes, (entry) =>
    entry === "." ? legend.length : parseInt(entry, 36),
  );
  const entry: ExpressionSpecification = ["at", ["to-number", ["id"]], ["literal", entries]];
  return ["to-color", ["at", entry, ["literal", colors]]];
}

/** Over shading, paint is hatching rather than a tint, so that the legend's colors stay true. */
export function addBlockLayers(map: MapLibre, geography: Geography, shading?: Shading): void {
  const labels = firstLabelLayer(map);
  const streets = map.getLayer(FIRST_STREET_LAYER) ? FIRST_STREET_LAYER : labels;
  map.addSource("blocks", tileSource(geography, "blocks"));

  function addHatching(id: string, image: ImageData, opacity: ExpressionSpecification): void {
    map.addImage(id, image, { pixelRatio: 2 });
    const paint = { "fill-pattern": id, "fill-opacity": opacity };
    map.addLayer({ id, type: "fill", ...BLOCKS, paint }, labels);
  }

  if (shading) {
    const color = shadeOf(shading);
    map.addLayer(
      { id: "shading", type: "fill", ...BLOCKS, paint: { "fill-color": color } },
      streets,
    );
    addHatching("paint-hatching", hatching(PAINT_EDGE, false), byState(0, 0.85, 0));
  }
  map.addLayer(
    {
      id: "block-edges",
      type: "line",
      ...BLOCKS,
      paint: { "line-color": "#6b7480", "line-opacity": 0.35 },
    },
    streets,
  );
  map.addLayer(
    {
      id: "paint",
      type: "fill",
      ...BLOCKS,
      paint: {
        "fill-color": byState(STRAY, PAINT, PAINT),
        "fill-opacity": byState(0.6, shading ? 0 : 0.36, 0),
        "fill-antialias": false,
      },
    },
    labels,
  );
  addHatching("stray-hatching", hatching(STRAY_EDGE, true), byState(0.7, 0, 0));
  map.addLayer(
    {
      id: "paint-edges",
      type: "line",
      ...BLOCKS,
      paint: {
        "line-color": byState(STRAY_EDGE, PAINT_EDGE, PAINT_EDGE),
        "line-opacity": byState(1, 0.8, 0),
        "line-width": [
          "interpolate",
          ["linear"],
          ["zoom"],
          PAINT_ZOOM,
          byState(1, 0.6, 0),
          16,
          byState(2.2, 1.6, 0),
        ],
      },
    },
    labels,
  );
}

export function markBlock(
  map: MapLibre,
  block: number,
  state: { painted: boolean } | { stray: boolean },
): void {
  map.setFeatureState({ source: "blocks", sourceLayer: "blocks", id: block }, state);
}
