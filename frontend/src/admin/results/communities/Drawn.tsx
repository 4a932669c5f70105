/** What people drew: where, up to which borders, and in which clusters. */
import { useMemo } from "react";
import { blockColors, BLUE, ORANGE, SHARE_BREAKS, steps } from "../../figures/colors";
import type { FigureProps } from "../../figures/Figure";
import { MapFigure } from "../../figures/MapFigure";
import { quantileBreaks } from "../../figures/statistics";
import { OutputTable } from "../../outputs/OutputTable";
import { Stats } from "../../ui/Card";
import { count, number, percent, text } from "../../ui/format";
import { Failure, Loaded } from "../../ui/states";
import { shareCells } from "../cells";
import { useChoice } from "../controls";
import { isShare, MEASURES } from "../measures";
import { LeftOut } from "../neighborhoods/LeftOut";
import { painted, useColumns, useOutline, useShapes, type ViewProps } from "../queries";

const MAPS = { heat: "Heat map", edges: "Edges", clusters: "Clusters" };

export default function Drawn({ job }: ViewProps) {
  const [shown, menu] = useChoice("map", "Map", Object.entries(MAPS));
  const { drawings, clusters, unclustered } = job.summary;
  const View = { heat: Heat, edges: Edges, clusters: Clusters }[shown as keyof typeof MAPS];
  return (
    <>
      <Stats
        items={{
          Drawings: text(drawings),
          Clusters: text(clusters),
          "Drawings in no cluster": text(unclustered),
        }}
      />
      <LeftOut job={job} />
      <div className="controls">{menu}</div>
      <View job={job} />
      <OutputTable
        job={job}
        name="clusters"
        title="Clusters of drawings"
        columns={{ cluster: "Cluster", drawings: "Drawings", ...MEASURES }}
        cells={shareCells(Object.keys(MEASURES).filter(isShare), 0)}
      />
    </>
  );
}

const drawnFigure = ({ job }: ViewProps, title: string, note: string): FigureProps => ({
  job,
  title,
  note: `${note} Whatever rests on fewer than ${text(job.summary.fewest)} people is left out.`,
  source: "drawn",
});

function Heat({ job }: ViewProps) {
  const { data, error } = useColumns<{ geoid: string[]; drawings: number[] }>(job, "heat", [
    "geoid",
    "drawings",
  ]);
  const shading = useMemo(() => {
    if (!data?.geoid.length) return;
    const scale = steps(
      "Drawings that hold the block",
      quantileBreaks(data.drawings),
      "ylgnbu",
      number,
    );
    return { scale, colors: blockColors(data.geoid, data.drawings, scale) };
  }, [data]);
  return (
    <MapFigure
      {...drawnFigure(
        { job },
        "Where people drew",
        "Each block, by the number of drawings that hold it.",
      )}
      table="heat"
      keys={shading ? [shading.scale] : []}
      map={{
        colors: shading?.colors,
        describe(geoid) {
          const drawings = data?.drawings[data.geoid.indexOf(String(geoid))];
          return drawings === undefined ? undefined : count(drawings, "drawing");
        },
      }}
      footer={<Failure error={error} />}
    />
  );
}

const STOPS = steps("Drawings at a border that stop there", [0.1, 0.2, 0.35, 0.5, 0.75], "rdpu");

function Edges({ job }: ViewProps) {
  const { data, error } = useShapes<{ band: number }>(job, "edges", {
    band: "share",
    breaks: STOPS.breaks,
  });
  const shapes = useMemo(
    () =>
      painted(
        (data?.features ?? []).map(({ geometry, properties: { band } }) => [
          geometry,
          { color: STOPS.colors[band]!, width: 0.6 + 0.45 * band },
        ]),
      ),
    [data],
  );
  return (
    <MapFigure
      {...drawnFigure(
        { job },
        "Where neighborhoods end",
        "Each border between blocks, by the share of the drawings that reach it and go no further.",
      )}
      table="edges"
      keys={[STOPS]}
      map={{ shapes }}
      footer={<Failure error={error} />}
    />
  );
}

function Clusters({ job }: ViewProps) {
  const clusters = useShapes<Cluster>(job, "clusters");
  return (
    <Loaded query={clusters}>
      {({ features }) => <ClusterMap job={job} features={features} />}
    </Loaded>
  );
}

interface Cluster {
  cluster: number;
  drawings: number;
}

const MEMBERS = steps("The cluster’s drawings that hold the block", SHARE_BREAKS, "blues");

function ClusterMap({
  job,
  features,
}: ViewProps & { features: GeoJSON.Feature<GeoJSON.Geometry, Cluster>[] }) {
  const [cluster, menu] = useChoice("cluster", "Cluster", [
    ["all", "All"],
    ...features.map(
      ({ properties: one }) =>
        [String(one.cluster), `${one.cluster} (${count(one.drawings, "drawing")})`] as const,
    ),
  ]);
  const all = cluster === "all";
  const { data, error } = useColumns<{ geoid: string[]; share: number[] }>(
    job,
    "cluster_blocks",
    ["geoid", "share"],
    { cluster },
  );
  const reach = useOutline(job, data?.geoid).data;
  const colors = useMemo(() => data && blockColors(data.geoid, data.share, MEMBERS), [data]);
  const shapes = useMemo(
    () =>
      painted(
        features
          .filter(({ properties }) => all || String(properties.cluster) === cluster)
          .map(({ geometry }) => [
            geometry,
            all ? { color: BLUE, fill: "rgba(0,114,178,0.18)" } : { color: ORANGE, width: 3 },
          ]),
      ),
    [features, cluster, all],
  );
  return (
    <MapFigure
      {...drawnFigure(
        { job },
        all ? "Clusters of similar drawings" : `Cluster ${cluster}`,
        "An outline holds the blocks in at least half of a cluster’s drawings.",
      )}
      table="cluster_blocks"
      where={all ? {} : { cluster }}
      controls={menu}
      keys={[
        ...(all ? [] : [MEMBERS]),
        { label: "A cluster’s shape", color: all ? BLUE : ORANGE, shape: "line" },
      ]}
      map={{
        colors,
        shapes,
        focus: reach?.bounds,
        describe(geoid) {
          const share = data?.share[data.geoid.indexOf(String(geoid))];
          return share === undefined ? undefined : percent(share);
        },
      }}
      footer={<Failure error={error} />}
    />
  );
}
