import * as Plot from "@observablehq/plot";
import { Drawing } from "./Drawing";
import { Figure, type FigureProps } from "./Figure";
import { FONT, INK } from "./svg";

/** A download has this width on any device. */
const PRINT_WIDTH = 760;

interface ChartProps extends FigureProps {
  /** What it shows, in words, for those who cannot see it. */
  summary: string;
  plot: (width: number) => Plot.PlotOptions;
}

export function Chart({ summary, plot, ...figure }: ChartProps) {
  const draw = (width: number) =>
    Plot.plot({
      width,
      height: 300,
      marginTop: 28,
      marginRight: 20,
      marginBottom: 42,
      marginLeft: 52,
      style: { fontFamily: FONT, fontSize: "12px", color: INK },
      ...plot(width),
    });
  return (
    <Figure {...figure} picture={() => draw(PRINT_WIDTH)}>
      <Drawing label={summary} draw={draw} />
    </Figure>
  );
}

/** A horizontal axis with its label centered below, and as many ticks as fit. */
export const across = (label: string, more: Plot.ScaleOptions = {}): Plot.ScaleOptions => ({
  label,
  labelAnchor: "center",
  labelArrow: false,
  tickSpacing: 70,
  ...more,
});

export const upward = (label: string, more: Plot.ScaleOptions = {}): Plot.ScaleOptions => ({
  label,
  labelArrow: false,
  grid: true,
  tickSpacing: 45,
  ...more,
});

export const SHARE_AXIS = { domain: [0, 1], tickFormat: ".0%" };

/** Where an estimate would lie if it were exactly right. */
export const diagonal = (from = 0, to = 1) =>
  Plot.line([from, to], { x: (at: number) => at, y: (at: number) => at, strokeOpacity: 0.35 });
