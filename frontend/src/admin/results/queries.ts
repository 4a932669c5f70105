/** Results in the compact forms that figures need. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Feature, FeatureCollection, Geometry } from "geojson";
import { api, body, type Job } from "../../api/client";
import type { Bounds } from "../../map/tiles";
import { conditions, type Where } from "../outputs/queries";

export interface ViewProps {
  job: Job;
}

export const columnsOf = (job: Job, name: string) =>
  job.outputs.find((output) => output.name === name)?.columns ?? [];

export const hasOutput = (job: Job, name: string) => columnsOf(job, name).length > 0;

/** Some columns of an output, each as a list. Those that it lacks are left out. */
export function useColumns<T>(job: Job, name: string, wanted: string[], where: Where = {}) {
  const query = {
    column: wanted.filter((column) => columnsOf(job, name).includes(column)),
    where: conditions(where),
  };
  const params = { path: { job_id: job.id, name }, query };
  return useQuery({
    queryKey: ["output", job.id, name, "columns", query],
    staleTime: Infinity,
    queryFn: async () =>
      (await body(api.GET("/api/v1/jobs/{job_id}/outputs/{name}/columns", { params }))) as T,
  });
}

/** A map output's shapes. With `band` and `breaks`, one shape for each class of that column. */
export function useShapes<Properties>(
  job: Job,
  name: string,
  query: { band?: string; breaks?: number[] } = {},
) {
  const params = { path: { job_id: job.id, name }, query };
  return useQuery({
    queryKey: ["output", job.id, name, "light shapes", query],
    staleTime: Infinity,
    queryFn: () =>
      body<unknown>(api.GET("/api/v1/jobs/{job_id}/outputs/{name}/shapes", { params })) as Promise<
        FeatureCollection<Geometry, Properties>
      >,
  });
}

export interface Outline {
  geometry: Geometry;
  bounds: Bounds;
  point: [number, number];
}

/** Blocks of the job's geography as one shape, or null for none. */
export function useOutline(job: Job, geoids: string[] = []) {
  const path = { name: job.summary.geography as string };
  const request = { params: { path }, body: { geoids } };
  return useQuery({
    queryKey: ["outline", path.name, geoids],
    staleTime: Infinity,
    placeholderData: keepPreviousData,
    queryFn: async () =>
      geoids.length
        ? ((await body(
            api.POST("/api/v1/geographies/{name}/outline", request),
          )) as unknown as Outline)
        : null,
  });
}

interface Paint {
  color: string;
  width?: number;
  fill?: string;
}

/** Shapes for a block map. Those that have not arrived are left out. */
export function painted(shapes: [Geometry | null | undefined, Paint][]): FeatureCollection {
  const features = shapes.flatMap(([geometry, properties]): Feature[] =>
    geometry ? [{ type: "Feature", geometry, properties }] : [],
  );
  return { type: "FeatureCollection", features };
}

export const pointOf = (outline?: Outline | null): Geometry | undefined =>
  outline ? { type: "Point", coordinates: outline.point } : undefined;
