import { lazy, type ComponentType } from "react";
import { OutputTable } from "../outputs/OutputTable";
import type { ViewProps } from "./queries";

const VoteByGroup = lazy(() => import("./voting/VoteByGroup"));

const VIEWS: Record<string, ComponentType<ViewProps>> = {
  describe: lazy(() => import("./neighborhoods/Describe")),
  frame: lazy(() => import("./neighborhoods/Frame")),
  fit: lazy(() => import("./neighborhoods/Fit")),
  predict: lazy(() => import("./neighborhoods/Predict")),
  evaluate: lazy(() => import("./neighborhoods/Evaluate")),
  consensus: lazy(() => import("./communities/Consensus")),
  drawn: lazy(() => import("./communities/Drawn")),
  plan: lazy(() => import("./communities/Plans")),
  mrp_check: lazy(() => import("./voting/Checks")),
  population: lazy(() => import("./voting/Population")),
  mrp: VoteByGroup,
  calibrate: VoteByGroup,
  ei: lazy(() => import("./voting/Ecological")),
};

/** What a job that succeeded found. A kind with no view of its own shows its tables. */
export function Results({ job }: ViewProps) {
  const View = VIEWS[job.kind];
  if (View) return <View key={job.id} job={job} />;
  return job.outputs
    .filter((output) => !output.internal && !output.personal)
    .map((output) => <OutputTable key={output.name} job={job} name={output.name} />);
}
