import * as Plot from "@observablehq/plot";
import { across, Chart } from "../../figures/Chart";
import { BLUE, ORANGE, swatches } from "../../figures/colors";
import { textWidth } from "../../figures/svg";
import { OutputTable } from "../../outputs/OutputTable";
import { Stats } from "../../ui/Card";
import { percent, text } from "../../ui/format";
import { Loaded } from "../../ui/states";
import { shareCells } from "../cells";
import { useChoice } from "../controls";
import { columnsOf, useColumns, type ViewProps } from "../queries";
import Checks from "./Checks";

type Cells = Record<"adults" | "voters", number[]> & Record<string, unknown[]>;

export default function Population({ job }: ViewProps) {
  const { areas, cells, adults, voters } = job.summary;
  return (
    <>
      <Stats
        items={{
          Areas: text(areas),
          Cells: text(cells),
          Adults: text(adults),
          Voters: text(voters),
        }}
      />
      <div className="columns">
        <Makeup job={job} />
        <OutputTable
          job={job}
          name="constraints"
          columns={{ constraint: "Table or figure", miss: "Largest miss" }}
          cells={shareCells(["miss"], 2)}
        />
      </div>
      <Checks job={job} />
      <OutputTable job={job} name="population" />
    </>
  );
}

function Makeup({ job }: ViewProps) {
  const [variable, menu] = useChoice("by", "By", columnsOf(job, "population").slice(1, -2));
  const cells = useColumns<Cells>(job, "population", [variable, "adults", "voters"]);
  return (
    <Loaded query={cells}>
      {(data) => {
        const [adults, voters] = [data.adults, data.voters].map((counts) => {
          const total = counts.reduce((a, b) => a + b, 0);
          const shares = new Map<string, number>();
          counts.forEach((amount, at) => {
            const level = text(data[variable]?.[at]);
            shares.set(level, (shares.get(level) ?? 0) + amount / total);
          });
          return [...shares];
        }) as [[string, number][], [string, number][]];
        const bars = { y: "0", x: "1" };
        return (
          <Chart
            job={job}
            title="Adults and voters"
            note="The makeup of all areas together."
            table="population"
            controls={menu}
            keys={swatches(["Adults", "Voters"])}
            summary={adults
              .map(
                ([level, share], at) =>
                  `${level}: ${percent(share)} of adults, ${percent(voters[at]![1])} of voters`,
              )
              .join("; ")}
            plot={(width) => ({
              height: 40 * adults.length + 50,
              marginTop: 4,
              marginLeft: Math.min(
                width / 2,
                Math.max(...adults.map(([level]) => textWidth(level))) + 16,
              ),
              x: across("Share", { tickFormat: "~%", grid: true }),
              y: {
                type: "band",
                label: null,
                domain: adults.map(([level]) => level),
                padding: 0.2,
              },
              marks: [
                Plot.barX(adults, { ...bars, fill: BLUE, insetBottom: 16 }),
                Plot.barX(voters, { ...bars, fill: ORANGE, insetTop: 16 }),
              ],
            })}
          />
        );
      }}
    </Loaded>
  );
}
