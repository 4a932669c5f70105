import { useRef, useState } from "react";

/** Text to paste elsewhere. */
export function Copyable({ label, text }: { label: string; text: string }) {
  const block = useRef<HTMLPreElement>(null);
  const [outcome, setOutcome] = useState("");

  async function copy() {
    getSelection()?.selectAllChildren(block.current!);
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      // Browsers give the clipboard only to pages on HTTPS or on this computer.
      setOutcome("Selected: now copy it with the keyboard");
    }
  }

  return (
    <div className="copyable">
      <pre ref={block} role="group" aria-label={label} tabIndex={0}>
        {text}
      </pre>
      <div className="row">
        <button type="button" className="small" onClick={() => void copy()}>
          Copy {label}
        </button>
        <span className="muted" role="status">
          {outcome}
        </span>
      </div>
    </div>
  );
}
