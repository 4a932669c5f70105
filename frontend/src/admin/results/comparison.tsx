/** Other results of the same kind, chosen to stand beside this one. */
import { useQueries, useQuery } from "@tanstack/react-query";
import type { Job } from "../../api/client";
import { SERIES } from "../figures/colors";
import { distinct } from "../figures/statistics";
import { jobLabel } from "../jobs/names";
import { jobQuery, jobsQuery } from "../jobs/queries";
import { rowsQuery } from "../outputs/queries";
import { useAddress } from "../ui/address";
import { Select } from "../ui/Select";
import { Failure } from "../ui/states";

const shortId = (id: string) => id.slice(0, 6);

export function useComparison(job: Job, label: string) {
  const [listed, setListed] = useAddress("compare");
  const ids = distinct(listed.split(",")).filter((id) => id && id !== job.id);
  const queries = useQueries({ queries: ids.map((id) => jobQuery(id)) });
  const candidates = useQuery(jobsQuery({ kind: [job.kind], status: ["succeeded"] }));
  const others = queries.flatMap(({ data }) => (data?.kind === job.kind ? [data] : []));
  const choices = (candidates.data?.items ?? [])
    .filter(({ id }) => id !== job.id && !ids.includes(id))
    .map((one) => [one.id, jobLabel(one)] as const);
  const controls = (
    <>
      {choices.length > 0 && ids.length < SERIES.length - 1 && (
        <Select
          label={label}
          value=""
          choices={[["", "Choose…"], ...choices]}
          onChange={(id) => setListed([...ids, id].join())}
        />
      )}
      {ids.map((id) => (
        <button key={id} onClick={() => setListed(ids.filter((other) => other !== id).join())}>
          Remove {shortId(id)}
        </button>
      ))}
      <Failure error={queries.find(({ error }) => error)?.error ?? null} />
    </>
  );
  return { others, controls };
}

/** One table of several jobs. Each row's `series` is its job's place in the list. */
export function useRowsOfEach<T>(jobs: Job[], name: string) {
  const queries = useQueries({ queries: jobs.map(({ id }) => rowsQuery<T>(id, name)) });
  const rows = queries.flatMap(({ data = [] }, series) => data.map((row) => ({ ...row, series })));
  return {
    data: queries[0]?.data && rows,
    error: queries.find(({ error }) => error)?.error ?? null,
    refetch: () => queries.map((query) => query.refetch()),
  };
}

/** For a legend: a fit's preset and study, and enough of its id to tell it from the next. */
export function fitName({ id, parameters }: Job): string {
  const model = String(parameters.model);
  return `${/^\w{1,20}$/.test(model) ? model : "Formula"}, ${String(parameters.study)} (${shortId(id)})`;
}
