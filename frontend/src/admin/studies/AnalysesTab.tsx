import { JobList } from "../jobs/JobList";
import { KindLinks } from "../jobs/KindLinks";
import { useKinds } from "../jobs/queries";
import { Card } from "../ui/Card";
import { useStudy } from "./queries";

/** Those that start from drawings. The rest start from a fit, and its page offers them. */
const FIRST_ANALYSES = ["describe", "fit", "drawn", "plan"];

export default function AnalysesTab() {
  const { name } = useStudy();
  const kinds = useKinds().data?.filter((kind) => FIRST_ANALYSES.includes(kind.name));
  return (
    <>
      <KindLinks kinds={kinds ?? []} parameters={{ study: name }} />
      <Card title="Jobs on this study">
        <JobList filters={{ source: name }} />
      </Card>
    </>
  );
}
