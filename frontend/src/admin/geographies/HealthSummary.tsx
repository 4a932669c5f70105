import { Stats } from "../ui/Card";
import { number } from "../ui/format";
import { Prose } from "../ui/Prose";
import { Notice } from "../ui/states";
import type { Health } from "./queries";

export function HealthSummary({ health }: { health: Health }) {
  return (
    <>
      <Stats
        items={{
          Blocks: number(health.blocks),
          People: health.population === null ? null : number(health.population),
          "Adjacent pairs": number(health.adjacent_pairs),
          "Separate pieces": number(health.components),
          "Water blocks": number(health.water_blocks),
          "Shapes repaired": number(health.repaired_shapes),
        }}
      />
      {health.notes.length > 0 && (
        <Notice tone="warning" title="Look at these before you field a study">
          <ul>
            {health.notes.map((note) => (
              <li key={note}>
                <Prose>{note}</Prose>
              </li>
            ))}
          </ul>
        </Notice>
      )}
    </>
  );
}
