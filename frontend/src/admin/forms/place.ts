/** Where in a form a field stands, which decides its label and what it suggests. */
import { words } from "../ui/format";
import type { Schema, Values } from "./schema";

export interface Place {
  /** The nearest named property. The items of a list or a map share it. */
  name: string;
  /** The objects around the field, the nearest first. */
  around: Values[];
  /** Inside a map, the entry's key. */
  key?: string;
}

export interface ControlProps {
  /** Of the element that the label points to. */
  id: string;
  label: string;
  schema: Schema;
  place: Place;
  value: unknown;
  required: boolean;
  onChange: (value: unknown) => void;
}

/** Another parameter's value, from the nearest object that has one. */
export const lookUp = (place: Place, name: string): unknown =>
  place.around.find((values) => values[name] !== undefined)?.[name];

export function lookUpText(place: Place, name: string): string | undefined {
  const value = lookUp(place, name);
  return typeof value === "string" ? value : undefined;
}

// Where a parameter's name would puzzle someone who has not read the API.
const LABELS: Record<string, string> = {
  acs: "Add American Community Survey data",
  acs_year: "American Community Survey year",
  against: "Compare with another fit",
  any_part_hispanic: "Hispanic origin column",
  areas: "Table of areas",
  consensus: "Consensus result",
  count: "Count column",
  crs: "Coordinate system",
  df: "Degrees of freedom",
  fewest: "Fewest people shown",
  folds: "Cross-validation folds",
  given: "Blocks known to be in or out",
  group_sd: "Group SD",
  into: "New column",
  keep: "Simulations to keep",
  link_islands_within: "Link islands within (meters)",
  map_origins: "Other map hosts",
  allowed_origins: "Sites that may embed it",
  min_probability: "Least probability listed",
  mrp: "Survey estimate",
  no: "Answers against",
  no_label: "Name of the other side",
  respondent_sd: "Respondent SD",
  shapes: "Include shapes",
  previews: "Include previews",
  excluded: "Include excluded drawings",
  strings: "Wording",
  tables: "Census tables",
  threshold: "Agreement needed",
  tiger_year: "TIGER/Line year",
  tune: "Warm-up steps",
  where: "Keep only",
  yes: "Answers for",
  yes_label: "Name of this side",
};

export const labelOf = (name: string) => LABELS[name] ?? words(name);
