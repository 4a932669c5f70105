/** Controls for one typed or chosen value. */
import { useState, type ComponentProps } from "react";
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

/** Keeps what was typed while it means the value: "-0" is on its way to "-0.05". */
function useTyped({ schema, value, onChange }: ControlProps) {
  const [typed, setTyped] = useState("");
  const read = (text: string) => (text ? fromText(schema, text) : undefined);
  return {
    value: read(typed) === value ? typed : asText(value),
    onChange: ({ target }: { target: { value: string } }) => {
      setTyped(target.value);
      onChange(read(target.value));
    },
  };
}

export function Scalar(props: ControlProps) {
  const { id, schema, value, required, onChange } = props;
  const typing = useTyped(props);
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
        {...typing}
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

function Text(props: ControlProps) {
  const { id, schema, place, required } = props;
  const examples = (schema.examples ?? []).map(asText);
  return (
    <Suggesting
      id={id}
      required={required}
      placeholder={asText(schema.default)}
      suggestions={[...useSuggestions(place), ...examples]}
      {...useTyped(props)}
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
