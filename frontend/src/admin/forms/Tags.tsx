/** A list of short values: those chosen so far, and a control that adds one. */
import { useState } from "react";
import { FileName } from "../files/FileName";
import { BlockMap } from "../maps/BlockMap";
import { Picker } from "./pickers";
import type { ControlProps } from "./place";
import { asText, Suggesting } from "./Scalar";
import { fromText, listOf, splitEntries } from "./schema";
import { useSubject, useSuggestions } from "./suggestions";

/** Lists of GEOIDs, which few people know by heart. */
const BLOCK_LISTS = ["blocks", "area", "link", "unlink", "paint_water"];
const PICKED = "#ffc247";

export function Tags(props: ControlProps) {
  const { schema, place, required, onChange } = props;
  const items = listOf(props.value ?? schema.default);
  const item = schema.items ?? {};
  const add = (...more: unknown[]) => onChange([...new Set([...items, ...more])]);
  const remove = (gone: unknown) => onChange(items.filter((one) => one !== gone));
  const adder = {
    ...props,
    schema: item,
    value: undefined,
    required: required && items.length === 0,
  };
  return (
    <div className="tags">
      {items.length > 0 && (
        <ul>
          {items.map((one) => (
            <li key={asText(one)}>
              <button type="button" onClick={() => remove(one)}>
                <span className="unseen">Remove </span>
                {item["x-picker"] === "file" ? <FileName id={asText(one)} /> : asText(one)}
              </button>
            </li>
          ))}
        </ul>
      )}
      {item["x-picker"] ? (
        <Picker {...adder} onChange={(picked) => picked && add(picked)} />
      ) : (
        <TypedEntries {...adder} onAdd={add} />
      )}
      {BLOCK_LISTS.includes(place.name) && (
        <BlockChooser
          {...props}
          chosen={items.map(asText)}
          onToggle={(geoid) => (items.includes(geoid) ? remove(geoid) : add(geoid))}
        />
      )}
    </div>
  );
}

function TypedEntries({
  id,
  schema,
  place,
  required,
  onAdd,
}: ControlProps & { onAdd: (...entries: unknown[]) => void }) {
  const [draft, setDraft] = useState("");
  const suggestions = useSuggestions(place);
  function commit() {
    const entries = splitEntries(draft, suggestions);
    if (entries.length > 0) onAdd(...entries.map((entry) => fromText(schema, entry)));
    setDraft("");
  }
  return (
    <Suggesting
      id={id}
      required={required}
      value={draft}
      placeholder="Type one, then press Enter"
      suggestions={suggestions}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key !== "Enter") return;
        event.preventDefault();
        commit();
      }}
    />
  );
}

interface BlockChooserProps extends ControlProps {
  chosen: string[];
  onToggle: (geoid: string) => void;
}

function BlockChooser({ label, place, chosen, onToggle }: BlockChooserProps) {
  const { geography } = useSubject(place);
  const [open, setOpen] = useState(false);
  if (!geography) return null;
  return (
    <>
      <button type="button" className="small" aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? "Hide the map" : "Pick on a map"}
      </button>
      {open && (
        <BlockMap
          geography={geography}
          label={`Map for picking: ${label}`}
          colors={new Map(chosen.map((geoid) => [geoid, PICKED]))}
          outlined={chosen}
          onPick={({ geoid }) => onToggle(geoid)}
        />
      )}
    </>
  );
}
