/** Short forms written by hand. Those that come from a schema are in forms/. */
import { useId, type ComponentProps, type ReactNode } from "react";
import { Failure } from "./states";

export const typed = (form: FormData, name: string) => (form.get(name) as string | null) ?? "";

interface FormProps {
  action: string;
  mutation: { mutate: (form: FormData) => void; isPending: boolean; error: Error | null };
  danger?: boolean;
  onCancel?: () => void;
  children: ReactNode;
}

export function Form({ action, mutation, danger, onCancel, children }: FormProps) {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        mutation.mutate(new FormData(event.currentTarget));
      }}
    >
      {children}
      <Failure error={mutation.error} />
      <div className="row">
        {onCancel && (
          <button type="button" onClick={onCancel}>
            Go back
          </button>
        )}
        <button className={danger ? "primary danger" : "primary"} disabled={mutation.isPending}>
          {action}
        </button>
      </div>
    </form>
  );
}

interface LabelledProps {
  label: string;
  help?: ReactNode;
  children: (id: string) => ReactNode;
}

export function Labelled({ label, help, children }: LabelledProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {help && <p className="help">{help}</p>}
      {children(id)}
    </div>
  );
}

export function Input({
  label,
  help,
  ...input
}: { label: string; help?: string } & ComponentProps<"input">) {
  return (
    <Labelled label={label} help={help}>
      {(id) => <input id={id} required {...input} />}
    </Labelled>
  );
}
