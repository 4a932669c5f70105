import { useState } from "react";
import { useAddress } from "../ui/address";
import { Card } from "../ui/Card";
import { Confirm } from "../ui/Confirm";
import { Input, Labelled, typed } from "../ui/Form";
import { words } from "../ui/format";
import { Select } from "../ui/Select";
import { Failure, Loaded } from "../ui/states";
import { useStudy, useStudyChange, useStudyForm } from "./queries";
import { SaveButton } from "./SettingsForm";

type Wording = Record<string, Record<string, string>>;

const LANGUAGE_CODE = "[a-z]{2,3}(-[A-Za-z0-9]{2,8})?";

export default function WordingTab() {
  return <Loaded query={useStudyForm()}>{({ wording }) => <Editor standard={wording} />}</Loaded>;
}

function withoutBlanks(wording: Wording): Wording {
  const languages = Object.entries(wording).map(
    ([language, strings]) =>
      [language, Object.entries(strings).filter(([, text]) => text.trim())] as const,
  );
  return Object.fromEntries(
    languages
      .filter(([, strings]) => strings.length)
      .map(([language, strings]) => [language, Object.fromEntries(strings)]),
  );
}

function Editor({ standard }: { standard: Wording }) {
  const study = useStudy();
  const save = useStudyChange(study.name);
  const [own, setOwn] = useState(study.strings);
  const [language, setLanguage] = useAddress("language", study.language);
  const languages = [...new Set([...Object.keys({ ...standard, ...own }), language])];
  return (
    <div className="schema-form">
      <Card
        title="Everything a respondent reads"
        note="Leave a box empty to keep the standard words. Copy anything in {braces} as it is."
      >
        <div className="controls">
          <Select label="Language" value={language} choices={languages} onChange={setLanguage} />
          <Confirm
            action="Add a language"
            question="Which language?"
            run={(form) => Promise.resolve(setLanguage(typed(form, "code")))}
          >
            <Input
              label="Its code"
              name="code"
              help="Such as fr or zh-Hans. What you leave untranslated stays in English."
              pattern={LANGUAGE_CODE}
            />
          </Confirm>
        </div>
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            save.mutate({ strings: withoutBlanks(own) });
          }}
        >
          {Object.entries(standard[language] ?? standard.en ?? {}).map(([name, text]) => (
            <Labelled key={name} label={words(name)} help={text}>
              {(id) => (
                <input
                  id={id}
                  className="wide"
                  value={own[language]?.[name] ?? ""}
                  onChange={({ target }) => {
                    save.reset();
                    setOwn({ ...own, [language]: { ...own[language], [name]: target.value } });
                  }}
                />
              )}
            </Labelled>
          ))}
          <div className="form-end pinned">
            <Failure error={save.error} />
            <div className="row">
              <SaveButton save={save} />
            </div>
          </div>
        </form>
      </Card>
    </div>
  );
}
