/** Says which questions give one trait, and what each of their answers means. */
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, type Schemas } from "../../api/client";
import { Card } from "../ui/Card";
import { Form, Labelled } from "../ui/Form";
import { number, text } from "../ui/format";
import { Options, type Choice } from "../ui/Select";
import { Table } from "../ui/Table";
import { studyPath } from "./queries";

type Traits = Schemas["StudyTraits"];
type Rule = Schemas["TraitRule"];

const YES_NO: Record<string, string> = { "0": "No", "1": "Yes" };
const NO_VALUE = "no value";

export const rulesOf = (traits: Traits, trait: string): Rule[] =>
  [traits.rules[trait] ?? []].flat();

/** Answers that already spell a level need no choosing. A trait with no levels takes them as they are. */
function firstGuess(traits: Traits, trait: string, column: string): Rule {
  const levels = traits.standard[trait] ?? [];
  if (levels.length === 0) return { column };
  const answers = Object.keys(traits.questions.find(({ name }) => name === column)?.values ?? {});
  const spelled = answers.flatMap((answer) => {
    const level = levels.find((one) =>
      [one, YES_NO[one]].some((name) => name?.toLowerCase() === answer.toLowerCase()),
    );
    return level ? [[answer, level] as const] : [];
  });
  return { column, values: Object.fromEntries(spelled) };
}

interface TraitEditorProps {
  study: string;
  trait: string;
  traits: Traits;
  onClose: () => void;
}

export function TraitEditor({ study, trait, traits, onClose }: TraitEditorProps) {
  const [rules, setRules] = useState(() => {
    const saved = rulesOf(traits, trait);
    const namesake = traits.questions.find(
      ({ name }) => name.toLowerCase() === trait.toLowerCase(),
    );
    return saved.length > 0 ? saved : [firstGuess(traits, trait, namesake?.name ?? "")];
  });
  const save = useMutation<unknown, Error, FormData>({
    mutationFn() {
      const chosen = rules.filter(({ column }) => column);
      const body = { ...traits.rules, [trait]: chosen };
      if (chosen.length === 0) delete body[trait];
      return api.PUT("/api/v1/studies/{name}/traits", { ...studyPath(study), body });
    },
    onSuccess: onClose,
  });
  const questions = traits.questions.map(({ name, label }): Choice => [
    name,
    label ? `${name}: ${label}` : name,
  ]);
  return (
    <div className="schema-form">
      <Card
        title={`Map answers to ${trait}`}
        note="With several questions, the first that gives a value wins."
      >
        <Form action="Save" mutation={save} onCancel={onClose}>
          {rules.map((rule, index) => (
            <div key={index} className="nested">
              <Labelled label={index === 0 ? "Question" : `Question ${index + 1}`}>
                {(id) => (
                  <select
                    id={id}
                    value={rule.column}
                    onChange={({ target }) =>
                      setRules(rules.with(index, firstGuess(traits, trait, target.value)))
                    }
                  >
                    <Options choices={[["", "None"], ...questions]} />
                  </select>
                )}
              </Labelled>
              <Answers
                traits={traits}
                trait={trait}
                rule={rule}
                onChange={(next) => setRules(rules.with(index, next))}
              />
            </div>
          ))}
          <div>
            <button
              type="button"
              className="small"
              onClick={() => setRules([...rules, { column: "" }])}
            >
              Add another question
            </button>
          </div>
        </Form>
      </Card>
    </div>
  );
}

interface AnswersProps {
  traits: Traits;
  trait: string;
  rule: Rule;
  onChange: (rule: Rule) => void;
}

function Answers({ traits, trait, rule, onChange }: AnswersProps) {
  const question = traits.questions.find(({ name }) => name === rule.column);
  if (!question) return null;
  const { column, values } = rule;
  const levels = traits.standard[trait] ?? [];
  // A question lists only its most common answers. Saving brings up the next that are unmapped.
  const isCut = question.distinct > Object.keys(question.values).length;
  const unmapped = isCut ? traits.traits.find(({ name }) => name === trait)?.unmapped : undefined;
  const people = { ...unmapped, ...question.values };

  function meaning(answer: string) {
    // Rules match answers in any letter case.
    const key =
      Object.keys(values ?? {}).find((one) => one.toLowerCase() === answer.toLowerCase()) ?? answer;
    const value = values?.[key];
    const label = `Meaning of ${answer}`;
    function set(next: string | null) {
      const changed = { ...values, [key]: next };
      if (next === "") delete changed[key];
      onChange({ column, values: changed });
    }
    return levels.length === 0 ? (
      <input aria-label={label} value={value ?? ""} onChange={({ target }) => set(target.value)} />
    ) : (
      <select
        aria-label={label}
        value={
          value === null
            ? NO_VALUE
            : (levels.find((level) => level.toLowerCase() === String(value).toLowerCase()) ?? "")
        }
        onChange={({ target }) => set(target.value === NO_VALUE ? null : target.value)}
      >
        <Options
          choices={[
            ["", "Choose…"],
            ...levels.map((level): Choice => [level, YES_NO[level] ?? level]),
            [NO_VALUE, "No value"],
          ]}
        />
      </select>
    );
  }

  return (
    <>
      <label className="check">
        <input
          type="checkbox"
          checked={!values}
          onChange={({ target }) => onChange({ column, values: target.checked ? null : {} })}
        />
        Take the answers as they are
      </label>
      {values && (
        <Table
          label={`Answers to ${column}`}
          rows={Object.keys(people)}
          columns={[
            { title: "Answer", cell: text },
            { title: "People", numeric: true, cell: (answer) => number(people[answer]!) },
            { title: "Means", cell: meaning },
          ]}
        />
      )}
    </>
  );
}
