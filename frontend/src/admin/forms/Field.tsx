/** A labelled control for any schema. Objects, lists, maps and unions hold more fields. */
import { useId, useState } from "react";
import { words } from "../ui/format";
import { Prose } from "../ui/Prose";
import { Options, type Choice } from "../ui/Select";
import { labelOf, type ControlProps } from "./place";
import { Scalar, Suggesting } from "./Scalar";
import { isObject, isScalar, listOf, type Schema } from "./schema";
import { useSuggestions } from "./suggestions";
import { Tags } from "./Tags";

type FieldProps = Omit<ControlProps, "id"> & { problem?: string };

/** "One value, or a list of them" is simply a list. */
function collapse(schema: Schema): Schema {
  const list = schema.anyOf?.find((variant) => variant.type === "array");
  const isOneOrMore = schema.anyOf?.every((one) => one === list || (isScalar(one) && !one.enum));
  return list && isOneOrMore ? { ...schema, ...list } : schema;
}

const isGroup = (schema: Schema) =>
  schema.type === "object" || (schema.type === "array" && !isScalar(schema.items ?? {}));

export function Field({ problem, ...props }: FieldProps) {
  const id = useId();
  const schema = collapse(props.schema);
  const { label, value, required, onChange } = props;
  const className = required ? "required" : undefined;
  const help = schema.description && (
    <p className="help">
      <Prose>{schema.description}</Prose>
    </p>
  );
  const complaint = problem && <p className="problem">{problem}</p>;

  if (schema.type === "boolean") {
    return (
      <div className="field">
        <label className="check">
          <input
            type="checkbox"
            checked={Boolean(value ?? schema.default)}
            onChange={(event) => onChange(event.target.checked)}
          />
          {label}
        </label>
        {help}
        {complaint}
      </div>
    );
  }
  const Frame = isGroup(schema) ? "fieldset" : "div";
  return (
    <Frame className="field">
      {isGroup(schema) ? (
        <legend className={className}>{label}</legend>
      ) : (
        <label className={className} htmlFor={id}>
          {label}
        </label>
      )}
      {help}
      <Control {...props} id={id} schema={schema} />
      {complaint}
    </Frame>
  );
}

function Control(props: ControlProps) {
  const { schema } = props;
  if (isScalar(schema)) return <Scalar {...props} />;
  if (schema.anyOf) return <Union {...props} />;
  if (schema.type === "array") return isGroup(schema) ? <List {...props} /> : <Tags {...props} />;
  return schema.properties ? <Nested {...props} /> : <Entries {...props} />;
}

function Action({
  label,
  onClick,
  children,
}: {
  label: string;
  onClick: () => void;
  children: string;
}) {
  return (
    <button type="button" className="small" aria-label={`${children}: ${label}`} onClick={onClick}>
      {children}
    </button>
  );
}

function Nested({ label, schema, place, value, required, onChange }: ControlProps) {
  const isOptional = !required && !schema.default;
  const values = value ?? schema.default ?? (required ? {} : undefined);
  if (!isObject(values)) {
    return (
      <Action label={label} onClick={() => onChange({})}>
        Add
      </Action>
    );
  }
  return (
    <div className="nested">
      {Object.entries(schema.properties ?? {}).map(([name, property]) => (
        <Field
          key={name}
          label={labelOf(name)}
          schema={property}
          place={{ name, around: [values, ...place.around] }}
          value={values[name]}
          required={schema.required?.includes(name) ?? false}
          onChange={(next) => onChange({ ...values, [name]: next })}
        />
      ))}
      {isOptional && (
        <Action label={label} onClick={() => onChange(undefined)}>
          Remove
        </Action>
      )}
    </div>
  );
}

