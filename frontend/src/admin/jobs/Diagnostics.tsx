import type { Schemas } from "../../api/client";
import { count } from "../ui/format";
import { Prose } from "../ui/Prose";
import { Notice } from "../ui/states";

type Diagnostic = Schemas["Diagnostic"];

/** Failed checks are always in sight. Passed ones fold away. */
export function Diagnostics({ diagnostics }: { diagnostics: Diagnostic[] }) {
  const failed = diagnostics.filter((one) => !one.passed);
  const passed = diagnostics.filter((one) => one.passed);
  return (
    <>
      {failed.length > 0 && (
        <Notice tone="warning" title="Read this before you rely on the result">
          <Messages diagnostics={failed} />
        </Notice>
      )}
      {passed.length > 0 && (
        <details className="notice good">
          <summary>{count(passed.length, failed.length ? "other check" : "check")} passed</summary>
          <Messages diagnostics={passed} />
        </details>
      )}
    </>
  );
}

function Messages({ diagnostics }: { diagnostics: Diagnostic[] }) {
  return (
    <ul>
      {diagnostics.map(({ message }, index) => (
        <li key={index}>
          <Prose>{message}</Prose>
        </li>
      ))}
    </ul>
  );
}
