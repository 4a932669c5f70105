import { IntervalChart } from "../../figures/IntervalChart";
import { BOX_NOTE, type Interval } from "../../figures/intervals";
import { SHARE_AXIS } from "../../figures/Chart";
import { distinct, logTicks } from "../../figures/statistics";
import { useRows } from "../../outputs/queries";
import { Stats } from "../../ui/Card";
import { number, words } from "../../ui/format";
import { Empty, Loaded } from "../../ui/states";
import { useChoice } from "../controls";
import { formatOf, isShare, MEASURES } from "../measures";
import type { ViewProps } from "../queries";
import { LeftOut } from "./LeftOut";

interface Summary extends Record<"p05" | "p25" | "median" | "p75" | "p95", number> {
  by: string;
  group: string;
  measure: string;
  respondents: number;
}

const HEADLINES = ["population", "square_km", "blocks"];

export default function Describe({ job }: ViewProps) {
  const { respondents, medians } = job.summary as {
    respondents: number;
    medians: Record<string, number>;
  };
  const headlines = HEADLINES.filter((measure) => measure in medians).map(
    (measure) => [`Median ${MEASURES[measure]!.toLowerCase()}`, number(medians[measure]!)] as const,
  );
  const summary = useRows<Summary>(job.id, "summary");
  return (
    <>
      <Stats items={{ Drawings: number(respondents), ...Object.fromEntries(headlines) }} />
      <LeftOut job={job} />
      <Loaded query={summary}>
        {(rows) => <Distributions job={job} rows={rows.filter((row) => row.median !== null)} />}
      </Loaded>
    </>
  );
}

function Distributions({ job, rows }: ViewProps & { rows: Summary[] }) {
  const traits = distinct(rows.map((row) => row.by)).filter((trait) => trait !== "all");
  const [by, byMenu] = useChoice(
    "by",
    "Group by",
    traits.map((trait) => [trait, words(trait)]),
  );
  const [unit, unitMenu] = useChoice("unit", "Area in", [
    ["square_km", "Square kilometers"],
    ["square_miles", "Square miles"],
  ]);
  if (rows.length === 0) {
    return <Empty title="Too few drawings">Groups of fewer than five are not described.</Empty>;
  }
  const measures = Object.keys(MEASURES).filter(
    (measure) =>
      rows.some((row) => row.measure === measure) &&
      (!measure.startsWith("square") || measure === unit),
  );
  return (
    <>
      <div className="controls">{[byMenu, unitMenu]}</div>
      <div className="columns">
        {measures.map((measure) => {
          const items = rows
            .filter((row) => row.measure === measure && ["all", by].includes(row.by))
            .map(boxOfGroup);
          const logarithmic = !isShare(measure) && items.every(({ outer }) => outer[0] > 0);
          const ticks = logTicks(items.flatMap(({ outer }) => outer));
          const sizeAxis = logarithmic
            ? { type: "log" as const, nice: false, inset: 6, ticks, tickFormat: number }
            : {};
          return (
            <IntervalChart
              key={measure}
              job={job}
              title={MEASURES[measure]!}
              note={`Of each neighborhood. ${BOX_NOTE}`}
              source="drawn"
              table="summary"
              where={{ measure }}
              items={items}
              look={{
                label: MEASURES[measure] + (logarithmic ? ", log scale" : ""),
                format: formatOf(measure),
                axis: isShare(measure) ? SHARE_AXIS : sizeAxis,
                boxes: true,
              }}
            />
          );
        })}
      </div>
    </>
  );
}

function boxOfGroup(row: Summary): Interval {
  const name = row.by === "all" ? "Everyone" : `${words(row.by)}: ${row.group}`;
  return {
    row: `${name} (${number(row.respondents)})`,
    middle: row.median,
    inner: [row.p25, row.p75],
    outer: [row.p05, row.p95],
  };
}
