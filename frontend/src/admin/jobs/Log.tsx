import type { Job } from "../../api/client";

export function Log({ job }: { job: Job }) {
  if (job.log.length === 0) return <p className="muted">The log is empty.</p>;
  return (
    <pre role="group" aria-label="Log" tabIndex={0}>
      {job.log
        .map(({ at, message }) => `${new Date(at).toLocaleTimeString()}  ${message}`)
        .join("\n")}
    </pre>
  );
}
