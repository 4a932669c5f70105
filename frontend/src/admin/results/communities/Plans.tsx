/** District plans side by side. */
import * as Plot from "@observablehq/plot";
import { useMemo } from "react";
import { across, Chart, SHARE_AXIS, upward } from "../../figures/Chart";
import { seriesColor, steps, swatches } from "../../figures/colors";
import type { Source } from "../../figures/Figure";
import { IntervalChart } from "../../figures/IntervalChart";
import type { Interval } from "../../figures/intervals";
import { MapFigure } from "../../figures/MapFigure";
import { INK } from "../../figures/svg";
import { OutputTable } from "../../outputs/OutputTable";
import { useRows } from "../../outputs/queries";
import { percent } from "../../ui/format";
import { Failure, Loaded } from "../../ui/states";
import { shareCells } from "../cells";
import { useChoice } from "../controls";
import { painted, useColumns, useShapes, type ViewProps } from "../queries";

interface Kept {
  plan: string;
  district: string;
  group: string;
  share: number | null;
  standard_error?: number | null;
}

type PlansProps = ViewProps & { plans: string[]; source: Source };

const ALL = "All";
const NORMAL_90 = 1.645;
const MOST_PARTS = 5;
const KEPT = steps("Neighborhood kept in the district", [0.5, 0.6, 0.7, 0.8, 0.9], "ylgnbu");

export default function Plans({ job }: ViewProps) {
  const { plans, source } = job.summary as { plans: string[]; source: Source };
  const shared = { job, plans, source };
  const districts = useRows<Kept>(job.id, "districts");
  return (
    <>
      <OutputTable
        job={job}
        name="comparison"
        title="Plans compared"
        note={
          source === "drawn"
            ? "On the neighborhoods that respondents drew, and their clusters."
            : "On simulated communities and residents. Nobody drew them."
        }
        columns={{
          plan: "Plan",
          districts: "Districts",
          people_covered: "People covered",
          communities: "Communities",
          split: "Split",
          split_share: "Share split",
          mean_parts: "Mean parts",
          kept_all: "Neighborhood kept",
        }}
        cells={shareCells(["people_covered", "split_share", "kept_all"])}
      />
      <Loaded query={districts}>
        {(rows) => (
          <>
            <div className="columns">
              <KeptByGroup {...shared} rows={rows} />
              <Splits {...shared} />
            </div>
            <Districts {...shared} rows={rows} />
          </>
        )}
      </Loaded>
    </>
  );
}

function KeptByGroup({ job, plans, source, rows }: PlansProps & { rows: Kept[] }) {
  const items = rows.flatMap(({ plan, district, group, share, standard_error }): Interval[] => {
    if (district !== ALL || share === null) return [];
    const margin = NORMAL_90 * (standard_error ?? 0);
    const outer: Interval["outer"] = [Math.max(share - margin, 0), Math.min(share + margin, 1)];
    return [
      {
        row: group === ALL ? "Everyone" : group,
        series: plans.indexOf(plan),
        middle: share,
        outer,
      },
    ];
  });
  return (
    <IntervalChart
      job={job}
      title="Neighborhoods kept whole"
      note={`The share of a resident’s neighborhood that lies in their own district. Race is that of the ${String(job.summary.groups_from)}.${source === "drawn" ? " Lines are 90% intervals." : ""}`}
      source={source}
      table="districts"
      where={{ district: ALL }}
      items={items}
      series={plans}
      look={{
        label: "Share kept",
        format: (share) => percent(share, 1),
        axis: { tickFormat: "~%" },
      }}
    />
  );
}

function Splits({ job, plans, source }: PlansProps) {
  const splits = useColumns<{ plan: string[]; parts: number[] }>(job, "splits", ["plan", "parts"]);
  return (
    <Loaded query={splits}>
      {(data) => {
        const bars = plans.flatMap((plan, series) => {
          const own = data.parts.filter((_, at) => data.plan[at] === plan);
          return Array.from({ length: MOST_PARTS }, (_, index) => ({
            series,
            parts: index + 1 === MOST_PARTS ? `${MOST_PARTS} or more` : String(index + 1),
            share:
              own.filter((parts) => Math.min(parts, MOST_PARTS) === index + 1).length /
              (own.length || 1),
          }));
        });
        return (
          <Chart
            job={job}
            title="Communities split"
            note="The number of districts that hold some of each community’s people."
            source={source}
            table="splits"
            keys={swatches(plans)}
            summary={bars
              .map((bar) => `${plans[bar.series]}: ${percent(bar.share)} in ${bar.parts}`)
              .join("; ")}
            plot={() => ({
              marginRight: 0,
              fx: across("Districts", { axis: "bottom" }),
              x: { axis: null, type: "band" },
              y: upward("Share of communities", SHARE_AXIS),
              color: { type: "identity" },
              marks: [
                Plot.barY(bars, {
                  fx: "parts",
                  x: "series",
                  y: "share",
                  fill: (bar: { series: number }) => seriesColor(bar.series),
                }),
              ],
            })}
          />
        );
      }}
    </Loaded>
  );
}

function Districts({ job, plans, source, rows }: PlansProps & { rows: Kept[] }) {
  const [plan, menu] = useChoice("plan", "Plan", plans);
  const { data, error } = useShapes<{ plan: string; district: string }>(job, "boundaries");
  const shapes = useMemo(() => {
    const own = rows.filter((row) => row.plan === plan && row.group === ALL);
    const kept = new Map(own.map((row) => [row.district, row.share]));
    const districts = (data?.features ?? []).filter(({ properties }) => properties.plan === plan);
    return painted(
      districts.map(({ geometry, properties }) => {
        const share = kept.get(properties.district);
        return [
          geometry,
          { color: INK, fill: typeof share === "number" ? KEPT.color(share) : undefined },
        ];
      }),
    );
  }, [data, plan, rows]);
  return (
    <div className="wide-and-narrow">
      <MapFigure
        job={job}
        title={`Districts of ${plan}`}
        note="Each district, by the share of its residents’ neighborhoods that it holds. One with too few residents is clear."
        source={source}
        controls={menu}
        keys={[KEPT]}
        map={{ shapes }}
        footer={<Failure error={error} />}
      />
      <OutputTable
        job={job}
        name="districts"
        title="By district"
        where={{ plan }}
        columns={{ district: "District", group: "Group", residents: "Residents", share: "Kept" }}
        cells={shareCells(["share"])}
      />
    </div>
  );
}
