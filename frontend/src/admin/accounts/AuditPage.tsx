import { api } from "../../api/client";
import { Page } from "../layout/Page";
import { Card } from "../ui/Card";
import { moment, text, words } from "../ui/format";
import { PagedTable } from "../ui/PagedTable";
import { Empty } from "../ui/states";

export default function AuditPage() {
  return (
    <Page title="Audit log" note="Exports, deletions and changes of access.">
      <Card title="Latest first">
        <PagedTable
          label="Audit log"
          queryKey={["audit"]}
          load={(query) => api.GET("/api/v1/audit", { params: { query } })}
          rowKey={({ id }) => id}
          empty={<Empty title="Nothing has been recorded yet" />}
          columns={[
            { title: "When", cell: ({ at }) => <span className="nowrap">{moment(at)}</span> },
            { title: "Who", cell: ({ account }) => account },
            { title: "Did", cell: ({ action }) => words(action) },
            { title: "To", cell: ({ target }) => target },
            {
              title: "Details",
              cell: ({ details }) => <div className="muted subject">{text(details)}</div>,
            },
          ]}
        />
      </Card>
    </Page>
  );
}
