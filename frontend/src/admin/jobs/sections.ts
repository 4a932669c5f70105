/** Which parameters a kind's form shows first. Any that is not named here is under "More options". */
import { propertiesOf, type Schema } from "../forms/schema";
import type { Section } from "../forms/SchemaForm";

const section = (title: string, names: string, folded = false): Section => ({
  title,
  names: names.split(" "),
  folded,
});

const VOTING = [
  section("The survey", "survey area group demographics weight"),
  section("The vote", "outcome yes yes_label no_label"),
  section("The population", "tables count"),
  section("Election results", "areas result result_against votes levels"),
  section(
    "Labels and subsets",
    "reference no recode where leave_out any_part_hispanic hispanic_group",
    true,
  ),
  section("Turnout", "turnout turnout_formula turnout_rates", true),
  section("Calibration", "calibration group_targets", true),
  section("The model", "model baselines synthesis larger_areas nesting", true),
  section("Summaries", "interval breakdowns cohesion_threshold variance_levels", true),
];

const OWN_SECTIONS: Record<string, Section[]> = {
  mrp: VOTING,
  mrp_check: VOTING,
  population: VOTING,
};

/** Optional parameters that most people should look at. */
const PROMINENT: Record<string, string> = {
  geography_graph: "link_islands_within link paint_water reason",
  geography_remove: "source",
  drawings_export: "shapes where",
  describe: "where by",
  frame: "model where",
  fit: "model where",
  predict: "homes where against",
  evaluate: "where folds",
  consensus: "threshold together",
  drawn: "area where",
  plan: "study consensus",
  calibrate: "calibration group_targets areas result result_against",
  ei: "area mrp",
};

export function sectionsOf(kind: string, schema: Schema): Section[] {
  const first = [...(schema.required ?? []), ...(PROMINENT[kind]?.split(" ") ?? [])];
  const sections = OWN_SECTIONS[kind] ?? [{ title: "What to use", names: first }];
  const placed = new Set(sections.flatMap(({ names }) => names));
  const rest = propertiesOf(schema)
    .map(([name]) => name)
    .filter((name) => !placed.has(name));
  return [...sections, { title: "More options", names: rest, folded: true }];
}
