/** Estimates on the user's shapes or, without any, on tiles. */
import * as Plot from "@observablehq/plot";
import { Chart } from "../../figures/Chart";
import { GRAY, type Key, type Steps } from "../../figures/colors";
import type { FigureProps } from "../../figures/Figure";
import { INK, textWidth } from "../../figures/svg";
import { count } from "../../ui/format";
import { tileGrid } from "./areas";
import { SMALL_GROUP, type Estimate } from "./labels";
import type { Joined } from "./useShapesFile";

interface AreaMapProps extends FigureProps {
  estimates: Estimate[];
  scale: Steps;
  /** The areas in each larger area. */
  parents: Map<string, string[]>;
  joined?: Joined;
}

interface Shading {
  fill: (area?: string) => string;
  title: (area?: string) => string;
}

const NO_ESTIMATE = "#fff";

export function AreaMap({ estimates, scale, parents, joined, note, ...figure }: AreaMapProps) {
  const known = estimates.filter(({ mean }) => mean !== null);
  const byArea = new Map<string | undefined, Estimate>(known.map((one) => [one.area, one]));
  const shading: Shading = {
    fill(area) {
      const one = byArea.get(area);
      if (!one) return NO_ESTIMATE;
      return one.small_group ? GRAY : scale.color(one.mean!);
    },
    title(area) {
      const one = byArea.get(area);
      if (!one) return "No estimate";
      return `${area}: ${scale.format(one.mean!)} (${scale.format(one.lower)} to ${scale.format(one.upper)})`;
    },
  };
  const keys: Key[] = [scale];
  if (known.some((one) => one.small_group)) keys.push({ label: SMALL_GROUP, color: GRAY });
  const ranked = known.filter((one) => !one.small_group).sort((a, b) => a.mean! - b.mean!);
  const shaped = new Set(joined?.areas);
  const missing = joined ? known.filter(({ area }) => !shaped.has(area)).length : 0;
  const remarks = [
    note,
    !joined && "Each tile is an area; tiles are not placed geographically.",
    joined?.areas.some((area) => !byArea.has(area)) && "White shapes have no estimate.",
    missing > 0 && `Not shown, for want of a shape: ${count(missing, "area")}.`,
  ];
  return (
    <Chart
      {...figure}
      note={remarks.filter(Boolean).join(" ")}
      keys={keys}
      summary={`Map of ${count(known.length, "area")}. Lowest, ${shading.title(ranked[0]?.area)}. Highest, ${shading.title(ranked.at(-1)?.area)}.`}
      plot={(width) => ({
        marginTop: 2,
        marginRight: 2,
        marginBottom: 2,
        marginLeft: 2,
        color: { type: "identity" },
        ...(joined ? onShapes(joined, shading, width) : onTiles(parents, shading, width)),
      })}
    />
  );
}

function onShapes(
  { shapes, areas, projection }: Joined,
  shading: Shading,
  width: number,
): Plot.PlotOptions {
  const domain = {
    type: "FeatureCollection" as const,
    features: shapes.filter((_, at) => areas[at]),
  };
  return {
    height: Math.round(Math.min(0.66 * width, 560)),
    projection: { type: projection === "identity" ? "reflect-y" : projection, domain, inset: 2 },
    marks: [
      Plot.geo(shapes, {
        fill: areas.map(shading.fill),
        title: areas.map(shading.title),
        stroke: INK,
        strokeOpacity: 0.45,
        strokeWidth: 0.5,
        tip: true,
      }),
    ],
  };
}

/** White on the dark ends of a scale. */
function inkOn(color: string): string {
  const green = color.startsWith("#") && color.length === 7 ? parseInt(color.slice(3, 5), 16) : 255;
  return green < 120 ? "#fff" : INK;
}

function onTiles(
  parents: Map<string, string[]>,
  shading: Shading,
  width: number,
): Plot.PlotOptions {
  const total = [...parents.values()].flat().length;
  const columns = Math.floor(width / Math.max(14, Math.min(52, width / Math.sqrt(3.5 * total))));
  const size = (width - 4) / columns;
  const { tiles, headings, height } = tileGrid(parents, columns);
  type Tile = (typeof tiles)[number];
  const fills = tiles.map(({ area }) => shading.fill(area));
  const center = { x: (tile: Tile) => tile.x + 0.5, y: (tile: Tile) => tile.y + 0.5 };
  return {
    height: Math.ceil(height * size) + 4,
    x: { axis: null, domain: [0, columns] },
    y: { axis: null, domain: [height, 0] },
    marks: [
      Plot.rect(tiles, {
        x1: "x",
        x2: (tile: Tile) => tile.x + 1,
        y1: "y",
        y2: (tile: Tile) => tile.y + 1,
        fill: fills,
        stroke: "#0002",
        inset: 1,
        r: 2,
        title: ({ area }: Tile) => shading.title(area),
        tip: true,
      }),
      Plot.text(tiles, {
        ...center,
        text: ({ label }: Tile) => (textWidth(label, 10) < size - 2 ? label : ""),
        fill: fills.map(inkOn),
        fontSize: 10,
      }),
      headings.map(({ parent, x, y, width }) =>
        Plot.text([[x, y]], {
          text: [parent],
          textAnchor: "start",
          dy: -6,
          fontSize: 11,
          fontWeight: 600,
          lineWidth: ((width + 0.4) * size) / 11,
          textOverflow: "ellipsis",
        }),
      ),
    ],
  };
}
