"""Joins a table to the blocks by the GEOIDs of blocks, block groups, tracts or counties."""

import numpy as np
import pandas as pd

from vicinage.db.geographies import Geography, Layer
from vicinage.errors import InvalidInput
from vicinage.files.tables import geoids, require_unique
from vicinage.geo.apportionment import Overlaps
from vicinage.geo.blockmap import BlockMap
from vicinage.studies.geographies.columns import Columns, find_key, read_attributes
from vicinage.studies.geographies.names import GEOID_WIDTHS
from vicinage.studies.geographies.values import pack_values

LEAST_MATCH = 0.99
"""Most ids recur from one census to the next for different land, so a fair match proves nothing."""


def check_year(geography: Geography, year: int | None, source: str) -> None:
    if year and geography.census_year and year != geography.census_year:
        raise InvalidInput(
            f"{source} is from the {year} census, but {geography.name} has the blocks of"
            f" {geography.census_year}. The same id names different land in each: get the"
            f" {geography.census_year} version of the file.",
            file=source,
        )


def join_table(
    layer: Layer,
    geography: Geography,
    blockmap: BlockMap,
    table: pd.DataFrame,
    columns: Columns,
    year: int | None,
) -> None:
    """Fill in the layer's values and report."""
    key, key_year = find_key(table, columns, geography.census_year)
    check_year(geography, key_year, layer.source)
    year = year or key_year

    units = {"block": pd.Series(blockmap.geoids, dtype="str")} | {
        level: blockmap.attributes[level] for level in GEOID_WIDTHS if level in blockmap.attributes
    }
    is_census = len(units) > 1
    # A row of totals has no digits, and nor has the row of labels in the Bureau's downloads.
    table = table[geoids(table, key).str.contains(r"\d" if is_census else ".", na=False)]
    keys = {
        level: geoids(table, key, GEOID_WIDTHS[level] if is_census else None) for level in units
    }
    level = max(keys, key=lambda level: keys[level].isin(units[level]).sum())
    require_unique(table.assign(**{key: keys[level]}), key)

    rows = pd.Index(keys[level]).get_indexer(pd.Index(units[level])).astype(np.int32)
    blocks = np.flatnonzero(rows >= 0).astype(np.int32)
    matched = len(np.unique(rows[blocks]))
    shares = {
        "rows_matched": matched / max(len(table), 1),
        "units_matched": matched / units[level].nunique(),
    }
    if matched == 0:
        raise InvalidInput(
            f"No id in column {key!r} of {layer.source} is a block, block group or tract of"
            f" {geography.name}. Its blocks have ids like {blockmap.geoids[0]}.",
            file=layer.source,
        )
    if not (year and geography.census_year) and max(shares.values()) < LEAST_MATCH:
        raise InvalidInput(
            f"{layer.source} may be from another census year than {geography.name}: only"
            f" {shares['rows_matched']:.1%} of its rows match, and {shares['units_matched']:.1%} of"
            f" the geography's {level.replace('_', ' ')}s. Unless both years are known, one of"
            f" those must be {LEAST_MATCH:.0%}. If the years are the same, give the year option"
            " for both the blocks and the table.",
            file=layer.source,
            **shares,
        )

    attributes = read_attributes(table, columns, year, own=table.columns.drop(key))
    if attributes.values.columns.empty:
        raise InvalidInput(f"{layer.source} has no values beside its ids.", file=layer.source)
    overlaps = Overlaps(rows[blocks], blocks, np.ones(len(blocks)))
    layer.values = pack_values(attributes.values, overlaps)
    layer.report = {
        "level": level,
        "census_year": year,
        "rows": len(table),
        **shares,
        "blocks_matched": len(blocks) / len(blockmap),
        "columns": attributes.origins,
    }
