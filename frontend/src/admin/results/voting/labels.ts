/** What a result of `mrp` or `calibrate` is about. */
import type { Job } from "../../../api/client";
import { percent } from "../../ui/format";

export const ALL = "All";

export interface Estimate {
  area: string;
  group: string;
  mean: number | null;
  lower: number;
  upper: number;
  small_group: boolean;
}

export function about(job: Job) {
  const { levels, groups, sides, interval } = job.summary as {
    levels: [string, ...string[]];
    groups: [string, ...string[]];
    sides: [string, string];
    interval: number;
  };
  const [reference, ...others] = groups;
  return {
    levels,
    groups,
    reference,
    /** The groups that the reference is compared with, the widest first. */
    others: others.length > 1 ? [`Non-${reference}`, ...others] : others,
    share: sides[0] === "yes" ? "Share voting yes" : `${sides[0]} share`,
    intervals: `${percent(interval)} credible intervals`,
  };
}

export const SMALL_GROUP = "Group is 2% of voters or less";
