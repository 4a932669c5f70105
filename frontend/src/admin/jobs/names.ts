/** Jobs have no names, so they are told apart by what they were run on. */
import { moment, text, words } from "../ui/format";
import type { JobBrief } from "./queries";

export const sourceOf = (job: JobBrief, resource: "study" | "geography") =>
  job.sources.find((source) => source.resource === resource)?.target;

export function jobSubject(job: JobBrief): string {
  const { name, outcome, group, layer, model, area, where } = job.parameters;
  const studies = job.sources.filter((source) => source.resource === "study");
  const place = studies.map((source) => source.target).join(", ") || sourceOf(job, "geography");
  const subset = Object.keys(where ?? {}).length > 0 && text(where);
  return [name ?? place, layer, outcome, group, area, model, subset]
    .filter((part) => typeof part === "string")
    .join(" · ");
}

export const jobLabel = (job: JobBrief) =>
  [words(job.kind), jobSubject(job), moment(job.created_at), job.id.slice(0, 6)]
    .filter(Boolean)
    .join(" · ");
