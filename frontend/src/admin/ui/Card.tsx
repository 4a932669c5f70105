import type { ReactNode } from "react";

interface CardProps {
  title: string;
  note?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Card({ title, note, actions, children }: CardProps) {
  return (
    <section className="card">
      <header>
        <h2>{title}</h2>
        {note && <p className="muted">{note}</p>}
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

/** Headline numbers, side by side. */
export function Stats({ items }: { items: Record<string, ReactNode> }) {
  return <Pairs className="stats" items={items} />;
}

/** Names with their values, one to a line. */
export function Facts({ items }: { items: Record<string, ReactNode> }) {
  return <Pairs className="facts" items={items} />;
}

function Pairs({ className, items }: { className: string; items: Record<string, ReactNode> }) {
  return (
    <dl className={className}>
      {Object.entries(items)
        .filter(([, value]) => value !== undefined && value !== null)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
