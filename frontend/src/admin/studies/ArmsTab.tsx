import { SettingsForm } from "./SettingsForm";

export default function ArmsTab() {
  return (
    <>
      <p className="muted schema-form">
        Arms make the study an experiment. Each respondent is put in one at random, and sees its
        prompt, zoom and map shading. What an arm leaves empty comes from the study.
      </p>
      <SettingsForm sections={[{ title: "Experimental conditions", names: ["arms"] }]} />
    </>
  );
}
