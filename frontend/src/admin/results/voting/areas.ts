/** Joins uploaded shapes to a result's areas, or lays the areas out as tiles. */
import type { Feature, MultiPolygon, Polygon, Position } from "geojson";
import { shelve } from "../../figures/shelves";
import { distinct } from "../../figures/statistics";

export type Shape = Feature<Polygon | MultiPolygon, Record<string, string | null>>;

/** Equal for codes that differ in case, punctuation or leading zeros: "AL-01" and "al1". */
export const codeKey = (code: string) =>
  (code.toLowerCase().match(/\p{L}+|\d+/gu) ?? [code])
    .map((part) => part.replace(/^0+(?=\d)/, ""))
    .join(" ");

/** The area that each shape stands for, by one of its columns. An exact code wins. */
export function join(shapes: Shape[], column: string, areas: string[]): (string | undefined)[] {
  const exact = new Set(areas);
  const loose = new Map<string, string | undefined>();
  for (const area of exact) loose.set(codeKey(area), loose.has(codeKey(area)) ? undefined : area);
  return shapes.map(({ properties }) => {
    const code = properties[column] ?? "";
    return exact.has(code) ? code : loose.get(codeKey(code));
  });
}

/** The columns that name any of the areas, the one that names most first. */
export function keyColumns(shapes: Shape[], areas: string[]): string[] {
  // Numbered areas match a file's row numbers just as well, and wrongly.
  const isRowNumber = (column: string) => Number(/^(object|f|o)?id$/i.test(column));
  return Object.keys(shapes[0]?.properties ?? {})
    .map((column) => ({
      column,
      found: distinct(join(shapes, column, areas)).filter(Boolean).length,
    }))
    .filter(({ found }) => found > 0)
    .sort((a, b) => b.found - a.found || isRowNumber(a.column) - isRowNumber(b.column))
    .map(({ column }) => column);
}

const polygonsOf = ({ geometry }: Shape) =>
  geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates;

/** Plot wants outer rings clockwise, the reverse of GeoJSON's rule. */
export const clockwise = (shape: Shape): Shape => ({
  ...shape,
  geometry: {
    type: "MultiPolygon",
    coordinates: polygonsOf(shape).map((rings) => rings.map((ring) => ring.toReversed())),
  },
});

export type Projection = "identity" | "mercator" | "albers-usa";

/** Those that suit the coordinates, the best first. */
export function projectionsFor(shapes: Shape[]): Projection[] {
  const corners = shapes.flatMap((shape) => polygonsOf(shape).flat(2));
  if (corners.some(([x, y]) => Math.abs(x!) > 360 || Math.abs(y!) > 85)) return ["identity"];
  const american = ([x, y]: Position) => (x! < -64 || x! > 170) && y! > 17 && y! < 72;
  const alaskan = ([x, y]: Position) => x! < -140 && y! > 55;
  return corners.every(american) && corners.some(alaskan)
    ? ["albers-usa", "mercator", "identity"]
    : ["mercator", "identity"];
}

const HEADING = 0.7;

/** Square tiles in a grid `columns` wide, in a block for each larger area. */
export function tileGrid(parents: Map<string, string[]>, columns: number) {
  const total = [...parents.values()].flat().length;
  const rows = Math.ceil(Math.sqrt(total / parents.size));
  const blocks = [...parents].map(([parent, areas]) => {
    const wanted = parents.size === 1 ? areas.length : Math.max(Math.ceil(areas.length / rows), 2);
    return { parent, areas, width: Math.min(wanted, columns) };
  });
  const placed = shelve(blocks, columns, 0.5);
  const tops = [0];
  for (const { shelf, areas, width } of placed) {
    const bottom = tops[shelf]! + HEADING + Math.ceil(areas.length / width);
    tops[shelf + 1] = Math.max(tops[shelf + 1] ?? 0, bottom);
  }
  return {
    height: tops.at(-1)!,
    headings: placed.map(({ parent, x, shelf, width }) => ({
      parent,
      x,
      width,
      y: tops[shelf]! + HEADING,
    })),
    tiles: placed.flatMap(({ parent, areas, width, x, shelf }) =>
      areas.map((area, index) => ({
        area,
        label: shortCode(area, parent),
        x: x + (index % width),
        y: tops[shelf]! + HEADING + Math.floor(index / width),
      })),
    ),
  };
}

/** Under the heading "AL", "AL-01" is "01". */
export const shortCode = (area: string, parent: string) =>
  (area.startsWith(parent) && area.slice(parent.length).replace(/^[\s_-]+/, "")) || area;
