import { number, words } from "../../ui/format";
import { Notice } from "../../ui/states";
import type { ViewProps } from "../queries";

/** The drawings and terms that a result does without. */
export function LeftOut({ job }: ViewProps) {
  const drawings = Object.entries((job.summary.left_out ?? {}) as Record<string, number>)
    .filter(([, amount]) => amount > 0)
    .map(([reason, amount]) => `${words(reason).toLowerCase()} (${number(amount)})`);
  const terms = Object.entries((job.summary.terms_left_out ?? {}) as Record<string, string>);
  if (drawings.length + terms.length === 0) return null;
  return (
    <Notice tone="plain">
      {drawings.length > 0 && <p>Drawings left out: {drawings.join(", ")}.</p>}
      {terms.length > 0 && (
        <details>
          <summary>Terms left out ({terms.length})</summary>
          <ul>
            {terms.map(([term, reason]) => (
              <li key={term}>
                <code>{term}</code>: {reason}
              </li>
            ))}
          </ul>
        </details>
      )}
    </Notice>
  );
}
