import { useState } from "react";
import type { Schema, Values } from "../forms/schema";
import { SchemaForm, type Section } from "../forms/SchemaForm";
import { Badge, Loaded } from "../ui/states";
import { useStudy, useStudyChange, useStudyForm, type Study } from "./queries";

/** Edits and saves only the settings that its sections name. */
export function SettingsForm({ sections }: { sections: Section[] }) {
  const study = useStudy();
  const form = useStudyForm();
  const save = useStudyChange(study.name);
  const names = sections.flatMap((section) => section.names);
  const [values, setValues] = useState<Values>(() =>
    Object.fromEntries(names.map((name) => [name, study[name as keyof Study]])),
  );
  return (
    <Loaded query={form}>
      {({ settings, wording }) => {
        const schema = settings as Schema;
        // A setting that a change leaves out is kept, so a cleared one is sent as its default.
        const filled = (name: string) => values[name] ?? schema.properties?.[name]?.default ?? null;
        return (
          <SchemaForm
            schema={schema}
            sections={sections}
            values={values}
            context={{
              geography: study.geography,
              languages: Object.keys({ ...wording, ...study.strings }),
              string_names: Object.keys(wording.en ?? {}),
            }}
            error={save.error}
            onChange={(update) => {
              save.reset();
              setValues(update);
            }}
            onSubmit={() =>
              save.mutate(Object.fromEntries(names.map((name) => [name, filled(name)])))
            }
          >
            <SaveButton save={save} />
          </SchemaForm>
        );
      }}
    </Loaded>
  );
}

export function SaveButton({ save }: { save: { isPending: boolean; isSuccess: boolean } }) {
  return (
    <>
      <button className="primary" disabled={save.isPending}>
        Save
      </button>
      <span role="status">{save.isSuccess && <Badge tone="good">Saved</Badge>}</span>
    </>
  );
}
