import { Link, useNavigate, useOutletContext } from "react-router";
import { submitJob } from "../jobs/queries";
import { newJobAddress } from "../ui/address";
import { Card } from "../ui/Card";
import { Confirm } from "../ui/Confirm";
import { MISSING, percent, text, words } from "../ui/format";
import { Table } from "../ui/Table";
import type { Health } from "./queries";

const share = (value: unknown) => (typeof value === "number" ? percent(value, 1) : MISSING);

export default function LayersTab() {
  const { name: geography, layers } = useOutletContext<Health>();
  const navigate = useNavigate();
  return (
    <Card
      title="Layers"
      note="Streets, water, landmarks, precincts and tables. The blocks' attributes come from them."
      actions={
        <Link className="button" to={newJobAddress("geography_add", { geography })}>
          Add a layer
        </Link>
      }
    >
      <Table
        label="Layers"
        rows={layers}
        rowKey={({ kind, source }) => `${kind} ${source}`}
        columns={[
          { title: "Kind", cell: ({ kind }) => words(kind) },
          { title: "From", cell: ({ source }) => source },
          { title: "Rows", numeric: true, cell: ({ report }) => text(report.rows) },
          { title: "Rows used", numeric: true, cell: ({ report }) => share(report.rows_matched) },
          {
            title: "Blocks covered",
            numeric: true,
            cell: ({ report }) => share(report.blocks_matched),
          },
          {
            title: "Action",
            numeric: true,
            cell: ({ kind: layer, source }) =>
              layer !== "blocks" && (
                <Confirm
                  action="Remove"
                  question={`Remove ${source}?`}
                  danger
                  small
                  run={async () => {
                    const job = await submitJob("geography_remove", { geography, layer, source });
                    await navigate(`/jobs/${job.id}`);
                  }}
                >
                  <p>The attributes that came from it go too. Finished results do not change.</p>
                </Confirm>
              ),
          },
        ]}
      />
    </Card>
  );
}
