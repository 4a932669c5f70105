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

const NO_DRAFT = { text: "", entries: 0 };

export function Tags(props: ControlProps) {
  const { id, schema, place, onChange } = props;
  const item = schema.items ?? {};
  const suggestions = useSuggestions(place);
  // What is being typed already ends the list, so it counts even if Enter is never pressed.
  const [draft, setDraft] = useState(NO_DRAFT);
  const items = listOf(props.value ?? schema.default);
  const settled = items.slice(0, items.length - draft.entries);
  const required = props.required && items.length === 0;

  function settle(next: unknown[]) {
    setDraft(NO_DRAFT);
    onChange([...new Set(next)]);
  }
  function type(text: string) {
    const entries = splitEntries(text, suggestions).map((entry) => fromText(item, entry));
    setDraft({ text, entries: entries.length });
    onChange([...settled, ...entries]);
  }
  const add = (more: unknown) => settle([...items, more]);
  const remove = (gone: unknown) => settle(items.filter((one) => one !== gone));

  return (
    <div className="tags">
      {settled.length > 0 && (
        <ul>
          {settled.map((one) => (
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
        <Picker
          {...props}
          schema={item}
          value={undefined}
          required={required}
          onChange={(picked) => picked && add(picked)}
        />
      ) : (
        <Suggesting
          id={id}
          required={required}
          value={draft.text}
          placeholder="Type one, then press Enter"
          suggestions={suggestions}
          onChange={(event) => type(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            settle(items);
          }}
        />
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
