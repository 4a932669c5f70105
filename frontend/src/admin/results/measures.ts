/** The measures of a neighborhood or a community, as figures name them. */
import { number, percent } from "../ui/format";

export const MEASURES: Record<string, string> = {
  population: "Population",
  square_km: "Area (km²)",
  square_miles: "Area (square miles)",
  blocks: "Blocks",
  white_share: "White share",
  black_share: "Black share",
  hispanic_share: "Hispanic share",
  asian_share: "Asian share",
  democratic_share: "Democratic share",
  republican_share: "Republican share",
};

export const isShare = (measure: string) => measure.endsWith("_share") || measure === "overlap";

export const formatOf = (measure: string) => (value: number) =>
  isShare(measure) ? percent(value) : number(value);
