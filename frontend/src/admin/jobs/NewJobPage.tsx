import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate, useParams } from "react-router";
import { isObject, propertiesOf, type Schema, type Values } from "../forms/schema";
import { SchemaForm } from "../forms/SchemaForm";
import { NotFound } from "../layout/errors";
import { Page } from "../layout/Page";
import { useAddress } from "../ui/address";
import { Prose } from "../ui/Prose";
import { Loaded } from "../ui/states";
import { jobQuery, submitJob, useKind, useKinds, type Kind } from "./queries";
import { sectionsOf } from "./sections";

/** `?with=` fills in parameters, and `?from=` copies those of an earlier job. */
export default function NewJobPage() {
  const kinds = useKinds();
  const kind = useKind(useParams().kind);
  const [from] = useAddress("from");
  const [given] = useAddress("with");
  const earlier = useQuery({ ...jobQuery(from), enabled: from !== "" });
  if (!kind) return <Loaded query={kinds}>{() => <NotFound />}</Loaded>;

  const form = (parameters: Values) => (
    <JobForm
      key={[kind.name, from, given].join()}
      kind={kind}
      initial={{ ...parameters, ...parse(given) }}
    />
  );
  return (
    <Page
      title={kind.title}
      parent={["New analysis", "/run"]}
      note={<Prose>{kind.description}</Prose>}
    >
      {from ? <Loaded query={earlier}>{(job) => form(job.parameters)}</Loaded> : form({})}
    </Page>
  );
}

/** An address may have been cut short on its way here. */
function parse(json: string): Values {
  try {
    const values: unknown = JSON.parse(json);
    return isObject(values) ? values : {};
  } catch {
    return {};
  }
}

function JobForm({ kind, initial }: { kind: Kind; initial: Values }) {
  const navigate = useNavigate();
  const schema = kind.parameters as Schema;
  const [values, setValues] = useState<Values>(() =>
    Object.fromEntries(propertiesOf(schema).map(([name]) => [name, initial[name] ?? undefined])),
  );
  const submit = useMutation({
    mutationFn: (name: string) => submitJob(name, values),
    onSuccess: (job) => navigate(`/jobs/${job.id}`),
  });
  return (
    <SchemaForm
      schema={schema}
      sections={sectionsOf(kind.name, schema)}
      values={values}
      onChange={setValues}
      error={submit.error}
      onSubmit={(button) => submit.mutate(button)}
    >
      <button className="primary" value={kind.name} disabled={submit.isPending}>
        Run
      </button>
      {kind.name === "mrp" && (
        <button value="mrp_check" disabled={submit.isPending}>
          Check the files first
        </button>
      )}
    </SchemaForm>
  );
}
