import { useId, useState } from "react";
import { Link, useSearchParams } from "react-router";
import { api } from "../../api/client";
import type { operations } from "../../api/schema";
import { useAddressChange } from "../ui/address";
import { Card } from "../ui/Card";
import { duration, MISSING, moment, number, text, words } from "../ui/format";
import { PagedTable } from "../ui/PagedTable";
import { Select, type Choice } from "../ui/Select";
import { Empty } from "../ui/states";
import { RESPONDENT_TONES, RespondentBadges } from "./badges";
import { useStudy } from "./queries";
import { RespondentActions } from "./RespondentActions";

type Filters = NonNullable<operations["list_respondents"]["parameters"]["query"]>;

const named = (...values: string[]) => values.map((value): Choice => [value, words(value)]);

export default function RespondentsTab() {
  const study = useStudy();
  const [search] = useSearchParams();
  const change = useAddressChange();
  const searchId = useId();
  const [selected, setSelected] = useState<string[]>([]);

  const given = (name: string) => search.get(name) ?? undefined;
  const contested = given("status") === "contested";
  const filters = {
    ...(contested ? { contested } : { status: given("status") }),
    arm: given("arm"),
    home: given("home"),
    search: given("search"),
    order: given("order"),
  } as Filters;
  const filter = (name: string) => (value: string) => change({ [name]: value, offset: "" });
  const menu = (label: string, name: string, first: string, choices: Choice[]) => (
    <Select
      label={label}
      value={given(name) ?? ""}
      choices={[["", first], ...choices]}
      onChange={filter(name)}
    />
  );

  return (
    <Card title="Respondents" note="Everyone who opened the map or was imported.">
      <div className="controls">
        <div className="control">
          <label htmlFor={searchId}>Id contains</label>
          <input
            id={searchId}
            type="search"
            defaultValue={given("search")}
            onChange={({ target }) => filter("search")(target.value)}
          />
        </div>
        {menu("Status", "status", "All", named(...Object.keys(RESPONDENT_TONES), "contested"))}
        {study.arms.length > 0 &&
          menu(
            "Arm",
            "arm",
            "All",
            study.arms.map(({ name }) => name),
          )}
        {menu(
          "Order",
          "order",
          "Newest",
          named("oldest", "latest_drawing", "largest", "smallest", "quickest"),
        )}
        {given("home") && <button onClick={() => filter("home")("")}>Show every home block</button>}
      </div>
      {selected.length > 0 && (
        <div className="row notice info">
          <strong>{number(selected.length)} selected</strong>
          <RespondentActions
            study={study.name}
            ids={selected}
            onChanged={() => setSelected([])}
            onDeleted={() => setSelected([])}
          />
          <button onClick={() => setSelected([])}>Clear</button>
        </div>
      )}
      <PagedTable
        label="Respondents"
        queryKey={["studies", study.name, "respondents", filters, study.respondents]}
        load={(window) =>
          api.GET("/api/v1/studies/{name}/respondents", {
            params: { path: { name: study.name }, query: { ...filters, ...window } },
          })
        }
        rowKey={({ id }) => id}
        empty={<Empty title="No such respondents" />}
        columns={[
          {
            title: "Select",
            cell: ({ id }) => (
              <input
                type="checkbox"
                aria-label={`Select ${id}`}
                checked={selected.includes(id)}
                onChange={({ target }) =>
                  setSelected(
                    target.checked ? [...selected, id] : selected.filter((one) => one !== id),
                  )
                }
              />
            ),
          },
          {
            title: "Id",
            cell: ({ id }) => <Link to={`one?id=${encodeURIComponent(id)}`}>{id}</Link>,
          },
          { title: "Status", cell: (row) => <RespondentBadges respondent={row} /> },
          { title: "Arm", cell: (row) => text(row.arm) },
          { title: "Device", cell: (row) => text(row.device) },
          {
            title: "Arrived",
            cell: (row) => (
              <span className="nowrap">{moment(row.submitted_at ?? row.created_at)}</span>
            ),
          },
          {
            title: "Time",
            numeric: true,
            cell: ({ seconds }) => (seconds === null ? MISSING : duration(seconds)),
          },
          { title: "Blocks", numeric: true, cell: (row) => text(row.blocks) },
        ]}
      />
    </Card>
  );
}
