import { Page } from "../layout/Page";
import { Loaded } from "../ui/states";
import { KindLinks } from "./KindLinks";
import { useKinds } from "./queries";

// Any other kind is about neighborhoods.
const TOPICS: Record<string, RegExp> = {
  "Vote by group": /^(mrp|population|calibrate|ei$)/,
  "Drawings and answers": /^(drawings|survey)_/,
  Geographies: /^geography_/,
};
const NEIGHBORHOODS = "Neighborhoods and communities";

const topicOf = (kind: string) =>
  Object.entries(TOPICS).find(([, names]) => names.test(kind))?.[0] ?? NEIGHBORHOODS;

export default function KindsPage() {
  return (
    <Page title="New analysis" note="Choose what to run. A form follows.">
      <Loaded query={useKinds()}>
        {(kinds) =>
          [NEIGHBORHOODS, ...Object.keys(TOPICS)].map((topic) => (
            <section key={topic} className="stack">
              <h2>{topic}</h2>
              <KindLinks kinds={kinds.filter((kind) => topicOf(kind.name) === topic)} />
            </section>
          ))
        }
      </Loaded>
    </Page>
  );
}
