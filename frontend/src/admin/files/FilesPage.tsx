import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { api } from "../../api/client";
import { Page } from "../layout/Page";
import { useAddress } from "../ui/address";
import { Card } from "../ui/Card";
import { Confirm } from "../ui/Confirm";
import { bytes, count, moment, number, text } from "../ui/format";
import { PagedTable } from "../ui/PagedTable";
import { Empty, Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { columnsQuery, filePath, fileQuery, listFiles } from "./queries";
import { UploadButton } from "./UploadButton";

const LEVELS_SHOWN = 8;

export default function FilesPage() {
  const [shown] = useAddress("file");
  return (
    <Page
      title="Files"
      note="Surveys, census tables, election results, shapes and plans, for analyses to read."
      actions={<UploadButton multiple />}
    >
      {shown && <Columns id={shown} />}
      <Card title="Uploaded files">
        <PagedTable
          label="Files"
          queryKey={["files"]}
          load={listFiles}
          rowKey={(file) => file.id}
          empty={
            <Empty title="No files yet">
              <p>
                Tables can be CSV, Excel or Parquet. Shapes can be a zipped shapefile, GeoPackage or
                GeoJSON.
              </p>
            </Empty>
          }
          columns={[
            { title: "Name", cell: (file) => <Link to={`?file=${file.id}`}>{file.name}</Link> },
            { title: "Uploaded", cell: (file) => moment(file.created_at) },
            { title: "Size", numeric: true, cell: (file) => bytes(file.size) },
            {
              title: "Action",
              numeric: true,
              cell: (file) => (
                <Confirm
                  action="Delete"
                  question={`Delete ${file.name}?`}
                  danger
                  small
                  run={() => api.DELETE("/api/v1/files/{file_id}", filePath(file.id))}
                >
                  <p>Results made from it stay, but cannot be run again without it.</p>
                </Confirm>
              ),
            },
          ]}
        />
      </Card>
    </Page>
  );
}

function Columns({ id }: { id: string }) {
  const file = useQuery(fileQuery(id)).data;
  const query = useQuery(columnsQuery(id));
  return (
    <Card
      title={`Columns of ${file?.name ?? "the file"}`}
      note={query.data && count(query.data.rows, "row")}
      actions={<Link to="/files">Close</Link>}
    >
      <Loaded query={query}>
        {({ columns }) => (
          <Table
            label="Columns"
            rows={columns}
            columns={[
              { title: "Column", cell: ({ name }) => name },
              { title: "Filled", numeric: true, cell: ({ filled }) => number(filled) },
              { title: "Distinct", numeric: true, cell: ({ distinct }) => number(distinct) },
              { title: "Most common", cell: ({ levels }) => text(levels.slice(0, LEVELS_SHOWN)) },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
