import { SHARE_AXIS } from "../../figures/Chart";
import { IntervalChart } from "../../figures/IntervalChart";
import type { Interval } from "../../figures/intervals";
import { OutputTable } from "../../outputs/OutputTable";
import { useRows } from "../../outputs/queries";
import { Stats } from "../../ui/Card";
import { percent, text } from "../../ui/format";
import { Loaded } from "../../ui/states";
import { shareCells } from "../cells";
import { useChoice } from "../controls";
import type { ViewProps } from "../queries";
import { AreaIntervals } from "./AreaIntervals";
import { Comparison } from "./Comparison";
import { ALL, type Estimate } from "./labels";

export default function Ecological({ job }: ViewProps) {
  const { groups, choices, interval, precincts, scaled_up } = job.summary as {
    groups: string[];
    choices: string[];
  } & Record<"interval" | "precincts" | "scaled_up", number>;
  const [choice, choiceMenu] = useChoice("choice", "Choice", choices);
  const [group, groupMenu] = useChoice("group", "Group", groups);
  const estimates = useRows<Estimate>(job.id, "estimates", { choice });
  const note = `Ecological inference from precinct totals: posterior means with ${percent(interval)} credible intervals.`;
  const format = (share: number) => percent(share);
  return (
    <>
      <Stats
        items={{ Precincts: text(precincts), "With more votes than people": text(scaled_up) }}
      />
      <div className="controls">{choiceMenu}</div>
      <Loaded query={estimates}>
        {(rows) => {
          const overall = rows.flatMap(({ area, group, mean, lower, upper }): Interval[] =>
            area === ALL && mean !== null
              ? [{ row: group, middle: mean, outer: [lower, upper] }]
              : [],
          );
          const byArea = rows.filter((row) => row.area !== ALL && row.group === group);
          return (
            <>
              <IntervalChart
                job={job}
                title={`${choice} share of each group`}
                note={note}
                table="estimates"
                where={{ choice, area: ALL }}
                items={overall}
                look={{ label: `${choice} share`, format, axis: SHARE_AXIS, rule: 0.5 }}
              />
              {byArea.length > 0 && (
                <AreaIntervals
                  job={job}
                  title={`${choice} share among ${group} voters, by area`}
                  note={note}
                  table="estimates"
                  where={{ choice, group }}
                  controls={groupMenu}
                  estimates={byArea}
                  parents={new Map([["", byArea.map(({ area }) => area)]])}
                  label={`${choice} share`}
                  format={format}
                  rule={0.5}
                />
              )}
            </>
          );
        }}
      </Loaded>
      {job.parameters.mrp !== null && <Comparison job={job} against="mrp" />}
      {(job.parameters.truth as unknown[]).length > 0 && (
        <Comparison job={job} against="truth" choice={choice} />
      )}
      <OutputTable
        job={job}
        name="scores"
        columns={{
          against: "Against",
          group: "Group",
          choice: "Choice",
          areas: "Areas",
          rmse: "RMSE",
          mean_error: "Mean error",
          coverage: "Inside the interval",
        }}
        cells={shareCells(["rmse", "mean_error", "coverage"])}
      />
    </>
  );
}
