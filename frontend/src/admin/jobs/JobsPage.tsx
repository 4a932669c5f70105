import { Link } from "react-router";
import { Page } from "../layout/Page";
import { useAddress, useAddressChange } from "../ui/address";
import { Card } from "../ui/Card";
import { Select } from "../ui/Select";
import { JobList } from "./JobList";
import { useKinds, type JobBrief } from "./queries";
import { STATUSES } from "./Status";
import { Workers } from "./Workers";

export default function JobsPage() {
  const [kind] = useAddress("kind");
  const [status] = useAddress("status");
  const change = useAddressChange();
  const kinds = useKinds().data ?? [];
  return (
    <Page
      title="Jobs and results"
      actions={
        <Link className="button primary" to="/run">
          New analysis
        </Link>
      }
    >
      <Workers />
      <Card title="Jobs">
        <div className="controls">
          <Select
            label="Kind"
            value={kind}
            choices={[["", "All"], ...kinds.map((one) => [one.name, one.title] as const)]}
            onChange={(kind) => change({ kind, offset: "" })}
          />
          <Select
            label="Status"
            value={status}
            choices={[
              ["", "All"],
              ...Object.entries(STATUSES).map(([one, [label]]) => [one, label] as const),
            ]}
            onChange={(status) => change({ status, offset: "" })}
          />
        </div>
        <JobList
          filters={{
            kind: kind ? [kind] : [],
            status: status ? [status as JobBrief["status"]] : [],
          }}
        />
      </Card>
    </Page>
  );
}
