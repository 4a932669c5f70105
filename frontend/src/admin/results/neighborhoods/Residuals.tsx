import * as Plot from "@observablehq/plot";
import { across, Chart, upward } from "../../figures/Chart";
import { BLUE, GRAY, points } from "../../figures/colors";
import { useRows } from "../../outputs/queries";
import { Loaded } from "../../ui/states";
import { useChoice } from "../controls";
import type { ViewProps } from "../queries";

type Bin = Record<"value" | "residual" | "bound", number> & { by: string };

export function Residuals({ job }: ViewProps) {
  const [by, menu] = useChoice("residuals", "Bins of", [
    ["probability", "Fitted probability"],
    ["distance", "Distance"],
  ]);
  const residuals = useRows<Bin>(job.id, "residuals");
  return (
    <Loaded query={residuals}>
      {(rows) => {
        const bins = rows.filter((bin) => bin.by === by);
        const inside = bins.filter((bin) => Math.abs(bin.residual) <= bin.bound).length;
        const verdict = `${inside} of ${bins.length} bins lie in the band, which holds about 95% if the model is right.`;
        return (
          <Chart
            job={job}
            title="Binned residuals"
            note={verdict}
            summary={verdict}
            table="residuals"
            where={{ by }}
            controls={menu}
            plot={() => ({
              height: 250,
              x:
                by === "distance"
                  ? across("Distance from home (m)")
                  : across("Fitted probability", { tickFormat: ".0%" }),
              y: upward("Observed less expected, in points", {
                tickFormat: (at: number) => points(at, 1),
              }),
              marks: [
                Plot.areaY(bins, {
                  x: "value",
                  y1: (bin: Bin) => -bin.bound,
                  y2: "bound",
                  fill: GRAY,
                  fillOpacity: 0.4,
                }),
                Plot.ruleY([0]),
                Plot.dot(bins, { x: "value", y: "residual", fill: BLUE }),
              ],
            })}
          />
        );
      }}
    </Loaded>
  );
}
