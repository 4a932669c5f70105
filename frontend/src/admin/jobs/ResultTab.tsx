import { lazy, Suspense } from "react";
import { Link, useOutletContext } from "react-router";
import type { Job } from "../../api/client";
import { Results } from "../results";
import { Card } from "../ui/Card";
import { Prose } from "../ui/Prose";
import { Empty, Loading, Notice } from "../ui/states";
import { Log } from "./Log";
import { NextSteps } from "./NextSteps";
import { Progress } from "./Status";
import { Waiting } from "./Workers";

const GeographyResult = lazy(() => import("../geographies/GeographyResult"));
const ImportResult = lazy(() => import("../studies/ImportResult"));
const ExportResult = lazy(() => import("../studies/ExportResult"));

const ADVICE: Record<string, string> = {
  invalid_input: "Correct the file or the setting named above, then run it again.",
  too_large: "Ask for less at a time, then run it again.",
  not_found: "Something that it needs is missing. Choose it anew, then run it again.",
  conflict: "Settle what stands in the way, then run it again.",
  forbidden: "Ask an administrator for access, then run it again.",
  unavailable: "This may pass. Wait a few minutes, then run it again.",
};
const OTHER_ADVICE =
  "Run it once more. If it fails again, send this page's address to whoever runs the server.";

export default function ResultTab() {
  const job = useOutletContext<Job>();
  switch (job.status) {
    case "queued":
    case "running":
      return (
        <Card title="Under way" note="You can leave this page: the job goes on without it.">
          {job.status === "queued" ? <Waiting job={job} /> : <Progress job={job} />}
          <Log job={job} />
        </Card>
      );
    case "cancelled":
      return <Empty title="This job was cancelled, and nothing of it was kept" />;
    case "failed":
      return (
        <Notice tone="bad" title="This job failed, and changed nothing">
          <p className="lines">
            <Prose>{job.error?.message ?? ""}</Prose>
          </p>
          <p>{ADVICE[job.error?.code ?? ""] ?? OTHER_ADVICE}</p>
          <Link className="button" to={`/run/${job.kind}?from=${job.id}`}>
            Open its form
          </Link>
        </Notice>
      );
    case "succeeded":
      return (
        <>
          <NextSteps job={job} />
          <Suspense fallback={<Loading />}>
            <Result job={job} />
          </Suspense>
        </>
      );
  }
}

function Result({ job }: { job: Job }) {
  if (job.kind.startsWith("geography_")) return <GeographyResult job={job} />;
  if (job.kind === "drawings_import" || job.kind === "survey_import")
    return <ImportResult job={job} />;
  if (job.kind === "drawings_export") return <ExportResult job={job} />;
  return <Results job={job} />;
}
