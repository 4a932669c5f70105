import { Link } from "react-router";
import type { Job } from "../../api/client";
import { propertiesOf } from "../forms/schema";
import { newJobAddress } from "../ui/address";
import { sourceOf } from "./names";
import { useKinds, type Kind } from "./queries";

type Step = [label: string, address: string];

/** The kinds whose schema takes this job's result. */
function buildingOn(job: Job, kinds: Kind[]): Step[] {
  return kinds.flatMap((kind): Step[] => {
    const taking = propertiesOf(kind.parameters).find(([, property]) =>
      property["x-kinds"]?.includes(job.kind),
    );
    return taking ? [[kind.title, newJobAddress(kind.name, { [taking[0]]: job.id })]] : [];
  });
}

function following(job: Job): Step[] {
  const study = sourceOf(job, "study");
  const geography = sourceOf(job, "geography") ?? String(job.parameters.name);
  if (job.kind.startsWith("geography_")) {
    return [
      ["Open the geography", `/geographies/${geography}`],
      ["Start a study on it", `/new-study?geography=${geography}`],
    ];
  }
  if (job.kind === "drawings_import" || job.kind === "survey_import") {
    return [
      ["Open the study", `/studies/${study}`],
      ["Map answers to traits", `/studies/${study}/traits`],
      ["Fit the neighborhood model", newJobAddress("fit", { study })],
    ];
  }
  if (job.kind === "mrp_check") return [["Go on to the estimate", `/run/mrp?from=${job.id}`]];
  return [];
}

export function NextSteps({ job }: { job: Job }) {
  const steps = [...following(job), ...buildingOn(job, useKinds().data ?? [])];
  if (steps.length === 0) return null;
  return (
    <nav className="row" aria-label="Next steps">
      <span className="muted">Next:</span>
      {steps.map(([label, address]) => (
        <Link key={address} className="button small" to={address}>
          {label}
        </Link>
      ))}
    </nav>
  );
}
