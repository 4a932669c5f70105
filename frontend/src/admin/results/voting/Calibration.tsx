import * as Plot from "@observablehq/plot";
import { across, Chart, diagonal, upward } from "../../figures/Chart";
import { BLUE, ORANGE } from "../../figures/colors";
import { mean } from "../../figures/statistics";
import { useRows } from "../../outputs/queries";
import { Card } from "../../ui/Card";
import { percent } from "../../ui/format";
import { Empty, Loaded } from "../../ui/states";
import type { ViewProps } from "../queries";

type Target = Record<"target" | "before" | "after", number> & { name: string };

const TITLE = "Before and after calibration";

export function Calibration({ job }: ViewProps) {
  const calibration = useRows<Target>(job.id, "calibration", { margin: "area" });
  return (
    <Loaded query={calibration}>
      {(rows) => {
        const targets = rows.filter(({ target }) => target !== null);
        if (targets.length === 0) {
          return (
            <Card title={TITLE}>
              <Empty title="Not calibrated">These estimates were not matched to any result.</Empty>
            </Card>
          );
        }
        const miss = (when: "before" | "after") =>
          (100 * Math.sqrt(mean(targets.map((one) => (one[when] - one.target) ** 2)))).toFixed(1);
        const verdict = `The root-mean-square miss of the areas’ results was ${miss("before")} points before, and is ${miss("after")} after.`;
        const values = targets.flatMap(({ target, before }) => [target, before]);
        const domain = [Math.min(...values) - 0.02, Math.max(...values) + 0.02] as const;
        const axis = { domain, tickFormat: "~%" };
        const title = (one: Target) =>
          `${one.name}: ${percent(one.before, 1)} before, ${percent(one.after, 1)} after`;
        return (
          <Chart
            job={job}
            title={TITLE}
            note={verdict}
            summary={verdict}
            table="calibration"
            keys={[
              { label: "Before", color: ORANGE, shape: "dot" },
              { label: "After", color: BLUE, shape: "dot" },
            ]}
            plot={() => ({
              x: across("The area’s result", axis),
              y: upward("Estimate for all its voters", axis),
              marks: [
                diagonal(...domain),
                Plot.ruleX(targets, {
                  x: "target",
                  y1: "before",
                  y2: "after",
                  strokeOpacity: 0.15,
                }),
                Plot.dot(targets, {
                  x: "target",
                  y: "before",
                  fill: ORANGE,
                  fillOpacity: 0.75,
                  title,
                  tip: true,
                }),
                Plot.dot(targets, { x: "target", y: "after", fill: BLUE, r: 2.5 }),
              ],
            })}
          />
        );
      }}
    </Loaded>
  );
}
