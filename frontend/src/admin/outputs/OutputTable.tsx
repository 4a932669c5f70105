import { useState, type ReactNode } from "react";
import type { Job, Schemas } from "../../api/client";
import { Card } from "../ui/Card";
import { text, words } from "../ui/format";
import { Empty, Loaded } from "../ui/states";
import { Pager, Table } from "../ui/Table";
import { outputAddress, usePageOfRows, type Row, type Where } from "./queries";

const PAGE_SIZE = 15;
const FORMATS = {
  table: { csv: "CSV", parquet: "Parquet" },
  map: { geojson: "GeoJSON", gpkg: "GeoPackage", shapefile: "Shapefile", csv: "CSV" },
  file: { json: "Download" },
};

interface DownloadsProps {
  job: Job;
  output: Schemas["StoredOutput"];
  where?: Where;
}

export function Downloads({ job, output, where }: DownloadsProps) {
  return Object.entries(FORMATS[output.form]).map(([format, label]) => (
    <a
      key={format}
      className="button small"
      href={outputAddress(job.id, output.name, format, where)}
      aria-label={`${label}: ${words(output.name)}`}
      download
    >
      {label}
    </a>
  ));
}

interface OutputTableProps {
  job: Job;
  name: string;
  title?: string;
  note?: ReactNode;
  where?: Where;
  /** The columns to show, with their headings. The download has them all. */
  columns?: Record<string, string>;
  cells?: Record<string, (row: Row) => ReactNode>;
}

/** One of a job's tables in a card, with paging and downloads. Nothing if the job lacks it. */
export function OutputTable(props: OutputTableProps) {
  const { job, name, title = words(name), note, where } = props;
  const output = job.outputs.find((one) => one.name === name);
  if (!output) return null;
  return (
    <Card
      title={title}
      note={note ?? output.description}
      actions={<Downloads job={job} output={output} where={where} />}
    >
      {output.form !== "file" && (
        <Rows key={JSON.stringify([job.id, name, where])} {...props} title={title} />
      )}
    </Card>
  );
}

function Rows({
  job,
  name,
  title,
  where = {},
  columns,
  cells,
}: OutputTableProps & { title: string }) {
  const [offset, setOffset] = useState(0);
  const query = usePageOfRows(job.id, name, where, PAGE_SIZE, offset);
  return (
    <Loaded query={query}>
      {(page) =>
        page.total === 0 ? (
          <Empty title="No rows" />
        ) : (
          <>
            <Table
              label={title}
              rows={page.items}
              columns={(columns ? Object.keys(columns) : page.columns)
                .filter((column) => page.columns.includes(column))
                .map((column) => ({
                  title: columns?.[column] ?? column,
                  numeric: page.items.some((row) => typeof row[column] === "number"),
                  cell: cells?.[column] ?? ((row: Row) => text(row[column])),
                }))}
            />
            <Pager page={page} onOffset={setOffset} />
          </>
        )
      }
    </Loaded>
  );
}
