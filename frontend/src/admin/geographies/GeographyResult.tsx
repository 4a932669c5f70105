import type { Job } from "../../api/client";
import { outputAddress } from "../outputs/queries";
import { Card, Facts } from "../ui/Card";
import { percent, text, words } from "../ui/format";
import { HealthSummary } from "./HealthSummary";
import type { Health } from "./queries";

/** What a job did to a geography, as it stood then. */
export default function GeographyResult({ job }: { job: Job }) {
  if (!("adjacent_pairs" in job.summary)) {
    const facts = Object.entries(job.summary).map(([name, value]): [string, string] => [
      words(name),
      name.endsWith("_matched") && typeof value === "number" ? percent(value, 1) : text(value),
    ]);
    return (
      <Card title="What changed">
        <Facts items={Object.fromEntries(facts)} />
      </Card>
    );
  }
  return (
    <>
      <HealthSummary health={job.summary as Health} />
      {job.kind === "geography_report" && (
        <Card title="Map">
          <img
            src={outputAddress(job.id, "map")}
            alt="Pieces, islands, water, repairs and links"
            width="100%"
          />
        </Card>
      )}
    </>
  );
}
