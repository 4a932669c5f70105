"""A study's drawings as one table, with the codebook that explains it."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from vicinage.db.studies import Study
from vicinage.files.drawings import RECORD_COLUMNS
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings
from vicinage.studies.answers import rules_of
from vicinage.studies.drawings import Selection
from vicinage.studies.studies import design_of
from vicinage.studies.traits import LEVELS, each_rule

_STANDARD_TRAITS = {
    "race": "Race or Hispanic origin.",
    "party": "Party.",
    "education": "Whether they have a college degree.",
    "homeowner": "1 if they own their home.",
    "children": "1 if they have children.",
    "retired": "1 if they are retired.",
    "age": "Age.",
    "income": "Income.",
    "years_at_address": "Years lived at their home.",
}
_DESCRIPTIONS = {
    "id": "The respondent's id.",
    "home": "The GEOID of the home block.",
    "neighborhood": "The GEOIDs of the drawing's blocks, separated by commas, the home first.",
    "arm": "The experimental arm.",
    **RECORD_COLUMNS,
}


def export_table(selection: Selection, blockmap: BlockMap) -> pd.DataFrame:
    drawings, records = selection.drawings, selection.records
    submitted = pd.to_datetime(records["created_at"], utc=True).dt.tz_localize(None)
    head = pd.DataFrame(
        {
            "id": drawings.respondents["id"],
            "home": pd.array(blockmap.geoids[drawings.homes], dtype="str"),
            "neighborhood": _geoid_lists(drawings, blockmap),
        }
    )
    tail = pd.DataFrame(
        {
            "drawing_blocks": drawings.sizes,
            "drawing_id": records["visit_id"].astype("str"),
            "drawing_submitted": submitted.dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
            "drawing_picked_by": records["picked_by"].astype("str"),
            "drawing_contested": records["contested"].astype(bool),
            "drawing_device": records["device"].astype("str"),
            "drawing_seconds": records["seconds"].astype(float),
            "drawing_preview": records["preview"].astype(bool),
            "drawing_excluded": records["exclusion"].astype("str"),
        }
    )
    traits = drawings.respondents.drop(columns="id")
    # A GeoPackage ignores letter case in names, and keeps some for itself.
    taken = {*head.columns, *tail.columns, "geometry", "geom", "fid"}
    names = []
    for name in traits.columns:
        while name.lower() in taken:
            name += "_answer"
        taken.add(name.lower())
        names.append(name)
    return pd.concat([head, traits.set_axis(names, axis=1), tail], axis=1)


def codebook(table: pd.DataFrame, study: Study) -> pd.DataFrame:
    described = _STANDARD_TRAITS | {
        question["name"]: question["label"] for question in study.questions if question["label"]
    }
    mapped: dict[str, list[str]] = {}
    for trait, rule in each_rule(rules_of(study)):
        pairs = "; ".join(f"{answer} → {value}" for answer, value in (rule.values or {}).items())
        mapped.setdefault(trait, []).append(f"{rule.column} ({pairs or 'as answered'})")
    described |= {trait: f"From {', or else '.join(rules)}." for trait, rules in mapped.items()}
    described |= _DESCRIPTIONS
    # The codebook outlives a deletion, so it quotes no respondent's answers.
    levels = LEVELS | {"arm": tuple(arm.name for arm in design_of(study).arms)}
    return pd.DataFrame(
        {
            "column": name,
            "type": _type(table[name]),
            "description": described.get(name, "An imported column."),
            "levels": ", ".join(levels.get(name, ())),
            "missing": int(table[name].isna().sum()),
        }
        for name in table.columns
    )


def _type(values: pd.Series) -> str:
    if pd.api.types.is_bool_dtype(values):
        return "true or false"
    return "number" if pd.api.types.is_numeric_dtype(values) else "text"


def _geoid_lists(drawings: Drawings, blockmap: BlockMap) -> pd.Series:
    blocks = drawings.blocks.copy()
    for row, home in enumerate(drawings.homes):
        first = drawings.indptr[row]
        before = drawings[row][: drawings[row].searchsorted(home)]
        blocks[first], blocks[first + 1 : first + 1 + len(before)] = home, before
    geoids = pa.array(blockmap.geoids, pa.large_string()).take(blocks)
    lists = pa.LargeListArray.from_arrays(drawings.indptr, geoids)
    return pd.Series(pc.binary_join(lists, pa.scalar(",", pa.large_string())), dtype="str")