function List({ label, schema, place, value, onChange }: ControlProps) {
  const item = { ...schema.items, description: undefined };
  const blank = item.type === "array" ? [] : {};
  const given = listOf(value);
  const items = Array.from(
    { length: Math.max(given.length, schema.minItems ?? 0) },
    (_, index) => given[index] ?? blank,
  );
  // Items keep drafts of their own, which must not pass to the next when one is removed.
  const [removals, setRemovals] = useState(0);
  return (
    <>
      {items.map((one, index) => (
        <div key={`${removals} ${index}`} className="entry">
          <Field
            label={`${label} ${index + 1}`}
            schema={item}
            place={place}
            value={one}
            required
            onChange={(next) => onChange(items.with(index, next ?? blank))}
          />
          {items.length > (schema.minItems ?? 0) && (
            <Action
              label={`${label} ${index + 1}`}
              onClick={() => {
                onChange(items.toSpliced(index, 1));
                setRemovals(removals + 1);
              }}
            >
              Remove
            </Action>
          )}
        </div>
      ))}
      <Action label={label} onClick={() => onChange([...items, blank])}>
        Add
      </Action>
    </>
  );
}

/** What a map's keys and values are called. */
const ENTRY_LABELS: Record<string, [key: string, value: string]> = {
  where: ["Variable", "Is one of"],
  traits: ["Trait", "Value"],
  levels: ["Old label", "New label"],
  baselines: ["Variable", "Level"],
  values: ["Group", "Share"],
  columns: ["Attribute", "Column in the file"],
  given: ["GEOID", "In or out"],
  changes: ["GEOID", "Attributes"],
  plans: ["Name", "File"],
  strings: ["Language", "Strings"],
  terms: ["Term", "Prior"],
};

function Entries({ id, label, schema, place, value, onChange }: ControlProps) {
  // Rows are kept apart from the value: while they are typed, keys are empty or alike.
  const [rows, setRows] = useState(() =>
    Object.entries(isObject(value) ? value : {}).map(([key, item], row) => ({ row, key, item })),
  );
  const suggestions = useSuggestions(place, true);
  const [keyLabel, valueLabel] = (place.key === undefined && ENTRY_LABELS[place.name]) || [
    "Name",
    "Value",
  ];
  function update(next: typeof rows) {
    setRows(next);
    onChange(Object.fromEntries(next.map(({ key, item }) => [key, item])));
  }
  return (
    <>
      {rows.map((entry, index) => (
        <div key={entry.row} className="entry pair">
          <div className="field">
            <label htmlFor={`${id}-${entry.row}`}>{keyLabel}</label>
            <Suggesting
              id={`${id}-${entry.row}`}
              required
              value={entry.key}
              suggestions={suggestions}
              ref={(input) => {
                const isRepeat = rows.findIndex(({ key }) => key === entry.key) < index;
                input?.setCustomValidity(
                  entry.key && isRepeat ? "This one is listed already." : "",
                );
              }}
              onChange={(event) => update(rows.with(index, { ...entry, key: event.target.value }))}
            />
          </div>
          <Field
            label={valueLabel}
            schema={schema.additionalProperties as Schema}
            place={{ ...place, key: entry.key }}
            value={entry.item}
            required
            onChange={(item) => update(rows.with(index, { ...entry, item }))}
          />
          <Action label={`${label} ${index + 1}`} onClick={() => update(rows.toSpliced(index, 1))}>
            Remove
          </Action>
        </div>
      ))}
      <Action
        label={label}
        onClick={() =>
          update([...rows, { row: (rows.at(-1)?.row ?? 0) + 1, key: "", item: undefined }])
        }
      >
        Add
      </Action>
    </>
  );
}

function Union(props: ControlProps) {
  const { id, label, schema, value, required, onChange } = props;
  const variants = schema.anyOf ?? [];
  const shape = Array.isArray(value) ? "array" : isObject(value) ? "object" : undefined;
  const chosen = shape && variants.find((variant) => variant.type === shape);
  const choices = variants.flatMap(
    (variant): Choice[] =>
      variant.enum?.map((word) => [String(word), words(String(word))]) ?? [
        variant.type === "array" ? ["array", "Those that I list"] : ["object", "A list with names"],
      ],
  );
  return (
    <>
      <select
        id={id}
        required={required}
        value={shape ?? (typeof value === "string" ? value : "")}
        onChange={({ target }) =>
          onChange({ array: [], object: {} }[target.value] ?? (target.value || undefined))
        }
      >
        <option value="">Choose…</option>
        <Options choices={choices} />
      </select>
      {chosen && (
        <Field
          {...props}
          key={shape}
          label={`List of ${label.toLowerCase()}`}
          schema={chosen}
          required
        />
      )}
    </>
  );
}
