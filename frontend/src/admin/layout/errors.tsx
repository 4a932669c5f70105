import { Link, useRouteError } from "react-router";
import { Empty, Notice } from "../ui/states";
import { Page } from "./Page";

export function NotFound() {
  return (
    <Page title="No such page">
      <Empty title="Nothing is at this address">
        <Link to="/">Go to the start</Link>
      </Empty>
    </Page>
  );
}

export function Broken() {
  const error = useRouteError();
  return (
    <Page title="This page could not be shown">
      <Notice tone="bad">
        <p>Your data is safe. If the server was just restarted or upgraded, reloading will help.</p>
        {error instanceof Error && <pre>{error.message}</pre>}
        <button onClick={() => location.reload()}>Reload</button>
      </Notice>
    </Page>
  );
}
