/** A form made from a JSON schema, in sections. */
import { useMemo, useState, type ReactNode } from "react";
import { ApiError } from "../../api/client";
import { Card } from "../ui/Card";
import { text } from "../ui/format";
import { Prose } from "../ui/Prose";
import { Notice } from "../ui/states";
import { Field } from "./Field";
import { labelOf } from "./place";
import { simplify, type Schema, type Values } from "./schema";

export interface Section {
  title: string;
  /** Those that the schema lacks are passed over. */
  names: string[];
  folded?: boolean;
}

interface SchemaFormProps {
  schema: Schema;
  sections: Section[];
  values: Values;
  /** Facts from outside the form that its fields can suggest from. */
  context?: Values;
  error: Error | null;
  onChange: (update: (values: Values) => Values) => void;
  /** Takes the `value` of the button that was pressed. */
  onSubmit: (button: string) => void;
  /** The buttons. */
  children: ReactNode;
}

/** The server's objections, each with the top-level parameter it is about. */
function problemsOf(error: Error | null, schema: Schema) {
  const problems = error instanceof ApiError ? error.details.problems : undefined;
  if (!Array.isArray(problems)) return [];
  return (problems as { field: string; message: string }[]).map(({ field, message }) => {
    const [name = "", ...inside] = field.split(".");
    // The rest of a path may name a branch of a union, which means nothing to a reader.
    const steps = inside
      .filter((step) => /^\w+$/.test(step))
      .map((step) => (/^\d+$/.test(step) ? Number(step) + 1 : step));
    const label = schema.properties?.[name] ? `${[labelOf(name), ...steps].join(" ")}: ` : "";
    return { name, message: label + message };
  });
}

export function SchemaForm(props: SchemaFormProps) {
  const { sections, values, context = {}, error, onChange, onSubmit } = props;
  const schema = useMemo(() => simplify(props.schema), [props.schema]);
  const [initial] = useState(values);
  const problems = problemsOf(error, schema);
  const problemWith = (name: string) => problems.find((problem) => problem.name === name)?.message;
  const wasChanged = (name: string) =>
    name !== "seed" &&
    text(initial[name] ?? schema.properties?.[name]?.default) !==
      text(schema.properties?.[name]?.default);

  const field = (name: string) => (
    <Field
      key={name}
      label={labelOf(name)}
      schema={schema.properties![name]!}
      place={{ name, around: [values, context] }}
      value={values[name]}
      required={schema.required?.includes(name) ?? false}
      problem={problemWith(name)}
      onChange={(value) => onChange((current) => ({ ...current, [name]: value }))}
    />
  );

  return (
    <form
      className="stack schema-form"
      // The browser cannot point at a field that is folded away.
      onInvalid={({ target }) => (target as Element).closest("details")?.setAttribute("open", "")}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(event.nativeEvent.submitter?.getAttribute("value") ?? "");
      }}
    >
      {sections.map(({ title, folded, ...section }) => {
        const names = section.names.filter((name) => schema.properties?.[name]);
        if (names.length === 0) return null;
        return folded ? (
          <details
            key={title}
            className="card"
            open={names.some((name) => wasChanged(name) || problemWith(name))}
          >
            <summary>{title}</summary>
            <div className="stack">{names.map(field)}</div>
          </details>
        ) : (
          <Card key={title} title={title}>
            {names.map(field)}
          </Card>
        );
      })}
      <div className="form-end">
        {error && (
          <Notice tone="bad" title="That was not accepted">
            <p className="lines" tabIndex={0}>
              <Prose>{problems.map(({ message }) => message).join("\n") || error.message}</Prose>
            </p>
          </Notice>
        )}
        <div className="row">{props.children}</div>
      </div>
    </form>
  );
}
