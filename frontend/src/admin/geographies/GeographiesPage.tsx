import { Link } from "react-router";
import { Page } from "../layout/Page";
import { Card } from "../ui/Card";
import { MISSING, moment, number } from "../ui/format";
import { PagedTable } from "../ui/PagedTable";
import { Empty } from "../ui/states";
import { listGeographies } from "./queries";

export default function GeographiesPage() {
  return (
    <Page
      title="Geographies"
      note="The census blocks that people draw on, with what is known about each."
      actions={
        <>
          <Link className="button" to="/run/geography_import">
            Upload blocks
          </Link>
          <Link className="button primary" to="/run/geography_fetch">
            Fetch by county name
          </Link>
        </>
      }
    >
      <Card title="All geographies">
        <PagedTable
          label="Geographies"
          queryKey={["geographies"]}
          load={listGeographies}
          rowKey={({ name }) => name}
          empty={
            <Empty title="No geographies yet">
              <p>Name a county, and its blocks, streets and counts come from the Census Bureau.</p>
            </Empty>
          }
          columns={[
            { title: "Name", cell: ({ name }) => <Link to={name}>{name}</Link> },
            { title: "Census", cell: (one) => one.census_year ?? MISSING },
            { title: "Added", cell: (one) => moment(one.created_at) },
            { title: "Blocks", numeric: true, cell: (one) => number(one.blocks) },
          ]}
        />
      </Card>
    </Page>
  );
}
