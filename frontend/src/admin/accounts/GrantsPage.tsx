import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useParams } from "react-router";
import { api, type Schemas } from "../../api/client";
import { FileName } from "../files/FileName";
import { FilePicker, GeographyPicker, JobPicker, StudyPicker } from "../forms/pickers";
import { Page } from "../layout/Page";
import { Card } from "../ui/Card";
import { Form, Labelled } from "../ui/Form";
import { words } from "../ui/format";
import { PagedTable } from "../ui/PagedTable";
import { Options } from "../ui/Select";
import { Empty, Failure } from "../ui/states";

type Grant = Schemas["GrantOut"];

const ROUTE = "/api/v1/accounts/{name}/grants/{resource}/{target}";
const RESOURCES = {
  study: {
    Picker: StudyPicker,
    page: "/studies/",
    help: "They can see its respondents, analyze, change and delete it.",
  },
  job: {
    Picker: JobPicker,
    page: "/jobs/",
    help: "They see the result. Respondents' rows in it need the study too.",
  },
  file: { Picker: FilePicker, page: "/files?file=", help: "They can use it in analyses." },
  geography: {
    Picker: GeographyPicker,
    page: "/geographies/",
    help: "Everyone can use a geography. This lets them change it.",
  },
};

export default function GrantsPage() {
  const name = useParams().name!;
  const [grant, setGrant] = useState<Grant>({ resource: "study", target: "" });
  const give = useMutation<unknown, Error, FormData>({
    mutationFn: () => api.PUT(ROUTE, { params: { path: { name, ...grant } } }),
    onSuccess: () => setGrant({ ...grant, target: "" }),
  });
  const withdraw = useMutation({
    mutationFn: (gone: Grant) => api.DELETE(ROUTE, { params: { path: { name, ...gone } } }),
  });
  const { Picker, help } = RESOURCES[grant.resource];
  return (
    <Page title={name} parent={["Accounts", "/accounts"]}>
      <div className="columns">
        <Card title="What they have" note="Made by them, or given to them.">
          <Failure error={withdraw.error} />
          <PagedTable
            label="Access"
            queryKey={["accounts", name, "grants"]}
            load={(query) =>
              api.GET("/api/v1/accounts/{name}/grants", { params: { path: { name }, query } })
            }
            rowKey={({ resource, target }) => `${resource} ${target}`}
            empty={<Empty title="Nothing yet" />}
            columns={[
              { title: "Kind", cell: ({ resource }) => words(resource) },
              {
                title: "Name",
                cell: ({ resource, target }) => (
                  <Link to={RESOURCES[resource].page + target}>
                    {resource === "file" ? <FileName id={target} /> : target}
                  </Link>
                ),
              },
              {
                title: "Action",
                numeric: true,
                cell: (one) => (
                  <button className="small danger" onClick={() => withdraw.mutate(one)}>
                    Withdraw
                  </button>
                ),
              },
            ]}
          />
        </Card>
        <Card title="Give them more">
          <Form action="Give access" mutation={give}>
            <Labelled label="Kind">
              {(id) => (
                <select
                  id={id}
                  value={grant.resource}
                  onChange={({ target }) =>
                    setGrant({ resource: target.value as Grant["resource"], target: "" })
                  }
                >
                  <Options
                    choices={Object.keys(RESOURCES).map((resource) => [resource, words(resource)])}
                  />
                </select>
              )}
            </Labelled>
            <Labelled label={words(grant.resource)} help={help}>
              {(id) => (
                <Picker
                  id={id}
                  required
                  kinds={[]}
                  value={grant.target}
                  onChange={(target) => setGrant({ ...grant, target })}
                />
              )}
            </Labelled>
          </Form>
        </Card>
      </div>
    </Page>
  );
}
