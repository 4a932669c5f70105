/** What a text field offers as it is typed in: a file's columns, a column's levels, a study's traits. */
import { useQueries, useQuery } from "@tanstack/react-query";
import { columnsQuery } from "../files/queries";
import { healthQuery } from "../geographies/queries";
import { sourceOf } from "../jobs/names";
import { jobQuery } from "../jobs/queries";
import { studyQuery, traitsQuery } from "../studies/queries";
import { lookUp, lookUpText, type Place } from "./place";
import { listOf } from "./schema";

interface Source {
  /** The parameters that name the files. */
  files?: string[];
  traits?: boolean;
  attributes?: boolean;
  /** Offer this column's or trait's values, in place of the names. */
  levelsOf?: string;
  /** A parameter whose own values are the choices. */
  values?: string;
}

const SURVEY = ["survey"];
const levels = (place: Place, parameter: string): Source => ({
  files: SURVEY,
  levelsOf: lookUpText(place, parameter) ?? "",
});

function sourceFor(place: Place, isKey: boolean): Source {
  const levelsOf = isKey ? undefined : place.key;
  switch (place.name) {
    case "where":
    case "traits":
    case "by": {
      const table = ["file", "survey", "precincts"].find((name) => lookUp(place, name));
      return table ? { files: [table], levelsOf } : { traits: true, levelsOf };
    }
    case "reference":
    case "hispanic_group":
    case "values":
      return levels(place, "group");
    case "yes":
    case "no":
      return levels(place, "outcome");
    case "leave_out":
      return levels(place, "area");
    case "levels":
      if (isKey) return levels(place, "column");
      return place.key === undefined ? { files: ["areas", "larger_areas"] } : {};
    case "baselines":
      return isKey ? { values: "demographics" } : { files: SURVEY, levelsOf };
    case "breakdowns":
      return { values: "demographics" };
    case "nesting":
    case "variance_levels":
      return { values: "levels" };
    case "column":
      return { files: SURVEY };
    case "count":
      return { files: ["tables"] };
    case "id_column":
    case "blocks_column":
    case "home_column":
    case "keep_columns":
      return { files: ["file"] };
    case "attribute":
    case "units":
      return { attributes: true };
    case "language":
      return { values: "languages" };
    case "strings":
      return isKey ? { values: place.key === undefined ? "languages" : "string_names" } : {};
    default:
      return {};
  }
}

/** The study and the geography that a form is about, also by way of its fit. */
export function useSubject(place: Place, enabled = true) {
  const fitId = lookUpText(place, "fit") ?? "";
  const fit = useQuery({ ...jobQuery(fitId), enabled: enabled && fitId !== "" }).data;
  const study = lookUpText(place, "study") ?? (fit && sourceOf(fit, "study")) ?? "";
  const record = useQuery({ ...studyQuery(study), enabled: enabled && study !== "" }).data;
  return { study, geography: lookUpText(place, "geography") ?? record?.geography ?? "" };
}

export function useSuggestions(place: Place, isKey = false): string[] {
  const source = sourceFor(place, isKey);
  const given = (name: string) => listOf(lookUp(place, name)).map(String);
  const { study, geography } = useSubject(place, Boolean(source.traits ?? source.attributes));
  const files = useQueries({ queries: (source.files ?? []).flatMap(given).map(columnsQuery) });
  const traits = useQuery({ ...traitsQuery(study), enabled: Boolean(source.traits && study) }).data;
  const health = useQuery({
    ...healthQuery(geography),
    enabled: Boolean(source.attributes && geography),
  }).data;

  if (source.values) return given(source.values);
  if (source.attributes) return health?.attributes.map(({ name }) => name) ?? [];
  const columns = source.traits
    ? (traits?.traits ?? []).map(({ name, values }) => ({ name, levels: Object.keys(values) }))
    : files.flatMap((file) => file.data?.columns ?? []);
  if (source.levelsOf === undefined) return [...new Set(columns.map(({ name }) => name))];
  return columns.find(({ name }) => name === source.levelsOf)?.levels ?? [];
}
