import { Link } from "react-router";
import { JobList } from "../jobs/JobList";
import { Card } from "../ui/Card";
import { Page } from "./Page";

type Step = [title: string, address: string, note: string];

const NEIGHBORHOODS: Step[] = [
  ["Get a county's blocks", "/geographies", "By its name, or from a file of your own."],
  ["Collect drawings", "/studies", "In a Qualtrics survey, by link, or by import."],
  ["Fit the model", "/run/fit", "What makes people count a block as their neighborhood?"],
  ["Map consensus communities", "/run/consensus", "Where would a block's residents agree?"],
];
const VOTING: Step[] = [
  ["Upload your tables", "/files", "A survey, census counts and election results."],
  ["Estimate the vote", "/run/mrp", "Each group's share in each district, and the gaps."],
  ["Try other targets", "/run/calibrate", "See how much rests on the calibration."],
  ["Compare with precinct returns", "/run/ei", "Ecological inference, as a second opinion."],
];

export default function HomePage() {
  return (
    <Page title="Where would you like to start?">
      <div className="columns">
        <Card title="Neighborhoods" note="From residents' drawings to communities of interest.">
          <Steps steps={NEIGHBORHOODS} />
        </Card>
        <Card title="Vote by group" note="From a survey to estimates of polarized voting.">
          <Steps steps={VOTING} />
        </Card>
      </div>
      <Card title="Latest jobs" actions={<Link to="/jobs">All jobs</Link>}>
        <JobList filters={{ limit: 6 }} paged={false} />
      </Card>
    </Page>
  );
}

function Steps({ steps }: { steps: Step[] }) {
  return (
    <ol className="steps">
      {steps.map(([title, address, note]) => (
        <li key={title}>
          <Link to={address}>{title}</Link>
          <p className="muted">{note}</p>
        </li>
      ))}
    </ol>
  );
}
