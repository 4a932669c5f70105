"""Reads a district plan: a block assignment file, or the districts' shapes."""

import re
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd

from vicinage.errors import InvalidInput, TooLarge
from vicinage.files.geodata import read_geodata
from vicinage.files.tables import (
    as_text,
    cell_error,
    find_column,
    read_table,
    require_column,
    resolve_geoids,
)
from vicinage.files.tables.columns import refuse_cells
from vicinage.geo.blockmap import BlockMap

MAX_DISTRICTS = 2000

_BLOCK_COLUMNS = ("geoid", "geoid20", "geoid10", "blockid", "block", "geocode", "id")
_DISTRICT_COLUMNS = ("district", "districtid", "districtno", "dist", "assignment", "ward", "cd")
_CENSUS_DISTRICT = re.compile(r"(CD\d*FP|SLD[UL]ST)\d*", re.IGNORECASE)
_UNASSIGNED = r"Z{2,}|unassigned|n/a"
_SPREADSHEET_ERROR = r"#[A-Z/0]+[!?]"
_MATCHING = 0.99


def read_district_shapes(path: Path, column: str | None) -> gpd.GeoSeries:
    """The shapes, indexed by district."""
    frame = read_geodata(path)
    frame.attrs["source"] = path.name
    others = [name for name in frame.columns if name != frame.geometry.name]
    labels = _labels(frame, _district_column(frame, column, others, "name", "namelsad", "id"))
    if not frame.geom_type.dropna().str.endswith("Polygon").all():
        raise InvalidInput(f"{path.name} holds points or lines. Give each district as a polygon.")
    return gpd.GeoSeries(frame.geometry.set_axis(labels)[labels.notna().to_numpy()].dropna())


def read_assignment(path: Path, column: str | None, blockmap: BlockMap) -> "pd.Series[str]":
    """Each block's district, with gaps where the file gives none."""
    table = read_table(path, headless=("geoid", "district"))
    key = find_column(table, *_BLOCK_COLUMNS) or table.columns[0]
    column = _district_column(table, column, list(table.columns.drop(key)))
    blocks = resolve_geoids(table, key, blockmap.geoids, allow_unknown=True)
    labels = _labels(table, column)[blocks >= 0]
    found = blocks[blocks >= 0]

    # Most ids recur from one census to the next, for different land.
    if len(found) < _MATCHING * len(table) and len(np.unique(found)) < _MATCHING * len(blockmap):
        raise InvalidInput(
            f"Only {len(found):,} of the {len(table):,} ids in column {key} of {path.name} are"
            f" among the geography's {len(blockmap):,} blocks. The plan is for another census year"
            " or area: give its shapes instead."
        )
    clash = labels.groupby(found).transform("nunique") > 1
    if clash.any():
        problem = "is in two districts. Give each block one."
        raise cell_error(table, clash.idxmax(), key, problem)
    return labels.groupby(found).first().reindex(range(len(blockmap)))


def _district_column(
    table: pd.DataFrame, given: str | None, others: list[str], *last_resorts: str
) -> str:
    if given:
        return require_column(table, given)
    if len(others) == 1:
        return others[0]
    census = [name for name in others if _CENSUS_DISTRICT.fullmatch(name)]
    if column := find_column(
        table, *_DISTRICT_COLUMNS, *census * (len(census) == 1), *last_resorts
    ):
        return column
    raise InvalidInput(
        f"{table.attrs['source']} does not say which column holds the district. Set"
        f" `district_column` to one of: {', '.join(others[:30]) or '(it has no other)'}."
    )


def _labels(table: pd.DataFrame, column: str) -> "pd.Series[str]":
    # A spreadsheet turns 01 into 1, and pandas turns 1 into 1.0.
    labels = as_text(table[column]).str.replace(r"^0*(\d+?)(?:[.,]0+)?$", r"\1", regex=True)
    problem = "is a spreadsheet's error. Give the district, or leave the cell empty."
    refuse_cells(table, column, labels.str.fullmatch(_SPREADSHEET_ERROR, na=False), problem)
    labels = labels.mask(labels.str.fullmatch(_UNASSIGNED, case=False, na=False))
    labels = labels.replace("All", "all")  # The results' name for every district together.
    if labels.nunique() > MAX_DISTRICTS:
        raise TooLarge(
            f"Column {column} of {table.attrs['source']} has {labels.nunique():,} districts, and"
            f" the limit is {MAX_DISTRICTS:,}. Check `district_column`."
        )
    return labels
