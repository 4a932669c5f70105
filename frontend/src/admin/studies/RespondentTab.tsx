import { useMutation, useQuery } from "@tanstack/react-query";
import type { Feature, FeatureCollection } from "geojson";
import { useMemo } from "react";
import { useNavigate } from "react-router";
import { api, body, type Schemas } from "../../api/client";
import type { Bounds } from "../../map/tiles";
import { BlockMap, Swatches } from "../maps/BlockMap";
import { useAddress } from "../ui/address";
import { Card, Facts } from "../ui/Card";
import { count, duration, moment, text, words } from "../ui/format";
import { Select } from "../ui/Select";
import { Empty, Failure, Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { RespondentBadges } from "./badges";
import { studyPath, useStudy } from "./queries";
import { RespondentActions } from "./RespondentActions";

type Respondent = Schemas["RespondentDetail"];

const COLORS = { Drawn: "#9dc1e8", Home: "#e8590c" };
const PICKED_BY: Record<NonNullable<Respondent["picked_by"]>, string> = {
  researcher: "A researcher chose it",
  import: "It was imported",
  survey: "The survey's export names it",
  signed_link: "It came by a personal link",
  first_visit: "It is from the first visit that submitted",
};

export default function RespondentTab() {
  const { name } = useStudy();
  const navigate = useNavigate();
  const [id] = useAddress("id");
  const query = useQuery({
    queryKey: ["studies", name, "respondent", id],
    queryFn: () =>
      body(
        api.GET("/api/v1/studies/{name}/respondents/{respondent}", {
          params: { path: { name, respondent: id } },
        }),
      ),
    enabled: id !== "",
  });
  if (!id) return <Empty title="Choose a respondent from the list" />;
  return (
    <Loaded query={query}>
      {(respondent) => (
        <>
          <Card
            title={`Respondent ${id}`}
            note={<RespondentBadges respondent={respondent} />}
            actions={
              <RespondentActions
                study={name}
                ids={[id]}
                excluded={respondent.exclusion !== null}
                onDeleted={() => navigate("../respondents")}
              />
            }
          >
            <Submissions respondent={respondent} />
          </Card>
          <div className="columns">
            <Record respondent={respondent} />
            <Card title="Answers">
              {Object.keys(respondent.answers).length === 0 && (
                <Empty title="No answers uploaded" />
              )}
              <Facts items={respondent.answers} />
            </Card>
          </div>
        </>
      )}
    </Loaded>
  );
}

function Record({ respondent }: { respondent: Respondent }) {
  return (
    <Card title="Record">
      <Facts
        items={{
          "Excluded because": respondent.exclusion,
          Arm: respondent.arm,
          "In the survey's export": text(respondent.in_survey),
          "Why this drawing counts": respondent.picked_by && PICKED_BY[respondent.picked_by],
        }}
      />
      {respondent.visits.length > 0 && (
        <Table
          label="Visits"
          rows={respondent.visits}
          columns={[
            { title: "Visit", cell: (visit) => moment(visit.opened_at) },
            { title: "Device", cell: (visit) => visit.device },
            {
              title: "Outcome",
              cell: ({ stage, skip_reason }) =>
                skip_reason ? `Skipped. ${words(skip_reason)}.` : words(stage),
            },
            { title: "Time", numeric: true, cell: (visit) => duration(visit.seconds) },
          ]}
        />
      )}
    </Card>
  );
}

function Submissions({ respondent }: { respondent: Respondent }) {
  const { name } = useStudy();
  const { submissions, submission: counted } = respondent;
  const [wanted, show] = useAddress("submission", String(counted));
  const shown = submissions.find(({ id }) => String(id) === wanted) ?? submissions.at(-1);
  const pick = useMutation({
    mutationFn: (submission: number | null) =>
      api.POST("/api/v1/studies/{name}/picks", {
        ...studyPath(name),
        body: { id: respondent.id, submission },
      }),
  });
  if (!shown) return <Empty title="No drawing was submitted" />;
  return (
    <>
      <div className="controls">
        <Select
          label="Drawing"
          value={String(shown.id)}
          choices={submissions.map(({ id, created_at, blocks }) => [
            String(id),
            `${moment(created_at)}, ${count(blocks, "block")}${id === counted ? " (in use)" : ""}`,
          ])}
          onChange={show}
        />
        {shown.id !== counted && (
          <button onClick={() => pick.mutate(shown.id)}>Use this one</button>
        )}
        {respondent.picked_by === "researcher" && (
          <button onClick={() => pick.mutate(null)}>Undo the choice</button>
        )}
      </div>
      <Failure error={pick.error} />
      <Drawing submission={shown.id} />
    </>
  );
}

function Drawing({ submission }: { submission: number }) {
  const { name, geography } = useStudy();
  const query = useQuery({
    queryKey: ["studies", name, "submissions", submission],
    queryFn: () =>
      body(
        api.GET("/api/v1/studies/{name}/submissions/{submission}", {
          params: { path: { name, submission } },
        }),
      ),
  });
  const drawing = query.data;
  const layers = useMemo(() => {
    if (!drawing) return {};
    const { blocks, home_block } = drawing.properties;
    const colors = new Map(
      blocks.map((block) => [block, block === home_block ? COLORS.Home : COLORS.Drawn]),
    );
    const shapes: FeatureCollection = {
      type: "FeatureCollection",
      features: [drawing as unknown as Feature],
    };
    return { colors, shapes, focus: drawing.bbox as Bounds };
  }, [drawing]);
  return (
    <Loaded query={query}>
      {() => (
        <BlockMap
          geography={geography}
          label="Map of the drawing"
          byIndex
          {...layers}
          legend={<Swatches items={COLORS} />}
        />
      )}
    </Loaded>
  );
}
