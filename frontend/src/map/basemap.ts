/** A quiet street map drawn from a geography's own tiles, so no other host is contacted. */
import type {
  ExpressionSpecification,
  LayerSpecification,
  LineLayerSpecification,
  StyleSpecification,
} from "maplibre-gl";
import { tileSource, type Geography } from "./tiles";

const OUTSIDE = "#dde3e8";
const LAND = "#f3f0e9";
const WATER = "#b5d6ea";
// With no glyph server, MapLibre draws labels in the device's own fonts.
const FONTS = ["Roboto", "Helvetica Neue", "Segoe UI", "Arial"];

/** Shading added before this layer lies under the streets. */
export const FIRST_STREET_LAYER = "rails";

const byClass = <T extends string | number>(primary: T, secondary: T, local: T, path: T) =>
  [
    "match",
    ["get", "class"],
    "primary",
    primary,
    "secondary",
    secondary,
    "path",
    path,
    local,
  ] as ExpressionSpecification;

function roads(id: string, color: ExpressionSpecification, edge: number): LineLayerSpecification {
  return {
    id,
    type: "line",
    source: "basemap",
    "source-layer": "roads",
    layout: { "line-cap": "round", "line-join": "round", "line-sort-key": byClass(3, 2, 1, 0) },
    paint: {
      "line-color": color,
      "line-width": [
        "interpolate",
        ["exponential", 1.6],
        ["zoom"],
        9,
        byClass(1 + edge / 2, 0.4 + edge / 2, 0, 0),
        13,
        byClass(3.5 + edge, 2.5 + edge, 1 + edge, 0),
        18,
        byClass(30 + edge, 24 + edge, 18 + edge, 3 + edge),
      ],
    },
  };
}

function names(layer: string, color: string, alongLines: boolean): LayerSpecification {
  return {
    id: `${layer}-names`,
    type: "symbol",
    source: "basemap",
    "source-layer": layer,
    minzoom: alongLines ? 12 : 13.5,
    filter: ["has", "name"],
    layout: {
      "symbol-placement": alongLines ? "line" : "point",
      "symbol-spacing": 360,
      "text-field": ["get", "name"],
      "text-font": FONTS,
      "text-size": ["interpolate", ["linear"], ["zoom"], 13, 10.5, 17, 14],
      "text-max-width": 7,
      "text-padding": alongLines ? 3 : 24,
    },
    paint: { "text-color": color, "text-halo-color": "#ffffff", "text-halo-width": 1.4 },
  };
}

function area(layer: string, color: string): LayerSpecification {
  return {
    id: layer,
    type: "fill",
    source: "basemap",
    "source-layer": layer,
    filter: ["==", ["geometry-type"], "Polygon"],
    paint: { "fill-color": color },
  };
}

export function basemapStyle(geography: Geography): StyleSpecification {
  return {
    version: 8,
    sources: { basemap: tileSource(geography, "basemap") },
    layers: [
      { id: "outside", type: "background", paint: { "background-color": OUTSIDE } },
      area("land", LAND),
      {
        id: "boundary",
        type: "line",
        source: "basemap",
        "source-layer": "land",
        paint: { "line-color": "#a9b3bc", "line-width": 1 },
      },
      area("parks", "#cfe5c1"),
      area("water", WATER),
      {
        id: "streams",
        type: "line",
        source: "basemap",
        "source-layer": "water",
        filter: ["==", ["geometry-type"], "LineString"],
        paint: { "line-color": WATER, "line-width": 2 },
      },
      {
        id: FIRST_STREET_LAYER,
        type: "line",
        source: "basemap",
        "source-layer": "rails",
        paint: { "line-color": "#8f939a", "line-width": 1.5, "line-dasharray": [4, 2] },
      },
      roads("road-edges", byClass("#d9ad5c", "#d8c796", "#d6d1c6", LAND), 1.4),
      roads("roads", byClass("#fbd893", "#fff4d1", "#ffffff", "#ffffff"), 0),
      names("parks", "#3b6631", false),
      names("water", "#2b5f83", false),
      names("roads", "#3f444c", true),
    ],
  };
}
