import { useState } from "react";
import { useOutletContext } from "react-router";
import type { Job } from "../../api/client";
import { Parameters } from "../forms/Parameters";
import { Card, Facts } from "../ui/Card";
import { Copyable } from "../ui/Copyable";
import { moment } from "../ui/format";
import { Log } from "./Log";
import { useKind } from "./queries";

export default function DetailsTab() {
  const job = useOutletContext<Job>();
  const kind = useKind(job.kind);
  return (
    <div className="columns">
      <Card title="Parameters">
        {kind && <Parameters schema={kind.parameters} values={job.parameters} />}
      </Card>
      <div className="stack">
        {job.status === "succeeded" && kind?.methods && <Bundle job={job} methods={kind.methods} />}
        <Card title="Log">
          <Log job={job} />
        </Card>
        <Card title="Record">
          <Facts
            items={{
              Id: <code>{job.id}</code>,
              "Submitted by": job.owner,
              Submitted: moment(job.created_at),
              Started: job.started_at && moment(job.started_at),
              Finished: job.finished_at && moment(job.finished_at),
            }}
          />
          <details>
            <summary>Software versions and input hashes</summary>
            <Facts items={{ ...job.versions, ...job.input_hashes }} />
          </details>
        </Card>
      </div>
    </div>
  );
}

function Bundle({ job, methods }: { job: Job; methods: string }) {
  const [withRespondents, setWithRespondents] = useState(false);
  return (
    <Card
      title="For a paper"
      note="The bundle has the tables, with the parameters, seeds and versions that reproduce them."
    >
      <label className="check">
        <input
          type="checkbox"
          checked={withRespondents}
          onChange={(event) => setWithRespondents(event.target.checked)}
        />
        Include uploaded files and respondents' rows, which can show where they live
      </label>
      <div>
        <a
          className="button primary"
          href={`/api/v1/jobs/${job.id}/bundle?respondent_data=${withRespondents}`}
          download
        >
          Download the bundle
        </a>
      </div>
      <Copyable label="the methods paragraph" text={methods} />
    </Card>
  );
}
