import { queryOptions } from "@tanstack/react-query";
import { api, body, everything, type Schemas } from "../../api/client";

export type Health = Schemas["vicinage__studies__geographies__health__Health"];

export const listGeographies = (query: { limit: number; offset: number }) =>
  api.GET("/api/v1/geographies", { params: { query } });

export const geographiesQuery = queryOptions({
  queryKey: ["geographies"],
  queryFn: () => everything(listGeographies),
});

export const healthQuery = (name: string) =>
  queryOptions({
    queryKey: ["geographies", name, "health"],
    queryFn: () =>
      body(api.GET("/api/v1/geographies/{name}/health", { params: { path: { name } } })),
  });
