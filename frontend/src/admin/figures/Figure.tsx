/** The frame around every chart and map: what it rests on, its legend, and its downloads. */
import { useState, type ReactNode } from "react";
import type { Job } from "../../api/client";
import { outputAddress, type Where } from "../outputs/queries";
import { Card } from "../ui/Card";
import { count } from "../ui/format";
import { save } from "../ui/save";
import { Badge, Failure } from "../ui/states";
import type { Key } from "./colors";
import { compose, encode, type Format } from "./download";
import { Drawing } from "./Drawing";
import "./figures.css";
import { legend, legendInWords } from "./legend";

const SOURCES = {
  drawn: "Drawn by respondents",
  simulated: "Simulated: nobody drew this",
  both: "Simulated, with a respondent’s own drawing",
};
export type Source = keyof typeof SOURCES;

export interface FigureProps {
  job: Job;
  /** Other results that the figure shows. Their failed checks are printed on it too. */
  others?: Job[];
  title: string;
  /** How to read it. */
  note: string;
  source?: Source;
  keys?: Key[];
  /** The output that holds its numbers, and which of the rows. */
  table?: string;
  where?: Where;
  controls?: ReactNode;
  /** Shown under the legend, and not downloaded. */
  footer?: ReactNode;
}

interface FrameProps extends FigureProps {
  picture: (format: Format) => Element | Promise<Element>;
  children: ReactNode;
}

function warningsOf(job: Job, others: Job[]): string[] {
  return [job, ...others].flatMap((one) => {
    const name = others.length ? `Result ${one.id}` : "This result";
    const failed = one.diagnostics.filter((check) => !check.passed);
    const more = failed.length > 1 ? ` (And ${count(failed.length - 1, "other check")}.)` : "";
    const cause = failed[0]?.message.replaceAll("`", "");
    return failed[0] ? [`${name} failed its diagnostics. ${cause}${more}`] : [];
  });
}

export function Figure(props: FrameProps) {
  const { job, others = [], title, note, source, keys = [], table, where } = props;
  const warnings = warningsOf(job, others);
  const [error, setError] = useState<Error | null>(null);
  async function download(format: Format) {
    setError(null);
    const credit = `Vicinage result ${[job, ...others].map(({ id }) => id).join(", ")}.`;
    const captions = [note, source ? `${SOURCES[source]}. ${credit}` : credit];
    const sheet = compose({ title, warnings, body: await props.picture(format), keys, captions });
    const name = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
    save(await encode(sheet, format), `${name}.${format}`);
  }
  const actions = (
    <>
      {(["svg", "png"] as const).map((format) => (
        <button
          key={format}
          className="small"
          aria-label={`${format.toUpperCase()}: ${title}`}
          onClick={() => void download(format).catch(setError)}
        >
          {format.toUpperCase()}
        </button>
      ))}
      {table && (
        <a
          className="button small"
          href={outputAddress(job.id, table, "csv", where)}
          aria-label={`CSV: ${title}`}
          download
        >
          CSV
        </a>
      )}
    </>
  );
  return (
    <Card title={title} note={note} actions={actions}>
      {props.controls && <div className="controls">{props.controls}</div>}
      <Failure error={error} />
      <figure className="figure">
        {source && <Badge tone={source === "drawn" ? "good" : "info"}>{SOURCES[source]}</Badge>}
        {warnings.map((warning) => (
          <p key={warning} className="figure-warning">
            {warning}
          </p>
        ))}
        {props.children}
        {keys.length > 0 && (
          <Drawing label={`Legend: ${legendInWords(keys)}`} draw={(width) => legend(keys, width)} />
        )}
      </figure>
      {props.footer}
    </Card>
  );
}
