import type { Job } from "../../api/client";
import { Downloads, OutputTable } from "../outputs/OutputTable";
import { Card, Stats } from "../ui/Card";
import { text, words } from "../ui/format";

export default function ExportResult({ job }: { job: Job }) {
  const leftOut = Object.entries(job.summary.left_out ?? {}).map(
    ([reason, people]) => [`Left out: ${words(reason).toLowerCase()}`, text(people)] as const,
  );
  const drawings = job.outputs.find((output) => output.personal);
  return (
    <>
      <Stats items={{ Drawings: text(job.summary.drawings), ...Object.fromEntries(leftOut) }} />
      <Card
        title="Download the drawings"
        note="The file shows where respondents live. Store it as you would their addresses. Downloads are logged."
        actions={drawings && <Downloads job={job} output={drawings} />}
      />
      <OutputTable job={job} name="codebook" />
    </>
  );
}
