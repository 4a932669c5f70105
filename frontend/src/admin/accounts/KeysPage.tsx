import { useState } from "react";
import { api, body } from "../../api/client";
import { Page } from "../layout/Page";
import { Card } from "../ui/Card";
import { Confirm } from "../ui/Confirm";
import { Input, typed } from "../ui/Form";
import { moment } from "../ui/format";
import { PagedTable } from "../ui/PagedTable";
import { Badge, Empty } from "../ui/states";
import { Secret } from "./Secret";

export default function KeysPage() {
  const [secret, setSecret] = useState("");
  async function create(form: FormData) {
    setSecret((await body(api.POST("/api/v1/keys", { body: { name: typed(form, "name") } }))).key);
  }
  return (
    <Page
      title="API keys"
      note="A key lets Python, R or the command line act as your account."
      actions={
        <Confirm action="Create key" question="New API key" run={create}>
          <Input
            label="Name"
            name="name"
            help="Where you will use it, such as laptop."
            maxLength={100}
          />
        </Confirm>
      }
    >
      {secret && <Secret title="Your new key" label="the key" text={secret} />}
      <Card title="Keys">
        <PagedTable
          label="Keys"
          queryKey={["keys"]}
          load={(query) => api.GET("/api/v1/keys", { params: { query } })}
          rowKey={({ id }) => id}
          empty={<Empty title="No keys yet">You need none to use this dashboard.</Empty>}
          columns={[
            { title: "Name", cell: (key) => key.name },
            { title: "Starts with", cell: (key) => <code>{key.prefix}</code> },
            { title: "Account", cell: (key) => key.owner },
            { title: "Created", cell: (key) => moment(key.created_at) },
            {
              title: "Action",
              numeric: true,
              cell: (key) =>
                key.revoked_at ? (
                  <Badge>Revoked</Badge>
                ) : (
                  <Confirm
                    action="Revoke"
                    question={`Revoke the key ${key.name}?`}
                    danger
                    small
                    run={() =>
                      api.DELETE("/api/v1/keys/{key_id}", { params: { path: { key_id: key.id } } })
                    }
                  >
                    <p>Whatever uses it stops working at once.</p>
                  </Confirm>
                ),
            },
          ]}
        />
      </Card>
    </Page>
  );
}
