import { Link, useOutletContext } from "react-router";
import { newJobAddress } from "../ui/address";
import { Card } from "../ui/Card";
import { number, text } from "../ui/format";
import { Empty } from "../ui/states";
import { Table } from "../ui/Table";
import { HealthMap } from "./HealthMap";
import { HealthSummary } from "./HealthSummary";
import type { Health } from "./queries";

const LARGEST_PIECES = 10;

export default function HealthTab() {
  const health = useOutletContext<Health>();
  const geography = health.name;
  return (
    <>
      <HealthSummary health={health} />
      <Card
        title="Water, islands and gaps"
        note={
          health.frozen
            ? "A study has drawings on these blocks, so water and links can no longer change."
            : "A drawing must be one piece. Settle water and links before the first drawing arrives."
        }
        actions={
          <>
            <Link className="button" to={newJobAddress("geography_report", { geography })}>
              Make a report to keep
            </Link>
            {!health.frozen && (
              <Link className="button" to={newJobAddress("geography_graph", { geography })}>
                Link islands or open water
              </Link>
            )}
          </>
        }
      >
        <HealthMap name={geography} />
      </Card>
      <div className="columns">
        <Card title="Largest pieces" note="No drawing can reach from one into another.">
          <Table
            label="Pieces"
            rows={health.largest_components.slice(0, LARGEST_PIECES)}
            columns={[
              { title: "One of its blocks", cell: (piece) => piece.first_block },
              { title: "Blocks", numeric: true, cell: (piece) => number(piece.blocks) },
              { title: "People", numeric: true, cell: (piece) => text(piece.population) },
            ]}
          />
        </Card>
        <Card title="Links" note="Blocks that count as adjacent without touching.">
          {health.links.length === 0 ? (
            <Empty title="No links" />
          ) : (
            <Table
              label="Links"
              rows={health.links}
              columns={[
                { title: "Blocks", cell: (link) => link.blocks.join(" ") },
                { title: "Reason", cell: (link) => `${text(link.reason)} (${link.by})` },
                { title: "Meters", numeric: true, cell: (link) => number(link.meters) },
              ]}
            />
          )}
        </Card>
      </div>
    </>
  );
}
