import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { Link, NavLink, Outlet, ScrollRestoration, useLocation, useNavigation } from "react-router";
import { api, type Schemas } from "../../api/client";
import { meQuery } from "../cache";
import { Failure, Loaded } from "../ui/states";
import mark from "./mark.svg";
import { SignIn } from "./SignIn";

const WORK = {
  "/": "Home",
  "/geographies": "Geographies",
  "/studies": "Studies",
  "/files": "Files",
  "/run": "New analysis",
  "/jobs": "Jobs and results",
};
const ADMINISTRATION = { "/accounts": "Accounts", "/audit": "Audit log" };
const OWN = { "/keys": "API keys", "/password": "Password" };

export function Layout() {
  const me = useQuery(meQuery);
  if (me.data === undefined) return <Loaded query={me}>{() => null}</Loaded>;
  return me.data ? <Frame account={me.data} /> : <SignIn />;
}

function Frame({ account }: { account: Schemas["AccountOut"] }) {
  const { pathname } = useLocation();
  const [menuOpen, setMenuOpen] = useState(false);
  const main = useRef<HTMLElement>(null);
  const signOut = useMutation({
    mutationFn: () => api.POST("/api/v1/sign-out"),
    // A fresh page forgets everything that this account saw.
    onSuccess: () => location.assign("/admin"),
  });

  useEffect(() => {
    setMenuOpen(false);
    // A tab keeps the focus. Otherwise screen readers would not learn of the new page.
    if (!main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
  }, [pathname]);

  return (
    <div className="frame" data-navigating={useNavigation().state === "loading"}>
      <header className="sidebar">
        <Link className="brand" to="/">
          <img src={mark} alt="" />
          Vicinage
        </Link>
        <button className="menu" aria-expanded={menuOpen} onClick={() => setMenuOpen(!menuOpen)}>
          Menu
        </button>
        <nav aria-label="Main">
          <Links items={WORK} />
          {account.role === "administrator" && (
            <Links heading="Administration" items={ADMINISTRATION} />
          )}
          <Links heading={`Signed in as ${account.name}`} items={OWN} />
          <a href="/docs">API reference</a>
          <button onClick={() => signOut.mutate()}>Sign out</button>
        </nav>
      </header>
      <main ref={main} className="stack" tabIndex={-1}>
        <Failure error={signOut.error} />
        <Outlet />
      </main>
      <ScrollRestoration />
    </div>
  );
}

function Links({ heading, items }: { heading?: string; items: Record<string, string> }) {
  return (
    <>
      {heading && <p>{heading}</p>}
      {Object.entries(items).map(([address, label]) => (
        <NavLink key={address} to={address} end={address === "/"}>
          {label}
        </NavLink>
      ))}
    </>
  );
}
