import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { newJobAddress, useAddress } from "../ui/address";
import { Card } from "../ui/Card";
import { Confirm } from "../ui/Confirm";
import { Input, typed } from "../ui/Form";
import { count, number, text } from "../ui/format";
import { Badge, Empty, Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { traitsQuery, useStudy } from "./queries";
import { rulesOf, TraitEditor } from "./TraitEditor";

type Traits = Schemas["StudyTraits"];

const VALUES_SHOWN = 4;

export default function TraitsTab() {
  const { name } = useStudy();
  const [editing, edit] = useAddress("trait");
  return (
    <Loaded query={useQuery(traitsQuery(name))}>
      {(traits) =>
        traits.questions.length === 0 ? (
          <Empty title="No answers yet">
            <p>
              Upload your survey's export. Then say here which questions give race, party and the
              rest.
            </p>
            <Link className="button primary" to={newJobAddress("survey_import", { study: name })}>
              Upload the export
            </Link>
          </Empty>
        ) : editing ? (
          <TraitEditor
            key={editing}
            study={name}
            trait={editing}
            traits={traits}
            onClose={() => edit("")}
          />
        ) : (
          <Overview traits={traits} edit={edit} />
        )
      }
    </Loaded>
  );
}

function Overview({ traits, edit }: { traits: Traits; edit: (trait: string) => void }) {
  const find = (name: string) => traits.traits.find((trait) => trait.name === name);
  const mapped = Object.keys({ ...traits.standard, ...traits.rules });
  return (
    <>
      <Card
        title="Traits"
        note="The model's presets read these. Your answers stay as they came, so a mapping can always be changed."
        actions={
          <Confirm
            action="Add a trait"
            question="Add a trait of your own"
            run={(form) => Promise.resolve(edit(typed(form, "name")))}
          >
            <Input
              label="Name"
              name="name"
              help="Letters, digits and underscores."
              pattern="[A-Za-z][A-Za-z0-9_]*"
            />
          </Confirm>
        }
      >
        <Table
          label="Traits"
          rows={mapped}
          columns={[
            { title: "Trait", cell: (name) => <code>{name}</code> },
            { title: "State", cell: (name) => <State trait={find(name)} /> },
            {
              title: "From",
              cell: (name) =>
                text(
                  name in traits.rules
                    ? rulesOf(traits, name).map(({ column }) => column)
                    : find(name) && name,
                ),
            },
            { title: "Most common", cell: (name) => common(find(name)) },
            {
              title: "Action",
              numeric: true,
              cell: (name) => (
                <button
                  className="small"
                  aria-label={`Map answers to ${name}`}
                  onClick={() => edit(name)}
                >
                  Map answers
                </button>
              ),
            },
          ]}
        />
      </Card>
      <Card title="Uploaded columns" note="Analyses can also use any of these under its own name.">
        <Table
          label="Uploaded columns"
          rows={traits.questions}
          columns={[
            {
              title: "Column",
              cell: ({ name, label }) => (
                <>
                  <code>{name}</code>
                  <div className="muted subject">{label}</div>
                </>
              ),
            },
            { title: "Most common", cell: common },
            { title: "Answered", numeric: true, cell: ({ answered }) => number(answered) },
          ]}
        />
      </Card>
    </>
  );
}

function common(tally?: { values: Record<string, number> }) {
  const values = Object.entries(tally?.values ?? {}).sort(([, one], [, other]) => other - one);
  return text(
    values.slice(0, VALUES_SHOWN).map(([value, people]) => `${value} (${number(people)})`),
  );
}

function State({ trait }: { trait?: Schemas["Trait"] }) {
  if (!trait) return <Badge>Not asked</Badge>;
  const open = Object.keys(trait.unmapped).length + trait.unrecognized.length;
  if (open > 0) return <Badge tone="warning">{count(open, "answer")} to map</Badge>;
  return <Badge tone="good">{count(trait.answered, "person", "people")}</Badge>;
}
