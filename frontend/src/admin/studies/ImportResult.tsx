import type { Job } from "../../api/client";
import { OutputTable } from "../outputs/OutputTable";
import { Card, Stats } from "../ui/Card";
import { number, text } from "../ui/format";
import { Prose } from "../ui/Prose";
import { Notice } from "../ui/states";
import { Table } from "../ui/Table";

const COUNTS = {
  rows: "Rows read",
  imported: "Drawings imported",
  already_there: "Already there",
  matched: "Matched to a respondent",
  with_drawing: "With a drawing",
};
const OUTCOMES = { refused: "Refused", changed: "Changed", unmatched: "Not matched" };

/** What became of the rows of an imported file of drawings or answers. */
export default function ImportResult({ job }: { job: Job }) {
  const { summary } = job;
  const meanings = summary.meanings as Record<string, string>;
  const dropped = summary.dropped_columns as Record<string, string> | string[];
  const counts = Object.entries(COUNTS).filter(([name]) => name in summary);
  const reasons = Object.entries(OUTCOMES).flatMap(([name, outcome]) =>
    Object.entries((summary[name] ?? {}) as Record<string, number>).map(([reason, rows]) => ({
      outcome,
      reason,
      rows,
    })),
  );
  return (
    <>
      <Stats
        items={Object.fromEntries(counts.map(([name, label]) => [label, text(summary[name])]))}
      />
      {Object.keys(dropped).length > 0 && (
        <Notice title="Columns that could identify someone were not stored">{text(dropped)}</Notice>
      )}
      {reasons.length > 0 && (
        <>
          <Card title="Rows that need a look">
            <Table
              label="Reasons"
              rows={reasons}
              columns={[
                { title: "Outcome", cell: ({ outcome }) => outcome },
                { title: "Why", cell: ({ reason }) => <Prose>{meanings[reason] ?? reason}</Prose> },
                { title: "Rows", numeric: true, cell: ({ rows }) => number(rows) },
              ]}
            />
          </Card>
          {job.outputs.map(({ name }) => (
            <OutputTable key={name} job={job} name={name} />
          ))}
        </>
      )}
    </>
  );
}
