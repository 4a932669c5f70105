import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { FeatureCollection } from "geojson";
import { useMemo } from "react";
import { Link, useNavigate } from "react-router";
import { api, body } from "../../api/client";
import { BlockMap, Swatches } from "../maps/BlockMap";
import { Card } from "../ui/Card";
import { count } from "../ui/format";
import { Empty, Failure } from "../ui/states";
import { studyPath, type Study } from "./queries";

const CLASSES = [
  [1, "1 drawing", "#9dc1e8"],
  [2, "2 to 4", "#4f8bd0"],
  [5, "5 or more", "#16468a"],
] as const;
const NEWEST = "#e8590c";
const NEWEST_SHOWN = 10;
const LEGEND = {
  ...Object.fromEntries(CLASSES.map(([, label, color]) => [label, color])),
  "The newest": NEWEST,
};

/** Where drawings come from. The study's counts are polled, and a change fetches the map anew. */
export function Arrivals({ study }: { study: Study }) {
  const navigate = useNavigate();
  const { submitted } = study.respondents;
  const { data, error, refetch } = useQuery({
    queryKey: ["studies", study.name, "homes", submitted],
    queryFn: () => body(api.GET("/api/v1/studies/{name}/homes", studyPath(study.name))),
    placeholderData: keepPreviousData,
  });
  const { drawings, colors, newest } = useMemo(() => {
    const homes = (data?.blocks ?? []).map((block, row) => ({
      block,
      drawings: data!.drawings[row]!,
      latest: data!.latest[row]!,
      coordinates: [data!.lon[row]!, data!.lat[row]!],
    }));
    const newest: FeatureCollection = {
      type: "FeatureCollection",
      features: homes
        .toSorted((one, other) => other.latest - one.latest)
        .slice(0, NEWEST_SHOWN)
        .map(({ coordinates }) => ({
          type: "Feature",
          geometry: { type: "Point", coordinates },
          properties: { color: NEWEST },
        })),
    };
    return {
      newest,
      drawings: new Map(homes.map((home) => [home.block, home.drawings])),
      colors: new Map(
        homes.map((home) => [
          home.block,
          CLASSES.findLast(([least]) => home.drawings >= least)![2],
        ]),
      ),
    };
  }, [data]);

  return (
    <Card
      title="Drawings as they arrive"
      note={
        submitted
          ? "Respondents' home blocks. Choose one to see its drawings. Keep this map private."
          : undefined
      }
    >
      <Failure error={error} retry={refetch} />
      {submitted ? (
        <BlockMap
          geography={study.geography}
          label="Map of respondents' home blocks"
          byIndex
          colors={colors}
          shapes={newest}
          describe={(block) => count(drawings.get(Number(block)) ?? 0, "drawing")}
          onPick={({ key }) =>
            drawings.has(Number(key)) && void navigate(`respondents?home=${key}`)
          }
          legend={<Swatches items={LEGEND} />}
        />
      ) : (
        <Empty title="No drawings yet">
          <p>
            <Link to="preview">Try the drawing tool</Link>, then{" "}
            <Link to="launch">put it in your survey</Link>. This map fills in as people answer.
          </p>
        </Empty>
      )}
    </Card>
  );
}
