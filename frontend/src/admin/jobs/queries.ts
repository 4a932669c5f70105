import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, body, type Schemas } from "../../api/client";
import type { operations } from "../../api/schema";

export type JobBrief = Schemas["JobBrief"];
export type Kind = Schemas["KindOut"];
export type JobFilters = NonNullable<operations["list_jobs"]["parameters"]["query"]>;

export const isActive = (job: JobBrief) => job.status === "queued" || job.status === "running";

export const jobPath = (id: string) => ({ params: { path: { job_id: id } } });

/** Follows the job until it ends. */
export const jobQuery = (id: string) =>
  queryOptions({
    queryKey: ["jobs", id],
    queryFn: () => body(api.GET("/api/v1/jobs/{job_id}", jobPath(id))),
    refetchInterval: ({ state }) => (state.data && isActive(state.data) ? 700 : false),
  });

export const listJobs = (query: JobFilters) => api.GET("/api/v1/jobs", { params: { query } });

export const jobsQuery = (filters: JobFilters) =>
  queryOptions({ queryKey: ["jobs", filters], queryFn: () => body(listJobs(filters)) });

export const useKinds = () =>
  useQuery({
    queryKey: ["kinds"],
    queryFn: () => body(api.GET("/api/v1/kinds")),
    staleTime: "static",
  });

export const useKind = (name?: string) => useKinds().data?.find((kind) => kind.name === name);

export const useWorkers = () =>
  useQuery({
    queryKey: ["workers"],
    queryFn: () => body(api.GET("/api/v1/workers")),
    refetchInterval: 5000,
  });

/** Every kind's route has the same shape, and the server checks the parameters. */
export const submitJob = (kind: string, parameters: Record<string, unknown>) =>
  body(
    api.POST(`/api/v1/jobs/${kind}` as "/api/v1/jobs/fit", {
      body: parameters as Schemas["FitParameters"],
    }),
  );
