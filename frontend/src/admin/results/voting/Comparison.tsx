/** Ecological inference against the survey's estimates, or against the truth. */
import * as Plot from "@observablehq/plot";
import type { ReactNode } from "react";
import { across, Chart, diagonal, SHARE_AXIS, upward } from "../../figures/Chart";
import { BLUE, points } from "../../figures/colors";
import { shelve } from "../../figures/shelves";
import { grouped, mean } from "../../figures/statistics";
import { useRows } from "../../outputs/queries";
import { percent } from "../../ui/format";
import { Loaded } from "../../ui/states";
import type { ViewProps } from "../queries";
import { ALL } from "./labels";

type Pair = Record<"area" | "group", string> &
  Record<"mean" | "lower" | "upper" | "other" | "other_lower" | "other_upper" | "error", number>;

interface ComparisonProps extends ViewProps {
  against: "mrp" | "truth";
  /** The survey's estimates are of the first choice, which is the default. */
  choice?: string;
  controls?: ReactNode;
}

const OTHERS = {
  mrp: { title: "MRP against ecological inference", axis: "MRP" },
  truth: { title: "Ecological inference against the truth", axis: "Truth" },
};
const LEAST_PANEL = 150;

export function Comparison({ job, against, controls, ...props }: ComparisonProps) {
  const { choices, interval } = job.summary as { choices: [string]; interval: number };
  const where = { against, choice: props.choice ?? choices[0] };
  const comparison = useRows<Pair>(job.id, "comparison", where);
  return (
    <Loaded query={comparison}>
      {(rows) => {
        const byArea = rows.filter(({ area }) => area !== ALL);
        const panels = [...grouped(byArea.length ? byArea : rows, ({ group }) => group)].map(
          ([group, pairs]) => {
            const errors = pairs.map(({ error }) => error);
            const spread = (100 * Math.sqrt(mean(errors.map((error) => error ** 2)))).toFixed(1);
            return {
              pairs,
              width: 1,
              heading: `${group}\nRMS ${spread}, mean ${points(mean(errors), 1)}`,
            };
          },
        );
        return (
          <Chart
            job={job}
            title={OTHERS[against].title}
            note={`The ${where.choice} share of each group in each area, with ${percent(interval)} credible intervals. Differences are in points: ecological inference less ${against === "mrp" ? "MRP" : "the truth"}.`}
            table="comparison"
            where={where}
            controls={controls}
            summary={panels.map(({ heading }) => heading).join("; ")}
            plot={(width) => {
              const columns = Math.max(
                1,
                Math.min(panels.length, 4, Math.floor((width - 60) / LEAST_PANEL)),
              );
              const placed = shelve(panels, columns, 0).map((panel) => ({
                ...panel,
                fx: panel.x,
                fy: panel.shelf,
              }));
              const pairs = placed.flatMap(({ pairs, fx, fy }) =>
                pairs.map((pair) => ({ ...pair, fx, fy })),
              );
              const side = Math.min((width - 72) / columns, 320);
              const facet = { fx: "fx", fy: "fy" };
              const whisker = { ...facet, stroke: BLUE, strokeOpacity: 0.35 };
              const axis = { ...SHARE_AXIS, ticks: [0, 0.5, 1], grid: true };
              return {
                width: side * columns + 72,
                height: Math.ceil(panels.length / columns) * side + 70,
                x: across(OTHERS[against].axis, axis),
                y: upward("Ecological inference", axis),
                fx: { axis: null, paddingInner: 0.2 },
                fy: { axis: null, paddingInner: 0.14 },
                marks: [
                  diagonal(),
                  Plot.ruleX(pairs, { ...whisker, x: "other", y1: "lower", y2: "upper" }),
                  against === "mrp"
                    ? Plot.ruleY(pairs, {
                        ...whisker,
                        y: "mean",
                        x1: "other_lower",
                        x2: "other_upper",
                      })
                    : null,
                  Plot.dot(pairs, {
                    ...facet,
                    x: "other",
                    y: "mean",
                    fill: BLUE,
                    r: 2.5,
                    title: "area",
                    tip: true,
                  }),
                  Plot.text(placed, {
                    ...facet,
                    text: "heading",
                    frameAnchor: "top-left",
                    dx: 4,
                    dy: 4,
                    fontSize: 11,
                    lineHeight: 1.2,
                    fill: "currentColor",
                    stroke: "#fff",
                  }),
                ],
              };
            }}
          />
        );
      }}
    </Loaded>
  );
}
