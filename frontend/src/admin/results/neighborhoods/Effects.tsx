import type { ReactNode } from "react";
import type { Job } from "../../../api/client";
import { points } from "../../figures/colors";
import { IntervalChart } from "../../figures/IntervalChart";
import type { Interval } from "../../figures/intervals";
import { distinct } from "../../figures/statistics";
import { words } from "../../ui/format";
import { Loaded } from "../../ui/states";
import { fitName, useRowsOfEach } from "../comparison";
import { useChoice } from "../controls";

export type Posterior = Record<"median" | `${"lower" | "upper"}_${50 | 90}`, number>;
type Effect = Posterior & { term: string; group: string; series: number };

interface EffectsProps {
  job: Job;
  others: Job[];
  controls: ReactNode;
}

export function Effects(props: EffectsProps) {
  const effects = useRowsOfEach<Effect>([props.job, ...props.others], "effects");
  return <Loaded query={effects}>{(rows) => <EffectsPlot {...props} rows={rows} />}</Loaded>;
}

function EffectsPlot({ job, others, controls, rows }: EffectsProps & { rows: Effect[] }) {
  const terms = distinct(rows.map(({ term }) => term));
  const sets = new Map([
    // Distance dwarfs every other effect, and the kernel shows it better.
    ["All but distance", terms.filter((term) => term !== "log_distance")],
    ["Shared with the home", terms.filter((term) => term.startsWith("same_"))],
    ["All", terms],
  ]);
  const named = [...sets.keys()].filter((name) => sets.get(name)!.length > 0);
  const [chosen, menu] = useChoice("terms", "Terms", [...named, ...terms]);
  const shown = sets.get(chosen) ?? [chosen];
  const items = shown.flatMap((term) => rows.filter((row) => row.term === term).map(intervalOf));
  return (
    <IntervalChart
      job={job}
      others={others}
      title="Effects on including a block"
      note={
        "The change in the chance that a block is included, starting from 50%, for one more unit" +
        " of each term. Dots are posterior medians; lines are 50% and 90% credible intervals."
      }
      table="effects"
      controls={
        <>
          {menu}
          {controls}
        </>
      }
      items={items}
      series={others.length ? [job, ...others].map(fitName) : []}
      look={{ label: "Percentage points", format: (value) => points(value / 100, 1), rule: 0 }}
    />
  );
}

const intervalOf = (effect: Effect): Interval => ({
  row: words(effect.group === "all" ? effect.term : `${effect.term} (${effect.group})`),
  series: effect.series,
  middle: effect.median,
  inner: [effect.lower_50, effect.upper_50],
  outer: [effect.lower_90, effect.upper_90],
});
