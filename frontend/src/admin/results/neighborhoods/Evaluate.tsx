import * as Plot from "@observablehq/plot";
import { across, Chart, diagonal, SHARE_AXIS, upward } from "../../figures/Chart";
import { seriesColor, swatches } from "../../figures/colors";
import { IntervalChart } from "../../figures/IntervalChart";
import { BOX_NOTE, boxOf, type Interval } from "../../figures/intervals";
import { distinct } from "../../figures/statistics";
import { OutputTable } from "../../outputs/OutputTable";
import { useRows } from "../../outputs/queries";
import { Stats } from "../../ui/Card";
import { number, percent, words } from "../../ui/format";
import { Loaded, Notice } from "../../ui/states";
import { shareCells } from "../cells";
import { useChoice } from "../controls";
import { useColumns, type ViewProps } from "../queries";
import { LeftOut } from "./LeftOut";

const SAMPLES: Record<string, string> = { out: "Out of sample", in: "In sample" };
const METHODS = new Map([
  ["one_draw", "Model: one simulation"],
  ["best_map", "Model: best single map"],
  ["matched_circle", "Circle of the same radius"],
  ["fixed_circle", "Circle of fixed radius"],
]);
const SCORES = { f1: "F1", precision: "Precision", recall: "Recall" };

const methodName = (method: string) => METHODS.get(method) ?? words(method);
const twoPlaces = (value: number) => value.toFixed(2);

type Scores = Record<"sample" | "method", string[]> &
  Record<keyof typeof SCORES | "gain", (number | null)[]>;
type Headline = Record<"respondents" | "one_draw_f1" | "best_map_f1" | "size_coverage_90", number>;

export default function Evaluate({ job }: ViewProps) {
  const samples = Object.keys(SAMPLES).filter((sample) => `${sample}_sample` in job.summary);
  const headline = job.summary[`${samples[0]}_sample`] as Headline;
  const scores = useColumns<Scores>(job, "scores", [
    "sample",
    "method",
    "gain",
    ...Object.keys(SCORES),
  ]);
  return (
    <>
      <Stats
        items={{
          [`Respondents ${SAMPLES[samples[0]!]!.toLowerCase()}`]: number(headline.respondents),
          "F1 of one simulation": twoPlaces(headline.one_draw_f1),
          "F1 of the best map": twoPlaces(headline.best_map_f1),
          "Sizes in their 90% interval": percent(headline.size_coverage_90),
        }}
      />
      {!samples.includes("out") && (
        <Notice tone="warning" title="The fit has seen all of these drawings">
          These scores flatter it. Evaluate with folds, or on respondents that it left out.
        </Notice>
      )}
      <LeftOut job={job} />
      <Loaded query={scores}>
        {(data) => <Boxes job={job} samples={samples} scores={data} />}
      </Loaded>
      <Calibration job={job} samples={samples} />
      <OutputTable
        job={job}
        name="comparison"
        title="Mean scores"
        columns={{
          sample: "Sample",
          method: "Method",
          respondents: "Respondents",
          ...SCORES,
          f1_se: "SE of F1",
          share_beaten: "Beaten by one simulation",
        }}
        cells={{
          sample: (row) => SAMPLES[row.sample as string],
          method: (row) => methodName(row.method as string),
          ...shareCells(["share_beaten"], 0),
        }}
      />
    </>
  );
}

type SampledProps = ViewProps & { samples: string[] };

function Boxes({ job, samples, scores }: SampledProps & { scores: Scores }) {
  const [chosen, menu] = useChoice("score", "Score", Object.entries(SCORES));
  const score = chosen as keyof typeof SCORES;
  const boxes = (values: (number | null)[], methods: string[]): Interval[] =>
    methods.flatMap((method) =>
      samples.map((sample, series) => ({
        row: methodName(method),
        series,
        ...boxOf(
          values.filter((_, at) => scores.method[at] === method && scores.sample[at] === sample),
        ),
      })),
    );
  const methods = distinct(scores.method);
  const shared = { job, table: "scores", series: samples.map((sample) => SAMPLES[sample]!) };
  return (
    <div className="columns">
      <IntervalChart
        {...shared}
        title={`${SCORES[score]} of each method`}
        note={`Predictions against what each respondent drew. ${BOX_NOTE}`}
        controls={menu}
        items={boxes(scores[score], methods)}
        look={{ label: SCORES[score], format: twoPlaces, axis: { domain: [0, 1] }, boxes: true }}
      />
      <IntervalChart
        {...shared}
        title="The model’s gain in F1"
        note={`One simulation’s F1 less each alternative’s. Right of zero, the model did better. ${BOX_NOTE}`}
        items={boxes(
          scores.gain,
          methods.filter((method) => !["one_draw", "best_map"].includes(method)),
        )}
        look={{ label: "Difference in F1", format: twoPlaces, rule: 0, boxes: true }}
      />
    </div>
  );
}

type Bin = Record<"predicted" | "observed" | "blocks", number> & { sample: string };

function Calibration({ job, samples }: SampledProps) {
  const color = (bin: Bin) => seriesColor(samples.indexOf(bin.sample));
  const told = (bin: Bin) =>
    `${SAMPLES[bin.sample]}: ${percent(bin.predicted)} predicted, ${percent(bin.observed)} drawn`;
  const at = { x: "predicted", y: "observed" };
  const calibration = useRows<Bin>(job.id, "calibration");
  return (
    <Loaded query={calibration}>
      {(bins) => (
        <Chart
          job={job}
          title="Calibration of the probabilities"
          note="Blocks in bins of their predicted chance. On the diagonal, they were drawn as often as predicted."
          table="calibration"
          keys={swatches(samples.map((sample) => SAMPLES[sample]!))}
          summary={bins.map(told).join("; ")}
          plot={(width) => ({
            width: Math.min(width, 480),
            height: Math.min(width, 480),
            x: across("Predicted chance of inclusion", SHARE_AXIS),
            y: upward("Share that respondents drew", SHARE_AXIS),
            color: { type: "identity" },
            marks: [
              diagonal(),
              Plot.line(bins, { ...at, z: "sample", stroke: color }),
              Plot.dot(bins, { ...at, fill: color, r: 4, title: told, tip: true }),
            ],
          })}
        />
      )}
    </Loaded>
  );
}
