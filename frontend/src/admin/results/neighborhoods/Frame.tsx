import { OutputTable } from "../../outputs/OutputTable";
import { Stats } from "../../ui/Card";
import { text } from "../../ui/format";
import type { ViewProps } from "../queries";
import { LeftOut } from "./LeftOut";

export default function Frame({ job }: ViewProps) {
  const { respondents, rows, unreachable_blocks } = job.summary;
  return (
    <>
      <Stats
        items={{
          Respondents: text(respondents),
          Rows: text(rows),
          "Drawn blocks out of the model’s reach": text(unreachable_blocks),
        }}
      />
      <LeftOut job={job} />
      <OutputTable job={job} name="frame" title="The model’s rows" />
    </>
  );
}
