import { Link } from "react-router";
import { duration, MISSING, moment, words } from "../ui/format";
import { PagedTable } from "../ui/PagedTable";
import { Empty } from "../ui/states";
import { jobSubject } from "./names";
import { isActive, listJobs, useKinds, type JobFilters } from "./queries";
import { Progress, Status } from "./Status";

export function JobList({ filters, paged }: { filters: JobFilters; paged?: boolean }) {
  const kinds = useKinds().data;
  return (
    <PagedTable
      label="Jobs"
      queryKey={["jobs", filters]}
      load={(window) => listJobs({ ...window, ...filters })}
      refresh={(jobs) => (jobs.some(isActive) ? 1000 : 5000)}
      paged={paged}
      rowKey={(job) => job.id}
      empty={
        <Empty title="No jobs here yet">
          <p>Imports and analyses run as jobs, and keep their results.</p>
        </Empty>
      }
      columns={[
        {
          title: "Job",
          cell: (job) => (
            <>
              <Link to={`/jobs/${job.id}`}>
                {kinds?.find((kind) => kind.name === job.kind)?.title ?? words(job.kind)}
              </Link>
              <div className="muted subject">{jobSubject(job)}</div>
            </>
          ),
        },
        {
          title: "Status",
          cell: (job) => (job.status === "running" ? <Progress job={job} /> : <Status job={job} />),
        },
        { title: "By", cell: (job) => job.owner ?? MISSING },
        {
          title: "Submitted",
          cell: (job) => <span className="nowrap">{moment(job.created_at)}</span>,
        },
        {
          title: "Time",
          numeric: true,
          cell: (job) => (job.seconds === null ? MISSING : duration(job.seconds)),
        },
      ]}
    />
  );
}
