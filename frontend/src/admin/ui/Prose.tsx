/** The server's descriptions mark names and formulas with backticks. */
export function Prose({ children }: { children: string }) {
  return children
    .split("`")
    .map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
