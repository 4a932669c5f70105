/** Controls for choosing what a view shows. */
import { useEffect, useEffectEvent, useId, useState } from "react";
import { useAddress } from "../ui/address";
import { percent } from "../ui/format";
import { Select, type Choice } from "../ui/Select";

const SUGGESTIONS = 50;
const SETTLE_MILLISECONDS = 120;

/** A choice that lives in the address, and its menu. An unknown value gives the first choice. */
export function useChoice(name: string, label: string, choices: readonly Choice[]) {
  const values = choices.map((choice) => (typeof choice === "string" ? choice : choice[0]));
  const [asked, choose] = useAddress(name);
  const value = values.includes(asked) ? asked : (values[0] ?? "");
  const menu = choices.length > 1 && (
    <Select key={name} label={label} value={value} choices={choices} onChange={choose} />
  );
  return [value, menu] as const;
}

interface FinderProps {
  label: string;
  value: string;
  options: string[];
  onChange: (value: string) => void;
  /** It may be left empty. */
  optional?: boolean;
}

/** Picks one of very many ids, by typing or by stepping through them. */
export function Finder({ label, value, options, onChange, optional }: FinderProps) {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const place = options.indexOf(value);
  const stepper = (name: string, by: number) => (
    <button
      aria-label={`${name} ${label.toLowerCase()}`}
      onClick={() => onChange(options.at((place + by) % options.length)!)}
    >
      {name}
    </button>
  );
  return (
    <div className="control finder">
      <label htmlFor={id}>{label}</label>
      <div className="row">
        <input
          id={id}
          list={`${id}-options`}
          autoComplete="off"
          value={typed ?? value}
          onBlur={() => setTyped(undefined)}
          onChange={({ target }) => {
            const text = target.value.trim();
            const known = options.includes(text) || (optional && !text);
            setTyped(known ? undefined : target.value);
            if (known) onChange(text);
          }}
        />
        {!optional && options.length > 1 && (
          <>
            {stepper("Previous", -1)}
            {stepper("Next", 1)}
          </>
        )}
      </div>
      <datalist id={`${id}-options`}>
        {options
          .filter((option) => option.includes(typed?.trim() ?? ""))
          .slice(0, SUGGESTIONS)
          .map((option) => (
            <option key={option} value={option} />
          ))}
      </datalist>
    </div>
  );
}

interface SliderProps {
  label: string;
  value: number;
  onChange: (share: number) => void;
}

/** A share from 1% to 100%. It reports once the hand rests. */
export function ShareSlider({ label, value, onChange }: SliderProps) {
  const id = useId();
  const [moving, setMoving] = useState<number>();
  const report = useEffectEvent(onChange);
  useEffect(() => {
    if (moving === undefined) return;
    if (moving === value) return setMoving(undefined);
    const timer = setTimeout(() => report(moving), SETTLE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [moving, value]);
  return (
    <div className="control slider">
      <label htmlFor={id}>
        {label}: {percent(moving ?? value)}
      </label>
      <input
        id={id}
        type="range"
        min={1}
        max={100}
        value={Math.round(100 * (moving ?? value))}
        onChange={({ target }) => setMoving(target.valueAsNumber / 100)}
      />
    </div>
  );
}
