/** The results of `mrp` and `calibrate`. */
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { points, steps } from "../../figures/colors";
import { grouped, symmetricBreaks } from "../../figures/statistics";
import { jobLabel } from "../../jobs/names";
import { jobQuery, jobsQuery } from "../../jobs/queries";
import { rowsQuery, useRows } from "../../outputs/queries";
import { Stats } from "../../ui/Card";
import { percent } from "../../ui/format";
import { Failure, Loaded } from "../../ui/states";
import { asShare } from "../cells";
import { useChoice } from "../controls";
import { hasOutput, type ViewProps } from "../queries";
import { AreaIntervals } from "./AreaIntervals";
import { AreaMap } from "./AreaMap";
import { Calibration } from "./Calibration";
import { Cohesion } from "./Cohesion";
import { Comparison } from "./Comparison";
import { about, ALL, type Estimate } from "./labels";
import { useShapesFile } from "./useShapesFile";
import { VotingTables } from "./VotingTables";

type Area = Record<string, string> & { area: string };
type AreasProps = ViewProps & { areas: Area[] };

const SHARE_BREAKS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

export default function VoteByGroup({ job }: ViewProps) {
  const { levels, groups, share } = about(job);
  const areas = useRows<Area>(job.id, "areas");
  const shares = useRows<Estimate>(job.id, "shares", { level: levels[0] });
  const overall = useRows<Estimate>(job.id, "shares", { level: ALL }).data ?? [];
  const headlines = groups.map(
    (group) =>
      [`${share}: ${group}`, asShare(overall.find((one) => one.group === group)?.mean)] as const,
  );
  return (
    <>
      <Stats items={Object.fromEntries(headlines)} />
      <Loaded query={shares}>
        {(estimates) => (
          <>
            <Loaded query={areas}>
              {(rows) => <ByArea job={job} areas={rows} shares={estimates} />}
            </Loaded>
            <div className="columns">
              <Cohesion job={job} estimates={estimates} />
              <Calibration job={job} />
            </div>
          </>
        )}
      </Loaded>
      <AgainstEcological job={job} />
      <VotingTables job={job} />
    </>
  );
}

function ByArea({ job, areas, shares }: AreasProps & { shares: Estimate[] }) {
  const { levels, groups, reference, others, share, intervals } = about(job);
  const codes = useMemo(() => areas.map(({ area }) => area), [areas]);
  const { joined, controls, notices } = useShapesFile(codes);
  const [level, levelMenu] = useChoice("within", "Gather by", levels.slice(1, -1));
  const parents = grouped(areas, (area) => area[level] ?? "");
  const shared = {
    job,
    parents: new Map([...parents].map(([parent, rows]) => [parent, rows.map(({ area }) => area)])),
  };
  const [group, groupMenu] = useChoice("group", "Group", [...new Set([...groups, ...others, ALL])]);
  const [other, otherMenu] = useChoice("gap", `${reference} voters less`, others);
  const [plotted, plottedMenu] = useChoice("intervals", "Show", [
    ...(others.length ? [["gap", `Gap: ${reference} less ${other}`] as const] : []),
    ["share", `${share}: ${group}`],
  ]);
  const gapRows = { level: levels[0], group: other };
  const shareFigure = {
    ...shared,
    table: "shares",
    where: { level: levels[0], group },
    estimates: shares.filter((one) => one.group === group),
  };
  const shareTitle = `${share} among ${group === ALL ? "all" : group} voters`;
  const gapTitle = `Gap between ${reference} and ${other} voters`;
  const gapNote = `${share} among ${reference} voters, less that among ${other} voters.`;
  const gaps = useQuery({
    ...rowsQuery<Estimate>(job.id, "gaps", { level: levels[0] }),
    enabled: hasOutput(job, "gaps"),
  });
  const gapEstimates = (gaps.data ?? []).filter((one) => one.group === other);
  const gapFigure = { ...shared, table: "gaps", where: gapRows, estimates: gapEstimates };
  const gapBreaks = symmetricBreaks(gapEstimates.map(({ mean }) => mean ?? 0));
  const intervalFigure = {
    note: `Posterior means with ${intervals}${level ? `, gathered by ${level}` : ""}.`,
    controls: (
      <>
        {plottedMenu}
        {levelMenu}
      </>
    ),
  };
  return (
    <>
      <div className="controls">{controls}</div>
      {notices}
      <Failure error={gaps.error} retry={gaps.refetch} />
      <div className="columns">
        {gaps.data && (
          <AreaMap
            {...gapFigure}
            joined={joined}
            title={gapTitle}
            note={gapNote}
            controls={otherMenu}
            scale={steps("Gap, in percentage points", gapBreaks, "brbg", points)}
          />
        )}
        <AreaMap
          {...shareFigure}
          joined={joined}
          title={shareTitle}
          note="The posterior mean in each area."
          controls={groupMenu}
          scale={steps(share, SHARE_BREAKS, "puor")}
        />
      </div>
      {plotted === "gap" ? (
        gaps.data && (
          <AreaIntervals
            {...gapFigure}
            {...intervalFigure}
            title={`${gapTitle}, by area`}
            label="Gap, in percentage points"
            format={points}
            rule={0}
          />
        )
      ) : (
        <AreaIntervals
          {...shareFigure}
          {...intervalFigure}
          title={`${shareTitle}, by area`}
          label={share}
          format={(value) => percent(value)}
          rule={0.5}
        />
      )}
    </>
  );
}

/** An `ei` job that was given this result holds the comparison. */
function AgainstEcological({ job }: ViewProps) {
  const found = useQuery(jobsQuery({ kind: ["ei"], status: ["succeeded"], source: job.id }));
  const runs = (found.data?.items ?? []).filter(({ parameters }) => parameters.mrp === job.id);
  const [id, menu] = useChoice(
    "ei",
    "Ecological inference",
    runs.map((one) => [one.id, jobLabel(one)]),
  );
  const { data } = useQuery({ ...jobQuery(id), enabled: id !== "" });
  return data && <Comparison job={data} against="mrp" controls={menu} />;
}
