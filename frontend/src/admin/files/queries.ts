import { queryOptions } from "@tanstack/react-query";
import { api, body, everything } from "../../api/client";

export const filePath = (id: string) => ({ params: { path: { file_id: id } } });

export const listFiles = (query: { limit: number; offset: number }) =>
  api.GET("/api/v1/files", { params: { query } });

export const filesQuery = queryOptions({
  queryKey: ["files"],
  queryFn: () => everything(listFiles),
});

export const fileQuery = (id: string) =>
  queryOptions({
    queryKey: ["files", id],
    queryFn: () => body(api.GET("/api/v1/files/{file_id}", filePath(id))),
  });

/** A stored file never changes. */
export const columnsQuery = (id: string) =>
  queryOptions({
    queryKey: ["files", id, "columns"],
    queryFn: () => body(api.GET("/api/v1/files/{file_id}/columns", filePath(id))),
    staleTime: "static",
    retryOnMount: false,
  });
