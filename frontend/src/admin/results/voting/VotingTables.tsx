import { distinct, grouped } from "../../figures/statistics";
import { Downloads, OutputTable } from "../../outputs/OutputTable";
import { useRows } from "../../outputs/queries";
import { Card } from "../../ui/Card";
import { MISSING, percent } from "../../ui/format";
import { Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { shareCells } from "../cells";
import { useChoice } from "../controls";
import type { ViewProps } from "../queries";
import { about, type Estimate } from "./labels";

export function VotingTables({ job }: ViewProps) {
  return (
    <>
      <SharesByLevel job={job} />
      <div className="columns">
        <OutputTable
          job={job}
          name="variance"
          title="Variance explained"
          columns={{ analysis: "Analysis", component: "Component", share: "Share" }}
          cells={shareCells(["share"], 0)}
        />
        <div className="stack">
          <OutputTable
            job={job}
            name="coalition_counts"
            title="Winning coalitions"
            columns={{
              winner: "Winner",
              majority: "Favored by",
              coalition: "Majority from",
              areas: "Areas",
            }}
          />
          <OutputTable
            job={job}
            name="majorities"
            title="Where majorities agree"
            columns={{
              group: "Group",
              other: "Other group",
              same_majority: "Same majority",
              areas: "Areas",
            }}
          />
        </div>
      </div>
      <OutputTable
        job={job}
        name="calibration"
        title="Calibration of each group"
        where={{ margin: "group" }}
        columns={{ name: "Group", target: "Target", before: "Before", after: "After" }}
        cells={shareCells(["target", "before", "after"])}
      />
    </>
  );
}

function SharesByLevel({ job }: ViewProps) {
  const { levels, share, intervals } = about(job);
  const [level, menu] = useChoice("level", "Level", levels.slice(1));
  const shares = useRows<Estimate>(job.id, "shares", { level });
  const output = job.outputs.find(({ name }) => name === "shares")!;
  const title = `${share} by group and place`;
  return (
    <Card
      title={title}
      note={`With ${intervals}. A star marks a group that is 2% of voters or less.`}
      actions={<Downloads job={job} output={output} where={{ level }} />}
    >
      <div className="controls">{menu}</div>
      <Loaded query={shares}>
        {(rows) => (
          <Table
            label={title}
            rows={[...grouped(rows, ({ area }) => area)]}
            columns={[
              { title: "Place", cell: ([area]) => area },
              ...distinct(rows.map(({ group }) => group)).map((group) => ({
                title: group,
                numeric: true,
                cell: ([, own]: [string, Estimate[]]) => (
                  <Share estimate={own.find((one) => one.group === group)} />
                ),
              })),
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Share({ estimate }: { estimate?: Estimate }) {
  if (typeof estimate?.mean !== "number") return MISSING;
  const [lower, upper] = [estimate.lower, estimate.upper].map((end) => Math.round(100 * end));
  return (
    <>
      {percent(estimate.mean)}
      {estimate.small_group && "*"}{" "}
      <span className="muted">
        ({lower}–{upper})
      </span>
    </>
  );
}
