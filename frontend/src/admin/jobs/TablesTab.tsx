import { useOutletContext } from "react-router";
import type { Job } from "../../api/client";
import { Downloads, OutputTable } from "../outputs/OutputTable";
import { useAddress } from "../ui/address";
import { Card } from "../ui/Card";
import { number, words } from "../ui/format";
import { Prose } from "../ui/Prose";
import { Badge, Empty } from "../ui/states";
import { Table } from "../ui/Table";

export default function TablesTab() {
  const job = useOutletContext<Job>();
  const [shown, show] = useAddress("table");
  const outputs = job.outputs.filter((output) => !output.internal);
  if (outputs.length === 0) return <Empty title="This job has no tables" />;
  return (
    <>
      <OutputTable job={job} name={shown} />
      <Card title="Everything this job made">
        <Table
          label="Outputs"
          rows={outputs}
          columns={[
            {
              title: "Name",
              cell: (output) => (
                <>
                  <strong>{words(output.name)}</strong>{" "}
                  {output.personal && <Badge tone="warning">Respondents' rows</Badge>}
                  <div className="muted subject">
                    <Prose>{output.description}</Prose>
                  </div>
                </>
              ),
            },
            { title: "Rows", numeric: true, cell: ({ rows }) => rows !== null && number(rows) },
            {
              title: "View or download",
              numeric: true,
              cell: (output) => (
                <div className="row">
                  {output.form !== "file" && (
                    <button
                      className="small"
                      aria-label={`View: ${words(output.name)}`}
                      onClick={() => {
                        show(output.name);
                        scrollTo(0, 0);
                      }}
                    >
                      View
                    </button>
                  )}
                  <Downloads job={job} output={output} />
                </div>
              ),
            },
          ]}
        />
      </Card>
    </>
  );
}
