import { useId } from "react";

/** A value that is its own label, or a value and its label. */
export type Choice = string | readonly [value: string, label: string];

export function Options({ choices }: { choices: readonly Choice[] }) {
  return choices.map((choice) => {
    const [value, label] = typeof choice === "string" ? [choice, choice] : choice;
    return (
      <option key={value} value={value}>
        {label}
      </option>
    );
  });
}

interface SelectProps {
  label: string;
  value: string;
  choices: readonly Choice[];
  onChange: (value: string) => void;
}

/** A labelled menu for choosing what a view shows. */
export function Select({ label, value, choices, onChange }: SelectProps) {
  const id = useId();
  return (
    <div className="control">
      <label htmlFor={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.target.value)}>
        <Options choices={choices} />
      </select>
    </div>
  );
}
