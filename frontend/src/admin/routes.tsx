/** Every view's address. Each one's code is fetched when it is first opened. */
import type { ComponentType } from "react";
import { createBrowserRouter, type RouteObject } from "react-router";
import { Broken, NotFound } from "./layout/errors";
import { Layout } from "./layout/Layout";
import { Loading } from "./ui/states";

function view(
  path: string,
  load: () => Promise<{ default: ComponentType }>,
  children?: RouteObject[],
): RouteObject {
  const lazy = async () => ({ Component: (await load()).default });
  return path ? { path, lazy, children } : { index: true, lazy };
}

const VIEWS = [
  view("", () => import("./layout/HomePage")),
  view("geographies", () => import("./geographies/GeographiesPage")),
  view("geographies/:name", () => import("./geographies/GeographyPage"), [
    view("", () => import("./geographies/HealthTab")),
    view("attributes", () => import("./geographies/AttributesTab")),
    view("layers", () => import("./geographies/LayersTab")),
  ]),
  view("studies", () => import("./studies/StudiesPage")),
  view("new-study", () => import("./studies/NewStudyPage")),
  view("studies/:name", () => import("./studies/StudyPage"), [
    view("", () => import("./studies/OverviewTab")),
    view("settings", () => import("./studies/SettingsTab")),
    view("arms", () => import("./studies/ArmsTab")),
    view("wording", () => import("./studies/WordingTab")),
    view("preview", () => import("./studies/PreviewTab")),
    view("launch", () => import("./studies/LaunchTab")),
    view("respondents", () => import("./studies/RespondentsTab")),
    view("respondents/one", () => import("./studies/RespondentTab")),
    view("traits", () => import("./studies/TraitsTab")),
    view("analyses", () => import("./studies/AnalysesTab")),
  ]),
  view("run", () => import("./jobs/KindsPage")),
  view("run/:kind", () => import("./jobs/NewJobPage")),
  view("jobs", () => import("./jobs/JobsPage")),
  view("jobs/:id", () => import("./jobs/JobPage"), [
    view("", () => import("./jobs/ResultTab")),
    view("tables", () => import("./jobs/TablesTab")),
    view("details", () => import("./jobs/DetailsTab")),
  ]),
  view("files", () => import("./files/FilesPage")),
  view("keys", () => import("./accounts/KeysPage")),
  view("password", () => import("./accounts/PasswordPage")),
  view("accounts", () => import("./accounts/AccountsPage")),
  view("accounts/:name", () => import("./accounts/GrantsPage")),
  view("audit", () => import("./accounts/AuditPage")),
  { path: "*", Component: NotFound },
];

export const router = createBrowserRouter(
  [
    {
      Component: Layout,
      HydrateFallback: Loading,
      children: [{ ErrorBoundary: Broken, children: VIEWS }],
    },
  ],
  { basename: "/admin" },
);
