/** Menus of what the server holds. Each takes the id that its label points to. */
import { useQuery } from "@tanstack/react-query";
import { columnsQuery, fileQuery, filesQuery } from "../files/queries";
import { UploadButton } from "../files/UploadButton";
import { geographiesQuery } from "../geographies/queries";
import { jobLabel } from "../jobs/names";
import { jobsQuery } from "../jobs/queries";
import { studiesQuery } from "../studies/queries";
import { moment } from "../ui/format";
import { Options, type Choice } from "../ui/Select";
import { labelOf, lookUpText, type ControlProps } from "./place";

interface PickerProps {
  id: string;
  value: string;
  required?: boolean;
  onChange: (value: string) => void;
}

interface MenuProps extends PickerProps {
  choices: Choice[] | undefined;
  error: Error | null;
  /** Said when there is nothing to choose. */
  none: string;
  /** What to call a value that is not among the choices. */
  unlisted?: string;
}

function Menu({
  id,
  value,
  required,
  onChange,
  choices,
  error,
  none,
  unlisted = value,
}: MenuProps) {
  const listed = choices?.some(
    (choice) => (typeof choice === "string" ? choice : choice[0]) === value,
  );
  return (
    <>
      <select
        id={id}
        value={value}
        required={required}
        onChange={(event) => onChange(event.target.value)}
      >
        <option value="">
          {choices?.length === 0 ? none : choices || error ? "Choose…" : "Loading…"}
        </option>
        {value && !listed && <option value={value}>{unlisted}</option>}
        <Options choices={choices ?? []} />
      </select>
      {error && <p className="problem">{error.message}</p>}
    </>
  );
}

export function GeographyPicker(props: PickerProps) {
  const { data, error } = useQuery(geographiesQuery);
  return (
    <Menu
      {...props}
      choices={data?.map(({ name }) => name)}
      error={error}
      none="No geographies yet"
    />
  );
}

export function StudyPicker(props: PickerProps) {
  const { data, error } = useQuery(studiesQuery);
  return (
    <Menu {...props} choices={data?.map(({ name }) => name)} error={error} none="No studies yet" />
  );
}

const JOBS_OFFERED = 200;

export function JobPicker({ kinds, ...props }: PickerProps & { kinds: string[] }) {
  const { data, error } = useQuery(
    jobsQuery({ kind: kinds, status: ["succeeded"], limit: JOBS_OFFERED }),
  );
  const choices = data?.items.map((job): Choice => {
    const warning = job.diagnostics_passed ? "" : " (failed a check)";
    return [job.id, jobLabel(job) + warning];
  });
  return <Menu {...props} choices={choices} error={error} none="No such result yet" />;
}

export function FilePicker(props: PickerProps) {
  const files = useQuery(filesQuery);
  const chosen = useQuery({ ...fileQuery(props.value), enabled: props.value !== "" });
  const isRepeated = (name: string) => files.data!.filter((file) => file.name === name).length > 1;
  const choices = files.data?.map(({ id, name, created_at }): Choice => [
    id,
    isRepeated(name) ? `${name} (${moment(created_at)})` : name,
  ]);
  return (
    <div className="file-picker">
      <Menu
        {...props}
        choices={choices}
        error={files.error}
        none="No files yet"
        unlisted={chosen.error ? "No longer stored: upload it again" : chosen.data?.name}
      />
      <UploadButton onUpload={(file) => props.onChange(file.id)} />
    </div>
  );
}

function ColumnPicker({ file, of, ...props }: PickerProps & { file?: string; of: string }) {
  const { data, error } = useQuery({ ...columnsQuery(file ?? ""), enabled: file !== undefined });
  const choices = file ? data?.columns.map(({ name }) => name) : [];
  return (
    <Menu
      {...props}
      choices={choices}
      error={error}
      unlisted={data && `${props.value} (not in this file)`}
      none={`First choose the ${labelOf(of).toLowerCase()}`}
    />
  );
}

/** The picker that a schema's `x-picker` asks for. */
export function Picker({ id, schema, place, value, required, onChange }: ControlProps) {
  const props = {
    id,
    required,
    value: typeof value === "string" ? value : "",
    onChange: (picked: string) => onChange(picked || undefined),
  };
  const of = schema["x-of"] ?? "";
  switch (schema["x-picker"]) {
    case "geography":
      return <GeographyPicker {...props} />;
    case "study":
      return <StudyPicker {...props} />;
    case "job":
      return <JobPicker {...props} kinds={schema["x-kinds"] ?? []} />;
    case "file":
      return <FilePicker {...props} />;
    default:
      return <ColumnPicker {...props} file={lookUpText(place, of)} of={of} />;
  }
}
