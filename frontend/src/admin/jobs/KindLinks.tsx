import { Link } from "react-router";
import { newJobAddress } from "../ui/address";
import { Prose } from "../ui/Prose";
import type { Kind } from "./queries";

/** A tile for each kind, which opens its form with these parameters filled in. */
export function KindLinks({
  kinds,
  parameters,
}: {
  kinds: Kind[];
  parameters?: Record<string, unknown>;
}) {
  return (
    <ul className="tiles">
      {kinds.map((kind) => (
        <li key={kind.name}>
          <Link to={newJobAddress(kind.name, parameters)}>{kind.title}</Link>
          <p className="muted">
            <Prose>{kind.description}</Prose>
          </p>
        </li>
      ))}
    </ul>
  );
}
