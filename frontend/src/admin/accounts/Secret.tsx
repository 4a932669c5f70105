import { Copyable } from "../ui/Copyable";
import { Notice } from "../ui/states";

export function Secret({ title, label, text }: { title: string; label: string; text: string }) {
  return (
    <Notice tone="good" title={title}>
      <p>Copy it now. It is not stored, and will not be shown again.</p>
      <Copyable key={text} label={label} text={text} />
    </Notice>
  );
}
