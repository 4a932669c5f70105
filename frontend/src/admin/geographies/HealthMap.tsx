import { useQuery } from "@tanstack/react-query";
import type { FeatureCollection } from "geojson";
import { useMemo } from "react";
import { api, body } from "../../api/client";
import { BlockMap, Swatches } from "../maps/BlockMap";
import { number } from "../ui/format";
import { Failure } from "../ui/states";

// A block that is several of these shows the last.
const FINDINGS = [
  ["empty", "Nobody lives here", "#cfd4da"],
  ["closed_water", "Water, not paintable", "#6fa8d0"],
  ["open_water", "Water, paintable", "#3fb5a0"],
  ["repaired", "Shape repaired", "#9a6fd0"],
  ["cut_off", "Cut off from the largest piece", "#f0a03c"],
] as const;
const LINK = "#c2255c";

export function HealthMap({ name }: { name: string }) {
  const { data, error, refetch } = useQuery({
    queryKey: ["geographies", name, "health map"],
    queryFn: () =>
      body(api.GET("/api/v1/geographies/{name}/health/map", { params: { path: { name } } })),
  });
  const colors = useMemo(
    () =>
      new Map(
        FINDINGS.flatMap(([finding, , color]) =>
          (data?.[finding] ?? []).map((block) => [block, color] as const),
        ),
      ),
    [data],
  );
  const links = useMemo(
    (): FeatureCollection => ({
      type: "FeatureCollection",
      features: (data?.links ?? []).map((coordinates) => ({
        type: "Feature",
        geometry: { type: "LineString", coordinates },
        properties: { color: LINK, width: 4 },
      })),
    }),
    [data],
  );
  const legend = [...FINDINGS, ["links", "Links", LINK] as const]
    .filter(([finding]) => data?.[finding].length)
    .map(
      ([finding, label, color]) => [`${label} (${number(data![finding].length)})`, color] as const,
    );
  return (
    <>
      <Failure error={error} retry={refetch} />
      <BlockMap
        geography={name}
        label="Map of water, empty and cut-off blocks"
        byIndex
        colors={colors}
        shapes={links}
        describe={(block) =>
          FINDINGS.find(([, , color]) => color === colors.get(Number(block)))?.[1]
        }
        legend={<Swatches items={Object.fromEntries(legend)} />}
      />
    </>
  );
}
