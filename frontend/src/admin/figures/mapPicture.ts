/** What a map now shows, for a download: as paths for SVG, or as pixels with street names. */
import type { Geometry, Position } from "geojson";
import type { Map as MapLibre, MapGeoJSONFeature } from "maplibre-gl";
import { PRINT_SCALE, type Format } from "./download";
import { drawing, element, INK } from "./svg";

interface Color {
  rgb: [red: number, green: number, blue: number, alpha: number];
}
type Style = Record<string, string | number>;

export async function mapPicture(map: MapLibre, format: Format): Promise<SVGElement> {
  if (!map.loaded() || map.isMoving()) await map.once("idle");
  const { clientWidth: width, clientHeight: height } = map.getContainer();
  const picture = drawing(width, height);
  if (format === "png") picture.append(element("image", { width, height, href: pixels(map) }));
  else picture.append(...paths(map));
  picture.append(scaleBar(map, height));
  return picture;
}

function pixels(map: MapLibre): string {
  const usual = map.getPixelRatio();
  map.setPixelRatio(PRINT_SCALE);
  const address = map.redraw().getCanvas().toDataURL();
  map.setPixelRatio(usual);
  return address;
}

/** One path for each look in each layer, so that a city's blocks make a file of modest size. */
function paths(map: MapLibre): SVGElement[] {
  return map.getLayersOrder().flatMap((id) => {
    if (map.getLayer(id)?.type === "background") {
      const fill = map.getPaintProperty(id, "background-color") as string;
      return [element("rect", { width: "100%", height: "100%", fill })];
    }
    const traces = new Map<string, string>();
    for (const feature of map.queryRenderedFeatures({ layers: [id] }).reverse()) {
      const style = JSON.stringify(styleOf(feature));
      if (style) traces.set(style, (traces.get(style) ?? "") + trace(map, feature.geometry));
    }
    return [...traces].map(([style, d]) => element("path", { d, ...(JSON.parse(style) as Style) }));
  });
}

/** MapLibre has already worked out each queried feature's paint. */
function styleOf({ layer }: MapGeoJSONFeature): Style | undefined {
  const paint = (layer.paint ?? {}) as Record<string, unknown>;
  const color = paint[`${layer.type}-color`] as Color | undefined;
  if (!color) return;
  const [red, green, blue, alpha] = color.rgb;
  const ink = `rgb(${[red, green, blue].map((part) => Math.round(255 * part)).join()})`;
  const opacity = alpha * Number(paint[`${layer.type}-opacity`] ?? 1);
  if (opacity === 0) return;
  if (layer.type === "fill") return { fill: ink, opacity };
  if (layer.type === "circle") return { fill: ink, stroke: "#fff", "stroke-width": 1.5 };
  const width = Number(paint["line-width"] ?? 1).toFixed(2);
  const round = { "stroke-linejoin": "round", "stroke-linecap": "round" };
  return { fill: "none", stroke: ink, "stroke-width": width, opacity, ...round };
}

function trace(map: MapLibre, geometry: Geometry): string {
  const at = (position: Position) => {
    const { x, y } = map.project(position as [number, number]);
    return `${x.toFixed(1)},${y.toFixed(1)}`;
  };
  const lines = (parts: Position[][]) => parts.map((part) => `M${part.map(at).join(" ")}`).join("");
  switch (geometry.type) {
    case "Point":
      return `M${at(geometry.coordinates)}m-5,0a5,5 0 1 0 10,0a5,5 0 1 0 -10,0`;
    case "LineString":
      return lines([geometry.coordinates]);
    case "MultiLineString":
    case "Polygon":
      return lines(geometry.coordinates);
    case "MultiPolygon":
      return lines(geometry.coordinates.flat());
    default:
      return "";
  }
}

function scaleBar(map: MapLibre, height: number): SVGElement {
  const y = height - 12;
  const across = map.unproject([0, height / 2]).distanceTo(map.unproject([100, height / 2]));
  const power = 10 ** Math.floor(Math.log10(across));
  const meters = power * ([5, 2].find((digit) => digit * power <= across) ?? 1);
  const length = (100 * meters) / across;
  const label = meters < 1000 ? `${meters} m` : `${meters / 1000} km`;
  return element(
    "g",
    {},
    element("rect", {
      x: 6,
      y: y - 20,
      width: length + 12,
      height: 26,
      fill: "#fff",
      opacity: 0.8,
    }),
    element("path", { d: `M12,${y - 4}v4h${length}v-4`, fill: "none", stroke: INK }),
    element("text", { x: 12 + length / 2, y: y - 6, "text-anchor": "middle", fill: INK }, label),
  );
}
