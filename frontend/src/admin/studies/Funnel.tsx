import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { CSSProperties } from "react";
import { api, body, type Schemas } from "../../api/client";
import { useAddress } from "../ui/address";
import { Card, Facts } from "../ui/Card";
import { duration, MISSING, number, percent, words } from "../ui/format";
import { Select } from "../ui/Select";
import { Empty, Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { studyPath, type Study } from "./queries";

type Row = Schemas["FunnelRow"];

const STAGES = [
  ["opened", "Opened the map"],
  ["located", "Found their home"],
  ["drew", "Painted"],
  ["finished", "Finished"],
] as const;
const SPLITS = [
  ["by_device", "Device"],
  ["by_arm", "Arm"],
  ["by_arm_and_device", "Arm and device"],
] as const;

export function Funnel({ study }: { study: Study }) {
  const [wanted, setSplit] = useAddress("split");
  const [split, heading] =
    SPLITS.find(([name]) => name === wanted) ?? SPLITS[study.arms.length ? 1 : 0];
  const query = useQuery({
    queryKey: ["studies", study.name, "funnel", study.respondents],
    queryFn: () => body(api.GET("/api/v1/studies/{name}/funnel", studyPath(study.name))),
    placeholderData: keepPreviousData,
    // Finding a home or painting changes none of the study's counts.
    refetchInterval: 15_000,
  });
  return (
    <Card title="How far people get" note="Previews and imported drawings are left out.">
      <Loaded query={query}>
        {(funnel) =>
          funnel.total.opened === 0 ? (
            <Empty title="Nobody has opened the map yet" />
          ) : (
            <>
              <Bars total={funnel.total} />
              <div className="controls">
                <Select label="Split by" value={split} choices={SPLITS} onChange={setSplit} />
              </div>
              <Table
                label="Funnel"
                rows={funnel[split]}
                columns={[
                  {
                    title: heading,
                    cell: (row) => [row.arm, row.device].filter(Boolean).join(", ") || MISSING,
                  },
                  ...[...STAGES, ["skipped", "Skipped"] as const].map(([stage, title]) => ({
                    title,
                    numeric: true,
                    cell: (row: Row) => number(row[stage]),
                  })),
                  {
                    title: "Median time",
                    numeric: true,
                    cell: ({ seconds }) => (seconds ? duration(seconds[1]!) : MISSING),
                  },
                ]}
              />
              {funnel.total.skipped > 0 && <h3>Why people skipped</h3>}
              <Facts
                items={Object.fromEntries(
                  Object.entries(funnel.skip_reasons).map(([reason, people]) => [
                    words(reason),
                    number(people),
                  ]),
                )}
              />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}

function Bars({ total }: { total: Row }) {
  return (
    <ol className="funnel">
      {STAGES.map(([stage, label]) => {
        const share = percent(total[stage] / total.opened);
        return (
          <li key={stage} style={{ "--share": share } as CSSProperties}>
            {label}
            <span>
              <strong>{number(total[stage])}</strong> ({share})
            </span>
          </li>
        );
      })}
    </ol>
  );
}
