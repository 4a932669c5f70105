import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, body } from "../../api/client";
import { useAddress } from "../ui/address";
import { Card } from "../ui/Card";
import { Select } from "../ui/Select";
import { Loaded } from "../ui/states";
import { studyPath, useStudy } from "./queries";

const newId = () => `preview-${Date.now().toString(36)}`;

export default function PreviewTab() {
  const study = useStudy();
  const [arm, setArm] = useAddress("arm", study.arms[0]?.name);
  const [screen, setScreen] = useAddress("screen", "phone");
  const [run, setRun] = useState(newId);
  // A respondent stays in their first arm, so each arm is previewed under its own id.
  const id = arm ? `${run}-${arm}` : run;
  const signed = useQuery({
    queryKey: ["studies", study.name, "link", id],
    queryFn: () =>
      body(
        api.POST("/api/v1/studies/{name}/links", { ...studyPath(study.name), body: { ids: [id] } }),
      ),
    staleTime: "static",
  });
  return (
    <Card
      title="Try it as a respondent"
      note="Drawings made here are marked as previews, and no analysis uses them."
    >
      <div className="controls">
        {study.arms.length > 0 && (
          <Select
            label="Arm"
            value={arm}
            choices={study.arms.map(({ name }) => name)}
            onChange={setArm}
          />
        )}
        <Select
          label="Screen"
          value={screen}
          choices={[
            ["phone", "Phone"],
            ["computer", "Computer"],
          ]}
          onChange={setScreen}
        />
        <button onClick={() => setRun(newId())}>Start over</button>
      </div>
      <Loaded query={signed}>
        {([first]) => {
          const query = new URL(first!.link).searchParams;
          query.set("preview", "1");
          if (arm) query.set("arm", arm);
          // On this origin, whatever the public address: the dashboard may frame no other.
          return (
            <iframe
              key={id}
              className={screen === "phone" ? "tool-preview phone" : "tool-preview"}
              title="The drawing tool"
              src={`/s/${study.name}?${query}`}
              allow="fullscreen"
            />
          );
        }}
      </Loaded>
    </Card>
  );
}
