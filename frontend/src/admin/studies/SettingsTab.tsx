import { useNavigate } from "react-router";
import { api } from "../../api/client";
import { Card } from "../ui/Card";
import { Confirm } from "../ui/Confirm";
import { Input } from "../ui/Form";
import { studyPath, useStudy } from "./queries";
import { SettingsForm } from "./SettingsForm";

const SECTIONS = [
  { title: "What respondents see", names: ["prompt", "language", "zoom"] },
  { title: "Who can answer", names: ["state", "allowed_origins", "signed_links_only"] },
  { title: "Outside services", names: ["geocoder", "map_style", "map_origins"], folded: true },
];

export default function SettingsTab() {
  const { name } = useStudy();
  const navigate = useNavigate();
  return (
    <>
      <SettingsForm sections={SECTIONS} />
      <div className="schema-form">
        <Card
          title="Delete this study"
          note="To stop taking answers and keep the data, set its state to Closed."
          actions={
            <Confirm
              action="Delete study"
              question={`Delete ${name} for good?`}
              danger
              run={() => api.DELETE("/api/v1/studies/{name}", studyPath(name))}
              onDone={() => navigate("/studies")}
            >
              <p>
                Every drawing and answer goes, and every result made from them. This cannot be
                undone.
              </p>
              <Input label="Type the study's name" pattern={name} autoComplete="off" />
            </Confirm>
          }
        />
      </div>
    </>
  );
}
