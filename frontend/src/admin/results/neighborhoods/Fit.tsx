import { OutputTable } from "../../outputs/OutputTable";
import { Stats } from "../../ui/Card";
import { text } from "../../ui/format";
import { useComparison } from "../comparison";
import type { ViewProps } from "../queries";
import { Effects } from "./Effects";
import { Kernel } from "./Kernel";
import { LeftOut } from "./LeftOut";
import { Residuals } from "./Residuals";

const COLUMNS = { term: "Term", median: "Median", sd: "SD", lower_90: "5%", upper_90: "95%" };

export default function Fit({ job }: ViewProps) {
  const { others, controls } = useComparison(job, "Compare with another fit");
  const { respondents, rows, draws, auc } = job.summary;
  return (
    <>
      <Stats
        items={{
          Respondents: text(respondents),
          "Blocks considered": text(rows),
          "Posterior draws": text(draws),
          "AUC, in sample": text(auc),
        }}
      />
      <LeftOut job={job} />
      <Effects job={job} others={others} controls={controls} />
      <div className="columns">
        <Kernel job={job} others={others} />
        <Residuals job={job} />
      </div>
      <div className="columns">
        <OutputTable job={job} name="coefficients" columns={COLUMNS} />
        <OutputTable job={job} name="paper_scale" title="On the kernel’s scale" columns={COLUMNS} />
      </div>
    </>
  );
}
