import * as Plot from "@observablehq/plot";
import type { Job } from "../../../api/client";
import { across, Chart, SHARE_AXIS, upward } from "../../figures/Chart";
import { seriesColor, swatches } from "../../figures/colors";
import { number, percent } from "../../ui/format";
import { Loaded } from "../../ui/states";
import { fitName, useRowsOfEach } from "../comparison";
import type { Posterior } from "./Effects";

type Point = Posterior & { distance: number; series: number };

const color = (point: Point) => seriesColor(point.series);
const told = (point: Point) => `${percent(point.median)} at ${number(point.distance)} m`;

export function Kernel({ job, others }: { job: Job; others: Job[] }) {
  const kernel = useRowsOfEach<Point>([job, ...others], "kernel");
  return (
    <Loaded query={kernel}>
      {(rows) => (
        <Chart
          job={job}
          others={others}
          title="Inclusion by distance"
          note="The kernel, for a typical respondent and a block next to their neighborhood, with a 90% credible band."
          table="kernel"
          keys={others.length ? swatches([job, ...others].map(fitName)) : []}
          summary={`The chance of inclusion is ${rows
            .filter((point, index) => point.series === 0 && index % 12 === 0)
            .map(told)
            .join(", ")}.`}
          plot={() => ({
            x: across("Distance from home (m)", { zero: true }),
            y: upward("Chance of inclusion", SHARE_AXIS),
            color: { type: "identity" },
            marks: [
              Plot.areaY(rows, {
                x: "distance",
                z: "series",
                y1: "lower_90",
                y2: "upper_90",
                fill: color,
                fillOpacity: 0.2,
              }),
              Plot.line(rows, {
                x: "distance",
                y: "median",
                z: "series",
                stroke: color,
                strokeWidth: 2,
              }),
              Plot.tip(rows, Plot.pointer({ x: "distance", y: "median", title: told })),
            ],
          })}
        />
      )}
    </Loaded>
  );
}
