import { duration, percent } from "../ui/format";
import { Badge, type Tone } from "../ui/states";
import type { JobBrief } from "./queries";

export const STATUSES: Record<JobBrief["status"], [label: string, tone: Tone]> = {
  queued: ["Queued", "plain"],
  running: ["Running", "info"],
  succeeded: ["Succeeded", "good"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled", "plain"],
};

/** The status, and whatever should make a reader wary of the result. */
export function Status({ job }: { job: JobBrief }) {
  const [label, tone] = STATUSES[job.status];
  return (
    <span className="row">
      <Badge tone={tone}>{label}</Badge>
      {job.diagnostics_passed === false && <Badge tone="warning">Failed a check</Badge>}
      {job.deleted_respondents > 0 && <Badge tone="warning">Respondents deleted</Badge>}
    </span>
  );
}

export function Progress({ job }: { job: JobBrief }) {
  const left =
    job.seconds_left === null ? "" : `, about ${duration(Math.ceil(job.seconds_left))} left`;
  return (
    <div>
      <progress value={job.progress} aria-label="Progress" />
      <div className="muted">
        {job.step || "Starting"}: {percent(job.progress)}
        {left}
      </div>
    </div>
  );
}
