/** Controls for one typed or chosen value. */
import type { ComponentProps } from "react";
import { words } from "../ui/format";
import { Options } from "../ui/Select";
import { Picker } from "./pickers";
import type { ControlProps } from "./place";
import { fromText } from "./schema";
import { useSuggestions } from "./suggestions";

const LONG_TEXT = 2000;

export const asText = (value: unknown) =>
  typeof value === "string" || typeof value === "number" || typeof value === "boolean"
    ? String(value)
    : "";

export function Scalar(props: ControlProps) {
  const { id, schema, value, required, onChange } = props;
  const common = { id, required, value: asText(value), placeholder: asText(schema.default) };
  if (schema["x-picker"]) return <Picker {...props} value={value ?? schema.default} />;
  if (schema.enum) {
    const options = schema.enum;
    return (
      <select
        id={id}
        required={required}
        value={asText(value ?? schema.default)}
        onChange={(event) =>
          onChange(options.find((option) => String(option) === event.target.value))
        }
      >
        {!asText(schema.default) && <option value="">Choose…</option>}
        <Options choices={options.map((option) => [String(option), words(String(option))])} />
      </select>
    );
  }
  if (schema.type === "number" || schema.type === "integer") {
    return (
      <input
        {...common}
        type="number"
        min={schema.minimum}
        max={schema.maximum}
        step={schema.type === "integer" ? 1 : "any"}
        onChange={({ target }) => onChange(target.value ? target.valueAsNumber : undefined)}
      />
    );
  }
  if ((schema.maxLength ?? 0) > LONG_TEXT) {
    return (
      <textarea
        {...common}
        rows={2}
        onChange={(event) => onChange(event.target.value || undefined)}
      />
    );
  }
  return <Text {...props} />;
}

function Text({ id, schema, place, value, required, onChange }: ControlProps) {
  const examples = (schema.examples ?? []).map(asText);
  return (
    <Suggesting
      id={id}
      required={required}
      value={asText(value)}
      placeholder={asText(schema.default)}
      suggestions={[...useSuggestions(place), ...examples]}
      onChange={({ target }) => onChange(target.value ? fromText(schema, target.value) : undefined)}
    />
  );
}

export function Suggesting({
  suggestions,
  ...input
}: { id: string; suggestions: string[] } & ComponentProps<"input">) {
  const list = suggestions.length > 0 ? `${input.id}-suggestions` : undefined;
  return (
    <>
      <input {...input} list={list} autoComplete="off" />
      {list && (
        <datalist id={list}>
          <Options choices={suggestions} />
        </datalist>
      )}
    </>
  );
}
