import { useQuery } from "@tanstack/react-query";
import { Link, Outlet, useParams } from "react-router";
import { Page, Tabs } from "../layout/Page";
import { newJobAddress } from "../ui/address";
import { Loaded } from "../ui/states";
import { StateBadge } from "./badges";
import { studyQuery } from "./queries";

const TABS = {
  Overview: ".",
  Settings: "settings",
  Arms: "arms",
  Wording: "wording",
  Preview: "preview",
  Launch: "launch",
  Respondents: "respondents",
  Traits: "traits",
  Analyses: "analyses",
};
const TRANSFERS = {
  drawings_import: "Import drawings",
  survey_import: "Upload survey answers",
  drawings_export: "Export",
};

export default function StudyPage() {
  const name = useParams().name!;
  const query = useQuery({ ...studyQuery(name), refetchInterval: 3000 });
  const study = query.data;
  return (
    <Page
      title={name}
      parent={["Studies", "/studies"]}
      note={
        study && (
          <>
            <StateBadge state={study.state} /> on{" "}
            <Link to={`/geographies/${study.geography}`}>{study.geography}</Link>
          </>
        )
      }
      actions={
        study &&
        Object.entries(TRANSFERS).map(([kind, label]) => (
          <Link key={kind} className="button" to={newJobAddress(kind, { study: name })}>
            {label}
          </Link>
        ))
      }
    >
      <Loaded query={query}>
        {(study) => (
          <>
            <Tabs items={TABS} />
            <Outlet key={name} context={study} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
