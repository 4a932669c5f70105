import { useMutation } from "@tanstack/react-query";
import { api } from "../../api/client";
import { Page } from "../layout/Page";
import { Form, Input, typed } from "../ui/Form";
import { Notice } from "../ui/states";

export default function PasswordPage() {
  const change = useMutation({
    async mutationFn(form: FormData) {
      if (typed(form, "new") !== typed(form, "again"))
        throw new Error("The two new passwords differ.");
      await api.PUT("/api/v1/me/password", {
        body: { current: typed(form, "current"), new: typed(form, "new") },
      });
    },
  });
  const fresh = { type: "password", autoComplete: "new-password", minLength: 12 };
  return (
    <Page title="Password" note="Changing it signs you out everywhere else.">
      {change.isSuccess ? (
        <Notice tone="good">Your password is changed.</Notice>
      ) : (
        <div className="card schema-form">
          <Form action="Change password" mutation={change}>
            <Input
              label="Current password"
              name="current"
              type="password"
              autoComplete="current-password"
            />
            <Input label="New password" name="new" help="At least 12 characters." {...fresh} />
            <Input label="New password again" name="again" {...fresh} />
          </Form>
        </div>
      )}
    </Page>
  );
}
