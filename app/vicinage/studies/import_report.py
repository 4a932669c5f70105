"""What happened to each row of an imported file of drawings."""

from collections import Counter
from dataclasses import dataclass, field

import pandas as pd

from vicinage.studies.respondent_schemas import MAX_BLOCKS, MAX_ID_LENGTH

REFUSALS = {
    "no_id": "It has no id.",
    "id_too_long": f"Its id is over {MAX_ID_LENGTH} characters.",
    "repeated_id": "An earlier row has the same id.",
    "deleted": "This respondent was deleted from the study.",
    "no_drawing": "It has no drawing.",
    "no_blocks": "Its polygon holds no block of the geography.",
    "unknown_block": "A block is not in the geography. Check its area and census year.",
    "ambiguous_block": "A shortened id is the ending of several GEOIDs. Give whole GEOIDs.",
    "rounded_id": "A spreadsheet rounded a GEOID. Go back to the original file.",
    "no_home": "It has no home.",
    "unknown_home": "Its home is not in the geography. Check its area and census year.",
    "home_not_paintable": "Its home is a block that cannot be painted, such as water.",
    "home_outside_drawing": "Its home is neither in the drawing nor next to it.",
    "too_many_blocks": f"It has over {MAX_BLOCKS:,} blocks.",
}
CHANGES = {
    "completed_ids": "Shortened ids were completed.",
    "repaired_shape": "Its polygon was invalid, and was repaired.",
    "dropped_unpaintable": "Blocks that cannot be painted, such as water, were dropped.",
    "added_home": "Its home lay next to the drawing, and was added.",
    "kept_home_piece": "It was in several pieces, and the one with the home was kept.",
    "replaced": "It takes the place of this respondent's earlier drawing.",
}


@dataclass
class ImportReport:
    """Rows are given by position. One may be changed in several ways, or refused for one reason."""

    refused: dict[int, tuple[str, str]] = field(default_factory=dict)
    changes: list[tuple[int, str, str]] = field(default_factory=list)

    def refuse(self, row: int, reason: str, detail: str = "") -> None:
        self.refused.setdefault(row, (reason, detail))

    def change(self, row: int, reason: str, detail: str = "") -> None:
        self.changes.append((row, reason, detail))

    def table(self, ids: pd.Series) -> pd.DataFrame:
        """`ids` is indexed by the rows' numbers in the file."""
        entries = [(row, "refused", *why) for row, why in self.refused.items()]
        entries += [
            (row, "changed", why, detail)
            for row, why, detail in self.changes
            if row not in self.refused
        ]
        table = pd.DataFrame(entries, columns=["row", "outcome", "reason", "detail"])
        table = table.sort_values("row", kind="stable")
        named = ids.iloc[table["row"].to_numpy(dtype=int)].str[:MAX_ID_LENGTH]
        # A deleted respondent's id must not come back in a report.
        table.insert(
            0, "id", named.mask(table["reason"].eq("deleted").to_numpy()).set_axis(table.index)
        )
        return table.assign(row=named.index, meaning=table["reason"].map(REFUSALS | CHANGES))

    def counts(self) -> dict[str, dict[str, int]]:
        refused = Counter(reason for reason, _ in self.refused.values())
        changed = Counter(reason for row, reason, _ in self.changes if row not in self.refused)
        return {"refused": dict(refused.most_common()), "changed": dict(changed.most_common())}
