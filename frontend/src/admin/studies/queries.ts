import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { useOutletContext } from "react-router";
import { api, body, everything, type Schemas } from "../../api/client";

export type Study = Schemas["StudyReply"];

export const studyPath = (name: string) => ({ params: { path: { name } } });

export const listStudies = (query: { limit: number; offset: number }) =>
  api.GET("/api/v1/studies", { params: { query } });

export const studiesQuery = queryOptions({
  queryKey: ["studies"],
  queryFn: () => everything(listStudies),
});

export const studyQuery = (name: string) =>
  queryOptions({
    queryKey: ["studies", name],
    queryFn: () => body(api.GET("/api/v1/studies/{name}", studyPath(name))),
  });

export const traitsQuery = (name: string) =>
  queryOptions({
    queryKey: ["studies", name, "traits"],
    queryFn: () => body(api.GET("/api/v1/studies/{name}/traits", studyPath(name))),
  });

/** The study of the page that a tab is in. */
export const useStudy = () => useOutletContext<Study>();

export const useStudyForm = () =>
  useQuery({
    queryKey: ["study form"],
    queryFn: () => body(api.GET("/api/v1/forms/study")),
    staleTime: "static",
  });

export const useStudyChange = (name: string) =>
  useMutation({
    mutationFn: (changes: Schemas["StudySettings"]) =>
      body(api.PATCH("/api/v1/studies/{name}", { ...studyPath(name), body: changes })),
  });
