import { Link } from "react-router";
import { Stats } from "../ui/Card";
import { count, number } from "../ui/format";
import { Notice } from "../ui/states";
import { Arrivals } from "./Arrivals";
import { Funnel } from "./Funnel";
import { useStudy } from "./queries";

export default function OverviewTab() {
  const study = useStudy();
  const {
    submitted = 0,
    unfinished = 0,
    skipped = 0,
    excluded = 0,
    preview = 0,
    contested = 0,
  } = study.respondents;
  return (
    <>
      <Stats
        items={{
          Drawings: number(submitted),
          Unfinished: number(unfinished),
          Skipped: number(skipped),
          Excluded: number(excluded),
          Previews: number(preview),
        }}
      />
      {contested > 0 && (
        <Notice tone="warning">
          For {count(contested, "respondent")}, more than one visit submitted a drawing.{" "}
          <Link to="respondents?status=contested">See which one counts</Link>
        </Notice>
      )}
      <Arrivals study={study} />
      <Funnel study={study} />
    </>
  );
}
