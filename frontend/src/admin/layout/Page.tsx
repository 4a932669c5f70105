import type { ReactNode } from "react";
import { Link, NavLink } from "react-router";

interface PageProps {
  title: string;
  parent?: [label: string, address: string];
  note?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, parent, note, actions, children }: PageProps) {
  return (
    <>
      <title>{`${title} · Vicinage`}</title>
      <header className="page-header">
        <div>
          {parent && (
            <Link className="parent" to={parent[1]}>
              {parent[0]}
            </Link>
          )}
          <h1>{title}</h1>
          {note && <div className="muted">{note}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </>
  );
}

/** Labels with their addresses, relative to the page. */
export function Tabs({ items }: { items: Record<string, string> }) {
  return (
    <nav className="tabs" aria-label="Sections">
      {Object.entries(items).map(([label, address]) => (
        <NavLink key={label} to={address} end={address === "."} preventScrollReset>
          {label}
        </NavLink>
      ))}
    </nav>
  );
}
