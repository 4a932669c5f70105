import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, Outlet, useNavigate, useParams } from "react-router";
import { api, body, type Job } from "../../api/client";
import { Page, Tabs } from "../layout/Page";
import { Confirm } from "../ui/Confirm";
import { count, duration, moment, words } from "../ui/format";
import { Failure, Loaded, Notice } from "../ui/states";
import { Diagnostics } from "./Diagnostics";
import { jobSubject } from "./names";
import { isActive, jobPath, jobQuery, useKind } from "./queries";
import { Status } from "./Status";

export default function JobPage() {
  const query = useQuery(jobQuery(useParams().id!));
  const job = query.data;
  const kind = useKind(job?.kind);
  return (
    <Page
      title={kind?.title ?? words(job?.kind ?? "job")}
      parent={["Jobs and results", "/jobs"]}
      note={job && <Byline job={job} />}
      actions={job && <Actions key={job.id} job={job} />}
    >
      <Loaded query={query}>
        {(job) => (
          <>
            {job.deleted_respondents > 0 && (
              <Notice tone="warning" title="Respondents were deleted after this was computed">
                The rows of {count(job.deleted_respondents, "respondent")} are gone from its tables,
                but estimates and totals still count them. Run it again, and any result it builds
                on, to leave them out.
              </Notice>
            )}
            <Diagnostics diagnostics={job.diagnostics} />
            <Tabs items={{ Result: ".", Tables: "tables", Details: "details" }} />
            <Outlet key={job.id} context={job} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Byline({ job }: { job: Job }) {
  const took = !isActive(job) && job.seconds !== null && `took ${duration(job.seconds)}`;
  return (
    <div className="row" role="status">
      <Status job={job} />
      {[jobSubject(job), moment(job.created_at), took].filter(Boolean).join(" · ")}
    </div>
  );
}

function Actions({ job }: { job: Job }) {
  const navigate = useNavigate();
  const path = jobPath(job.id);
  const rerun = useMutation({
    mutationFn: () => body(api.POST("/api/v1/jobs/{job_id}/rerun", path)),
    onSuccess: (next) => navigate(`/jobs/${next.id}`),
  });
  if (isActive(job)) {
    return (
      <Confirm
        action="Cancel job"
        question="Cancel this job?"
        danger
        run={() => api.POST("/api/v1/jobs/{job_id}/cancel", path)}
      >
        <p>Nothing that it has done so far is kept.</p>
      </Confirm>
    );
  }
  return (
    <>
      <Link className="button" to={`/run/${job.kind}?from=${job.id}`}>
        Change and run
      </Link>
      <button disabled={rerun.isPending} onClick={() => rerun.mutate()}>
        Run again
      </button>
      <Confirm
        action="Delete"
        question="Delete this job?"
        danger
        run={() => api.DELETE("/api/v1/jobs/{job_id}", path)}
        onDone={() => navigate("/jobs")}
      >
        <p>Its result is deleted for good. What it imported stays.</p>
      </Confirm>
      <Failure error={rerun.error} />
    </>
  );
}
