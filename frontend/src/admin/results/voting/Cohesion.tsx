import * as Plot from "@observablehq/plot";
import { across, Chart } from "../../figures/Chart";
import { BLUE } from "../../figures/colors";
import { quantiles } from "../../figures/statistics";
import { INK, textWidth } from "../../figures/svg";
import { count, percent } from "../../ui/format";
import type { ViewProps } from "../queries";
import { about, type Estimate } from "./labels";

const ROW_HEIGHT = 56;
const GOLDEN_RATIO = 0.618034;

export function Cohesion({ job, estimates }: ViewProps & { estimates: Estimate[] }) {
  const { groups } = about(job);
  const threshold = job.parameters.cohesion_threshold as number;
  const dots = estimates
    .filter((one) => groups.includes(one.group) && one.mean !== null && !one.small_group)
    .map(({ area, group, mean }, index) => ({
      area,
      group,
      cohesion: Math.abs(mean! - 0.5),
      // Spread evenly, and the same way each time.
      jitter: (index * GOLDEN_RATIO) % 1,
    }));
  const medians = groups.map((group) => {
    const own = dots.filter((dot) => dot.group === group).map((dot) => dot.cohesion);
    const over = own.filter((cohesion) => cohesion > threshold).length;
    const told = `${group}: ${over} of ${count(own.length, "area")} beyond the dashed line`;
    return { group, cohesion: quantiles(own, [0.5])[0], told };
  });
  return (
    <Chart
      job={job}
      title="Cohesion of each group"
      note={`A dot for each area where the group is over 2% of voters, and a bar at their median. Beyond the dashed line, over ${percent(0.5 + threshold)} vote alike.`}
      table="estimates"
      summary={medians.map(({ told }) => told).join("; ")}
      plot={(width) => ({
        height: Math.max(groups.length * ROW_HEIGHT, 200) + 70,
        marginLeft: Math.min(width / 3, Math.max(...groups.map((group) => textWidth(group))) + 16),
        x: across("Distance from an even split, in points", {
          domain: [0, 0.5],
          grid: true,
          tickFormat: (at: number) => (100 * at).toFixed(0),
        }),
        y: { axis: null, domain: [-0.2, 1.2] },
        fy: { domain: groups, label: null, axis: "left" },
        marks: [
          Plot.ruleX([threshold], { strokeDasharray: "3 3" }),
          Plot.dot(dots, {
            x: "cohesion",
            y: "jitter",
            fy: "group",
            fill: BLUE,
            fillOpacity: 0.5,
            title: "area",
            tip: true,
          }),
          Plot.ruleX(medians, { x: "cohesion", fy: "group", stroke: INK, strokeWidth: 2.5 }),
        ],
      })}
    />
  );
}
