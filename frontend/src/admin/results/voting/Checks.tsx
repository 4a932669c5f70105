import { OutputTable } from "../../outputs/OutputTable";
import { Card } from "../../ui/Card";
import { text, words } from "../../ui/format";
import { Prose } from "../../ui/Prose";
import { Badge, Empty } from "../../ui/states";
import type { ViewProps } from "../queries";

const TITLE = "Checks on the files";

/** The labels and area codes that do not line up. */
export default function Checks({ job }: ViewProps) {
  if (job.outputs.find(({ name }) => name === "checks")?.rows === 0) {
    return (
      <Card title={TITLE}>
        <Empty title="Nothing to fix">Every label and area code has its match.</Empty>
      </Card>
    );
  }
  return (
    <OutputTable
      job={job}
      name="checks"
      title={TITLE}
      columns={{
        severity: "Severity",
        source: "File",
        column: "Column",
        label: "Label",
        problem: "Problem",
        remedy: "Remedy",
      }}
      cells={{
        severity: ({ severity }) => (
          <Badge tone={severity === "error" ? "bad" : severity === "note" ? "plain" : "warning"}>
            {words(severity as string)}
          </Badge>
        ),
        remedy: ({ remedy }) => <Prose>{text(remedy)}</Prose>,
      }}
    />
  );
}
