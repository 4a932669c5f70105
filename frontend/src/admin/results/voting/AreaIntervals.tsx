/** Every area's estimate with its interval, gathered by larger area, in as many strips as fit. */
import * as Plot from "@observablehq/plot";
import { Chart, upward } from "../../figures/Chart";
import { BLUE, GRAY } from "../../figures/colors";
import type { FigureProps } from "../../figures/Figure";
import { shelve } from "../../figures/shelves";
import { mean } from "../../figures/statistics";
import { textWidth } from "../../figures/svg";
import { count } from "../../ui/format";
import { shortCode } from "./areas";
import { SMALL_GROUP, type Estimate } from "./labels";

interface AreaIntervalsProps extends FigureProps {
  estimates: Estimate[];
  parents: Map<string, string[]>;
  label: string;
  format: (value: number) => string;
  /** A value to mark with a line. */
  rule: number;
}

const MARGINS = 72;
const GAP = 10;
const LEAST_SLOT = 6;
const LABELLED_SLOT = 12;

function arrange(estimates: Estimate[], parents: Map<string, string[]>, room: number) {
  const byArea = new Map(estimates.map((one) => [one.area, one]));
  const even = (room - GAP * parents.size) / estimates.length;
  const slot = Math.min(40, Math.max(even, estimates.length <= 100 ? LABELLED_SLOT : LEAST_SLOT));
  const most = Math.floor(room / slot);
  const runs = [...parents]
    .map(([parent, areas]) => ({ parent, all: areas.flatMap((area) => byArea.get(area) ?? []) }))
    .filter(({ all }) => all.length > 0)
    .sort((a, b) => mean(b.all.map((one) => one.mean!)) - mean(a.all.map((one) => one.mean!)))
    .flatMap(({ parent, all }) => {
      all.sort((a, b) => b.mean! - a.mean!);
      return Array.from({ length: Math.ceil(all.length / most) }, (_, part) => {
        const members = all.slice(part * most, (part + 1) * most);
        return { parent, members, width: Math.max(members.length * slot, textWidth(parent, 11)) };
      });
    });
  const placed = shelve(runs, room, GAP);
  const dots = placed.flatMap(({ parent, members, x, width, shelf }) =>
    members.map((one, index) => ({
      ...one,
      shelf,
      code: shortCode(one.area, parent),
      x: x + width / 2 + (index - (members.length - 1) / 2) * slot,
    })),
  );
  return { placed, dots, slot };
}

export function AreaIntervals({
  estimates,
  parents,
  label,
  format,
  rule,
  ...figure
}: AreaIntervalsProps) {
  const known = estimates.filter((one) => one.mean !== null);
  const told = (one: Estimate) =>
    `${one.area}: ${format(one.mean!)} (${format(one.lower)} to ${format(one.upper)})`;
  const color = (one: Estimate) => (one.small_group ? GRAY : BLUE);

  function plot(width: number): Plot.PlotOptions {
    const { placed, dots, slot } = arrange(known, parents, width - MARGINS);
    const strips = (placed.at(-1)?.shelf ?? 0) + 1;
    const labelled = slot >= LABELLED_SLOT;
    const longest = Math.min(80, Math.max(0, ...dots.map(({ code }) => textWidth(code, 10))));
    const upright = longest + 6 < slot;
    const below = labelled ? 10 + (upright ? 12 : longest) : 6;
    const strip = (strips > 1 ? 150 : 260) + below + 18;
    type Run = (typeof placed)[number];
    const at = { x: "x", fy: "shelf" };
    return {
      height: strips * strip + 28,
      marginTop: 44,
      marginBottom: below,
      x: { axis: null, domain: [0, width - MARGINS] },
      fy: { axis: null, paddingInner: (below + 18) / strip, paddingOuter: 0 },
      y: upward(label, { tickFormat: (at: number) => format(at), nice: true, label: null }),
      color: { type: "identity" },
      marks: [
        Plot.rect(placed, {
          fy: "shelf",
          x1: "x",
          x2: (run: Run) => run.x + run.width,
          fill: "#17212e0a",
        }),
        Plot.ruleY([rule], { strokeOpacity: 0.6 }),
        Plot.text([label], { fy: [0], frameAnchor: "top-left", dx: -50, dy: -40 }),
        Plot.text(placed, {
          fy: "shelf",
          x: (run: Run) => run.x + run.width / 2,
          text: "parent",
          frameAnchor: "top",
          dy: -14,
          fontSize: 11,
          fontWeight: 600,
        }),
        Plot.ruleX(dots, { ...at, y1: "lower", y2: "upper", stroke: color, strokeWidth: 1.25 }),
        Plot.dot(dots, {
          ...at,
          y: "mean",
          fill: color,
          r: labelled ? 3.5 : 2.2,
          title: told,
          tip: true,
        }),
        labelled
          ? Plot.text(dots, {
              ...at,
              text: "code",
              frameAnchor: "bottom",
              fontSize: 10,
              lineWidth: 8,
              textOverflow: "ellipsis",
              ...(upright
                ? { dy: 14 }
                : { dy: 5, rotate: -90, textAnchor: "end", lineAnchor: "middle" }),
            })
          : null,
      ],
    };
  }
  return (
    <Chart
      {...figure}
      keys={
        known.some((one) => one.small_group)
          ? [{ label: SMALL_GROUP, color: GRAY, shape: "dot" }]
          : []
      }
      summary={`${label}, in ${count(known.length, "area")}. ${known.slice(0, 30).map(told).join("; ")}.`}
      plot={plot}
    />
  );
}
