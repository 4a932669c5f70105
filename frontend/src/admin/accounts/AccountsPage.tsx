import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api, body, type Schemas } from "../../api/client";
import { meQuery } from "../cache";
import { Page } from "../layout/Page";
import { Card } from "../ui/Card";
import { Confirm } from "../ui/Confirm";
import { Input, typed } from "../ui/Form";
import { moment, words } from "../ui/format";
import { PagedTable } from "../ui/PagedTable";
import { Empty } from "../ui/states";
import { Secret } from "./Secret";

const path = (name: string) => ({ params: { path: { name } } });

export default function AccountsPage() {
  const [issued, setIssued] = useState<Schemas["NewPassword"]>();
  async function create(form: FormData) {
    const role = form.has("administrator") ? "administrator" : "researcher";
    setIssued(
      await body(
        api.POST("/api/v1/accounts", { body: { name: typed(form, "name").trim(), role } }),
      ),
    );
  }
  return (
    <Page
      title="Accounts"
      note="Administrators see everything. Researchers see only what they made or were given."
      actions={
        <Confirm action="Create account" question="New account" run={create}>
          <Input
            label="Name"
            name="name"
            help="A short name or an email address, with no spaces."
            pattern=" *[A-Za-z0-9][A-Za-z0-9_.@+\-]* *"
            autoComplete="off"
          />
          <label className="check">
            <input type="checkbox" name="administrator" />
            Make them an administrator
          </label>
        </Confirm>
      }
    >
      {issued && (
        <Secret
          title={`The password for ${issued.name}`}
          label="the password"
          text={issued.password}
        />
      )}
      <Card title="All accounts">
        <PagedTable
          label="Accounts"
          queryKey={["accounts"]}
          load={(query) => api.GET("/api/v1/accounts", { params: { query } })}
          rowKey={({ name }) => name}
          empty={<Empty title="No accounts" />}
          columns={[
            {
              title: "Name",
              cell: ({ name, role }) =>
                role === "researcher" ? <Link to={encodeURIComponent(name)}>{name}</Link> : name,
            },
            { title: "Role", cell: ({ role }) => words(role) },
            { title: "Created", cell: (account) => moment(account.created_at) },
            {
              title: "Actions",
              numeric: true,
              cell: ({ name }) => <Actions name={name} onPassword={setIssued} />,
            },
          ]}
        />
      </Card>
    </Page>
  );
}

function Actions({
  name,
  onPassword,
}: {
  name: string;
  onPassword: (issued: Schemas["NewPassword"]) => void;
}) {
  // Resetting one's own would sign one out before the new password could be read.
  if (useQuery(meQuery).data?.name === name)
    return <Link to="/password">Change your password</Link>;
  return (
    <div className="row">
      <Confirm
        action="Reset password"
        question={`Give ${name} a new password?`}
        small
        run={async () =>
          onPassword(await body(api.POST("/api/v1/accounts/{name}/password", path(name))))
        }
      >
        <p>The old one stops working, and they are signed out.</p>
      </Confirm>
      <Confirm
        action="Delete"
        question={`Delete the account ${name}?`}
        danger
        small
        run={() => api.DELETE("/api/v1/accounts/{name}", path(name))}
      >
        <p>Its keys stop working. Its studies, files and jobs stay.</p>
      </Confirm>
    </div>
  );
}
