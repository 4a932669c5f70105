import { useMutation } from "@tanstack/react-query";
import { api, body } from "../../api/client";
import { meQuery, queryClient } from "../cache";
import { Form, Input, typed } from "../ui/Form";
import mark from "./mark.svg";

/** Stands in for whatever page was asked for, so that page opens afterwards. */
export function SignIn() {
  const signIn = useMutation({
    mutationFn: (form: FormData) =>
      body(
        api.POST("/api/v1/sign-in", {
          body: { name: typed(form, "name"), password: typed(form, "password") },
        }),
      ),
    onSuccess(account) {
      queryClient.removeQueries({ type: "inactive" });
      queryClient.setQueryData(meQuery.queryKey, account);
    },
  });
  return (
    <main className="sign-in">
      <title>Sign in · Vicinage</title>
      <div className="card">
        <h1 className="brand">
          <img src={mark} alt="" />
          Vicinage
        </h1>
        <p className="muted">Drawn neighborhoods, consensus communities and vote by group.</p>
        <Form action="Sign in" mutation={signIn}>
          <Input label="Name" name="name" autoComplete="username" autoCapitalize="none" autoFocus />
          <Input label="Password" name="password" type="password" autoComplete="current-password" />
        </Form>
        <p className="muted">Ask whoever runs this server for an account, or for a new password.</p>
      </div>
    </main>
  );
}
