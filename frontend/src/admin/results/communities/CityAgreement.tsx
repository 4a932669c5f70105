/** Every home block's community at once. */
import * as Plot from "@observablehq/plot";
import { useMemo } from "react";
import { across, Chart, upward } from "../../figures/Chart";
import { blockColors, BLUE, steps } from "../../figures/colors";
import { MapFigure } from "../../figures/MapFigure";
import { quantileBreaks } from "../../figures/statistics";
import { useRows } from "../../outputs/queries";
import { count, percent } from "../../ui/format";
import { Failure, Loaded } from "../../ui/states";
import { useChoice } from "../controls";
import { formatOf, isShare } from "../measures";
import { columnsOf, useColumns, type ViewProps } from "../queries";
import type { HomeProps } from "./HomeConsensus";

const MEASURES: Record<string, string> = {
  overlap: "Overlap of residents’ neighborhoods",
  population: "People in the community",
  blocks: "Blocks in the community",
  square_km: "Area of the community (km²)",
};

function useMeasure({ job }: ViewProps) {
  const known = Object.entries(MEASURES).filter(([name]) =>
    columnsOf(job, "communities").includes(name),
  );
  return useChoice("measure", "Color by", known);
}

export function CityAgreement({ job, homes, home, onHome }: HomeProps) {
  const [measure, menu] = useMeasure({ job });
  const { data, error } = useColumns<Record<string, (number | null)[]>>(job, "communities", [
    measure,
  ]);
  const values = data?.[measure];
  const shading = useMemo(() => {
    if (!values) return;
    const scale = steps(MEASURES[measure]!, quantileBreaks(values), "ylgnbu", formatOf(measure));
    return { scale, colors: blockColors(homes, values, scale) };
  }, [homes, measure, values]);
  return (
    <MapFigure
      job={job}
      title="Agreement across the city"
      note={`Each inhabited block is colored by its own simulated residents. Communities are at ${percent(job.summary.threshold as number)} agreement.`}
      source="simulated"
      table="communities"
      keys={shading ? [shading.scale] : []}
      controls={menu}
      map={{
        colors: shading?.colors,
        outlined: [home],
        onPick: ({ geoid }) => onHome(geoid),
        describe(geoid) {
          const value = values?.[homes.indexOf(String(geoid))];
          return typeof value === "number" ? formatOf(measure)(value) : undefined;
        },
      }}
      footer={<Failure error={error} />}
    />
  );
}

type Band = Record<"lower" | "upper" | "homes", number> & Record<string, number>;

export function Diversity({ job }: ViewProps) {
  const [measure] = useMeasure({ job });
  const diversity = useRows<Band>(job.id, "diversity");
  const correlation = (job.summary.correlation_with_diversity as Record<string, number>)[measure];
  const at = { x: (band: Band) => (band.lower + band.upper) / 2, y: measure };
  const told = (band: Band) =>
    `Diversity ${band.lower} to ${band.upper}: ${formatOf(measure)(band[measure]!)} (${count(band.homes, "home")})`;
  return (
    <Loaded query={diversity}>
      {(bands) =>
        bands.length > 0 && (
          <Chart
            job={job}
            title="Agreement and diversity"
            note={
              "Medians among home blocks of like racial diversity; larger dots hold more blocks." +
              (correlation === undefined
                ? ""
                : ` The rank correlation is ${correlation.toFixed(2)}.`)
            }
            source="simulated"
            table="diversity"
            summary={bands.map(told).join("; ")}
            plot={() => ({
              x: across("Chance that two residents differ in race", {
                tickFormat: ".0%",
                zero: true,
                inset: 10,
              }),
              y: upward(MEASURES[measure]!, {
                zero: true,
                nice: true,
                tickFormat: isShare(measure) ? ".0%" : "~g",
              }),
              r: { range: [2, 9] },
              marks: [
                Plot.line(bands, { ...at, stroke: BLUE }),
                Plot.dot(bands, { ...at, r: "homes", fill: BLUE, title: told, tip: true }),
              ],
            })}
          />
        )
      }
    </Loaded>
  );
}
