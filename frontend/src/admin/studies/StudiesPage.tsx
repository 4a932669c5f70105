import { Link } from "react-router";
import { Page } from "../layout/Page";
import { Card } from "../ui/Card";
import { moment, number } from "../ui/format";
import { PagedTable } from "../ui/PagedTable";
import { Empty } from "../ui/states";
import { StateBadge } from "./badges";
import { listStudies } from "./queries";

export default function StudiesPage() {
  return (
    <Page
      title="Studies"
      note="A study asks people to draw on one geography, and keeps their drawings and answers."
      actions={
        <Link className="button primary" to="/new-study">
          New study
        </Link>
      }
    >
      <Card title="Your studies">
        <PagedTable
          label="Studies"
          queryKey={["studies"]}
          load={listStudies}
          rowKey={({ name }) => name}
          empty={
            <Empty title="No studies yet">
              <p>Start one, or ask an administrator to give you a colleague's.</p>
            </Empty>
          }
          columns={[
            { title: "Name", cell: ({ name }) => <Link to={name}>{name}</Link> },
            { title: "State", cell: (study) => <StateBadge state={study.state} /> },
            { title: "Geography", cell: (study) => study.geography },
            { title: "Started", cell: (study) => moment(study.created_at) },
            {
              title: "Drawings",
              numeric: true,
              cell: (study) => number(study.respondents.submitted ?? 0),
            },
          ]}
        />
      </Card>
    </Page>
  );
}
