/** One home block's consensus map, at any level of agreement. */
import * as Plot from "@observablehq/plot";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, body, type Job, type Schemas } from "../../../api/client";
import { across, Chart, SHARE_AXIS, upward } from "../../figures/Chart";
import {
  blockColors,
  ORANGE,
  seriesColor,
  SHARE_BREAKS,
  steps,
  swatches,
} from "../../figures/colors";
import { MapFigure } from "../../figures/MapFigure";
import { INK } from "../../figures/svg";
import { useAddress } from "../../ui/address";
import { Card, Facts } from "../../ui/Card";
import { count, MISSING, number, percent } from "../../ui/format";
import { Failure } from "../../ui/states";
import { Finder, ShareSlider, useChoice } from "../controls";
import { formatOf, MEASURES } from "../measures";
import { hasOutput, painted, pointOf, useOutline } from "../queries";

type Consensus = Schemas["ConsensusMap"];

export interface HomeProps {
  job: Job;
  homes: string[];
  home: string;
  onHome: (geoid: string) => void;
}

const AGREEMENT = steps("Residents who include the block", SHARE_BREAKS, "blues");
const IN_VIEW = 0.05;
const EXPORTS = { geojson: "GeoJSON", shapefile: "Shapefile", csv: "Block list" };

function useConsensus(job: Job, geoid: string, threshold?: number) {
  const params = { path: { job_id: job.id, geoid }, query: { threshold } };
  return useQuery({
    queryKey: ["output", job.id, "consensus", geoid, threshold],
    queryFn: () => body(api.GET("/api/v1/jobs/{job_id}/consensus/{geoid}", { params })),
    enabled: geoid !== "",
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });
}

export function HomeConsensus({ job, homes, home, onHome }: HomeProps) {
  const [asked, setThreshold] = useAddress("threshold");
  const threshold =
    Number(asked) > 0 && Number(asked) <= 1 ? Number(asked) : (job.summary.threshold as number);
  const { data, error } = useConsensus(job, home, threshold);
  const outline = useOutline(job, data?.community);
  const reach = useOutline(
    job,
    data?.geoids.filter((_, at) => data.shares[at]! >= IN_VIEW),
  ).data;
  const together = job.parameters.together ? (job.parameters.blocks as string[]) : undefined;
  const homeBlock = useOutline(job, data && (together ?? [data.home])).data;
  const colors = useMemo(() => data && blockColors(data.geoids, data.shares, AGREEMENT), [data]);
  const shapes = useMemo(
    () =>
      painted([
        [outline.data?.geometry, { color: ORANGE, width: 3.5 }],
        [together ? homeBlock?.geometry : pointOf(homeBlock), { color: INK }],
      ]),
    [outline.data, homeBlock, together],
  );
  const wholeCity = hasOutput(job, "city");
  const whose = together ? count(together.length, "block") : `block ${data?.home ?? home}`;
  const level = percent(data?.threshold ?? threshold);
  return (
    <div className="wide-and-narrow">
      <MapFigure
        job={job}
        title="Consensus community"
        note={`The connected blocks that at least ${level} of the simulated residents of ${whose} include.`}
        source="simulated"
        keys={[
          AGREEMENT,
          { label: `Community at ${level}`, color: ORANGE, shape: "line" },
          { label: "Home", color: INK, shape: together ? "line" : "dot" },
        ]}
        controls={
          <>
            {!together && (
              <Finder label="Home block" value={home} options={homes} onChange={onHome} />
            )}
            <ShareSlider
              label="Agreement"
              value={threshold}
              onChange={(share) => setThreshold(String(share))}
            />
          </>
        }
        map={{
          colors,
          shapes,
          focus: reach?.bounds,
          outlined: wholeCity || homes.length === 1 ? undefined : homes,
          onPick: together ? undefined : ({ geoid }) => onHome(geoid),
          describe: (geoid) => percent(data?.shares[data.geoids.indexOf(String(geoid))] ?? 0),
        }}
        footer={
          <>
            <Failure error={error ?? outline.error} />
            {homes.length > 1 && (
              <p className="muted">
                Click {wholeCity ? "any inhabited" : "an outlined"} block to see its community. With
                a keyboard, move the map with the arrows and press Enter.
              </p>
            )}
          </>
        }
      />
      {data && (
        <div className="stack">
          <Curve job={job} homes={homes} consensus={data} />
          <Profile job={job} consensus={data} />
        </div>
      )}
    </div>
  );
}

const SIZES = { people: "People", blocks: "Blocks", area: "Area (km²)" };

function Curve({ job, homes, consensus }: { job: Job; homes: string[]; consensus: Consensus }) {
  const sizes = Object.entries(SIZES).filter(([size]) => size in consensus.curve);
  const [size, menu] = useChoice("size", "Size in", sizes);
  const [other, setOther] = useAddress("beside");
  const second = useConsensus(job, other).data;
  const shown = other && second ? [consensus, second] : [consensus];
  const curves = shown.map(({ curve }) =>
    curve.agreement!.map((x, at) => [x, curve[size]![at]! / (size === "area" ? 1e6 : 1)] as const),
  );
  const label = SIZES[size as keyof typeof SIZES];
  const sizeAt = (share: number) => curves[0]!.find(([x]) => x >= share - 1e-9)?.[1] ?? 0;
  const name = ({ home, profile: { diversity } }: Consensus) =>
    `Block ${home}${typeof diversity === "number" ? `, diversity ${diversity.toFixed(2)}` : ""}`;
  return (
    <Chart
      job={job}
      title="Size by agreement"
      note="The more residents must agree, the smaller the community."
      source="simulated"
      table="curve"
      where={{ home: consensus.home }}
      keys={swatches(shown.map(name))}
      controls={
        <>
          {menu}
          {homes.length > 1 && (
            <Finder
              optional
              label="Beside block"
              value={other}
              options={homes}
              onChange={setOther}
            />
          )}
        </>
      }
      summary={`${label}: ${SHARE_BREAKS.map((at) => `${number(sizeAt(at))} at ${percent(at)}`).join(", ")}.`}
      plot={() => ({
        height: 260,
        x: across("Residents who agree", SHARE_AXIS),
        y: upward(`${label}, square-root scale`, {
          type: "sqrt",
          zero: true,
          tickFormat: size === "area" ? "~g" : "~s",
        }),
        marks: [
          Plot.ruleX([consensus.threshold], { strokeDasharray: "3 3" }),
          curves.map((curve, series) =>
            Plot.line(curve, { stroke: seriesColor(series), strokeWidth: 2, curve: "step-before" }),
          ),
          Plot.dot([[consensus.threshold, sizeAt(consensus.threshold)]], { fill: INK, r: 4 }),
        ],
      })}
    />
  );
}

function Profile({
  job,
  consensus: { home, threshold, profile },
}: {
  job: Job;
  consensus: Consensus;
}) {
  const facts = Object.entries(MEASURES)
    .filter(([measure]) => measure in profile && measure !== "square_miles")
    .map(([measure, name]) => {
      const value = profile[measure];
      return [name, typeof value === "number" ? formatOf(measure)(value) : MISSING] as const;
    });
  const links = Object.entries(EXPORTS).map(([format, label]) => (
    <a
      key={format}
      className="button small"
      href={`/api/v1/jobs/${job.id}/communities?${new URLSearchParams({ home, threshold: String(threshold), format })}`}
      download
    >
      {label}
    </a>
  ));
  return (
    <Card title="This simulated community" actions={links}>
      <Facts items={Object.fromEntries(facts)} />
    </Card>
  );
}
