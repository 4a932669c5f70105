import { expect, test } from "vitest";
import { join, keyColumns, projectionsFor, tileGrid, type Shape } from "./areas";

const shape = (properties: Shape["properties"], x = 0, y = 0): Shape => ({
  type: "Feature",
  properties,
  geometry: {
    type: "Polygon",
    coordinates: [
      [
        [x, y],
        [x + 1, y],
        [x, y + 1],
        [x, y],
      ],
    ],
  },
});
const coded = (...codes: (string | null)[]) => codes.map((code) => shape({ code }));

test("codes match whatever their case, punctuation and leading zeros", () => {
  const shapes = coded("al1", "AL 010", "AK-1", null);
  expect(join(shapes, "code", ["AL-01", "AL-10"])).toEqual([
    "AL-01",
    "AL-10",
    undefined,
    undefined,
  ]);
});

test("a code that could mean two areas matches neither", () => {
  expect(join(coded("1-1", "01.1"), "code", ["1-1", "1-01"])).toEqual(["1-1", undefined]);
  expect(join(coded("11-1"), "code", ["1-11"])).toEqual([undefined]);
});

test("the key is the column that names most areas, and not the row number", () => {
  const shapes = [
    shape({ OBJECTID: "1", seats: "1", name: "North", district: "02" }),
    shape({ OBJECTID: "2", seats: "1", name: "South", district: "01" }),
  ];
  expect(keyColumns(shapes, ["1", "2"])).toEqual(["district", "OBJECTID", "seats"]);
  expect(keyColumns(shapes, ["TX-1"])).toEqual([]);
});

test("the projection follows the coordinates", () => {
  expect(projectionsFor([shape({}, 5e5, 4e6)])).toEqual(["identity"]);
  expect(projectionsFor([shape({}, -80, 27)])[0]).toBe("mercator");
  expect(projectionsFor([shape({}, -80, 27), shape({}, -150, 62)])[0]).toBe("albers-usa");
});

test.each([3, 12, 40])("every area has a tile of its own in %i columns", (columns) => {
  const parents = new Map(
    [53, 1, 7, 2, 36].map((size, state) => [
      `S${state}`,
      Array.from({ length: size }, (_, district) => `S${state}-${district}`),
    ]),
  );
  const { tiles, height } = tileGrid(parents, columns);
  expect(tiles.map(({ area }) => area)).toEqual([...parents.values()].flat());
  for (const tile of tiles) {
    const touched = tiles.filter(
      ({ x, y }) => Math.abs(x - tile.x) < 0.99 && Math.abs(y - tile.y) < 0.99,
    );
    expect(touched).toEqual([tile]);
    expect(tile.x + 1).toBeLessThanOrEqual(columns);
    expect(tile.y + 0.99).toBeLessThan(height);
  }
});
