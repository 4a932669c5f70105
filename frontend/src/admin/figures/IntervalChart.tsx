import { Chart } from "./Chart";
import { swatches } from "./colors";
import type { FigureProps } from "./Figure";
import { intervalPlot, intervalsInWords, type Interval, type Look } from "./intervals";

interface IntervalChartProps extends FigureProps {
  items: Interval[];
  look: Look;
  /** The names of the series, for the legend. */
  series?: string[];
}

export function IntervalChart({ items, look, series = [], ...figure }: IntervalChartProps) {
  return (
    <Chart
      {...figure}
      keys={swatches(series)}
      summary={intervalsInWords(items, look, series)}
      plot={(width) => intervalPlot(items, look, width)}
    />
  );
}
