import type { Schemas } from "../../api/client";
import { words } from "../ui/format";
import { Badge, type Tone } from "../ui/states";
import type { Study } from "./queries";

type Respondent = Schemas["RespondentRow"];

export const RESPONDENT_TONES: Record<Respondent["status"], Tone> = {
  submitted: "good",
  unfinished: "plain",
  skipped: "plain",
  excluded: "bad",
  preview: "info",
};

export function StateBadge({ state }: { state: Study["state"] }) {
  return <Badge tone={state === "open" ? "good" : "plain"}>{words(state)}</Badge>;
}

export function RespondentBadges({ respondent }: { respondent: Respondent }) {
  return (
    <span className="row">
      <Badge tone={RESPONDENT_TONES[respondent.status]}>{words(respondent.status)}</Badge>
      {respondent.contested && <Badge tone="warning">Contested</Badge>}
    </span>
  );
}
