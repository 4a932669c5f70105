"""Lays precincts over the blocks, so that their votes or registrants can be spread."""

import re

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from vicinage.db.geographies import Layer
from vicinage.errors import InvalidInput
from vicinage.geo.apportionment import find_overlaps
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.shapes import Shapes, repair
from vicinage.studies.geographies.columns import Columns, read_attributes, recognize
from vicinage.studies.geographies.names import RATES, VOTES
from vicinage.studies.geographies.values import pack_values

# How MGGG (PRES20D), VEST (G20PREDBID) and ALARM (pre_20_dem_bid) name one party's votes.
_CONTESTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<office>[a-z]{2,5})(?P<year>\d\d)(?P<party>[dr])",
        r"g(?P<year>\d\d)(?P<office>[a-z]{3})(?P<party>[a-z])[a-z]{3}",
        r"(?P<office>[a-z]{3})_(?P<year>\d\d)_(?P<party>[dr])(em|ep)_[a-z]+",
    )
]
_OTHER_COUNTS = re.compile(r"green|libertarian|independent|registered|.*vot(es|ers|\d\d)", re.I)


def overlay_precincts(
    layer: Layer, precincts: gpd.GeoDataFrame, blockmap: BlockMap, blocks: Shapes, columns: Columns
) -> None:
    """Fill in the layer's values and report. Both sets of shapes are in the same meters."""
    counts = [
        column
        for column in precincts.columns
        if any(pattern.fullmatch(column) for pattern in (*_CONTESTS, _OTHER_COUNTS))
    ]
    columns = _party_columns(precincts, columns, layer.source) | dict(columns)
    attributes = read_attributes(precincts, columns, None, own=counts)
    values = attributes.values.select_dtypes("number")
    # Alone, a column `rep` is more likely a representative's district than a party.
    if not (VOTES.keys() <= set(values) or values.columns.intersection([*columns]).size):
        raise InvalidInput(
            f"{layer.source} has no columns of votes that can be recognized. Its columns are:"
            f" {', '.join(precincts.columns[:15])}. Name them with the column option, as"
            " democratic=NAME and republican=NAME.",
            file=layer.source,
        )

    shapes, repaired = repair(precincts.geometry)
    population = blockmap.attributes.get("population", np.ones(len(blocks)))
    overlaps = find_overlaps(shapes, blocks, np.asarray(population) > 0)
    placed = np.unique(overlaps.units)
    if len(placed) == 0:
        raise InvalidInput(
            f"No shape in {layer.source} overlaps the blocks. Precincts must be polygons in the"
            " same area.",
            file=layer.source,
        )
    covered = np.bincount(overlaps.units, overlaps.shares * shapely.area(blocks)[overlaps.blocks])
    totals = values.drop(columns=list(RATES), errors="ignore")
    inside = np.zeros(len(shapes))
    inside[placed] = covered[placed] / shapely.area(shapes[placed])
    layer.values = pack_values(values.assign(_inside=inside), overlaps)
    layer.report = {
        "level": "precinct",
        "rows": len(values),
        "repaired": int(repaired.sum()),
        "rows_matched": len(placed) / len(values),
        "blocks_matched": len(np.unique(overlaps.blocks)) / len(blocks),
        "columns": {name: attributes.origins[name] for name in values.columns},
        "totals": {
            name: {"file": float(column.sum()), "blocks": 0.0} for name, column in totals.items()
        },
    }


def _party_columns(precincts: pd.DataFrame, columns: Columns, source: str) -> dict[str, str]:
    """Unless the parties are named: the latest presidential contest, or else the only contest."""
    if columns.keys() & VOTES.keys() or all(recognize(precincts, party, None) for party in VOTES):
        return {}
    contests: dict[tuple[str, str], dict[str, str]] = {}
    for column in precincts.columns:
        if match := next(filter(None, (pattern.fullmatch(column) for pattern in _CONTESTS)), None):
            party = {"d": "democratic", "r": "republican"}.get(match["party"].lower())
            if party:
                parties = contests.setdefault((match["year"], match["office"].lower()), {})
                parties[party] = "+".join(filter(None, (parties.get(party), column)))
    contests = {contest: parties for contest, parties in contests.items() if len(parties) == 2}
    if presidential := [contest for contest in contests if contest[1] in ("pre", "pres")]:
        # Two-digit years from 70 on are of the last century.
        return contests[max(presidential, key=lambda contest: (int(contest[0]) + 30) % 100)]
    if len(contests) > 1:
        options = ", ".join(" and ".join(parties.values()) for parties in contests.values())
        raise InvalidInput(
            f"{source} has several contests: {options}. Choose one with the column option, as"
            " democratic=NAME and republican=NAME.",
            file=source,
        )
    return next(iter(contests.values()), {})
