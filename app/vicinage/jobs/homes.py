"""Reads the table of people to predict for."""

from pathlib import Path

import numpy as np
import pandas as pd
from sqlalchemy.orm import Session

from vicinage.errors import InvalidInput
from vicinage.files.drawings import ID_COLUMNS
from vicinage.files.tables import (
    cell_error,
    find_column,
    numbers,
    read_table,
    require_column,
    require_filled,
    require_unique,
    resolve_geoids,
)
from vicinage.geo.graph import Indices
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.studies.geographies import get_geography, locate
from vicinage.studies.traits import derive_traits


def read_homes(session: Session, path: Path, sample: Sample) -> tuple[pd.DataFrame, Indices]:
    """Each row's `id` and traits, and its home block. Without ids, the rows are numbered."""
    table = read_table(path)
    if table.empty:
        raise InvalidInput(f"{path.name} has no rows. Give one for each home.")
    homes = _home_blocks(session, table, sample)
    if id_column := find_column(table, "id", *ID_COLUMNS):
        require_filled(table, id_column)
        require_unique(table, id_column)
    ids = table[id_column].to_numpy() if id_column else np.arange(1, len(table) + 1).astype(str)
    unread = [id_column, find_column(table, "neighborhood")]
    traits = derive_traits(table.drop(columns=[column for column in unread if column]), {})
    return traits.reset_index(drop=True).assign(id=ids), homes


def _home_blocks(session: Session, table: pd.DataFrame, sample: Sample) -> Indices:
    names = ("home", "home_geoid", "home_block", "geoid", "block")
    lon = find_column(table, "lon", "longitude", "lng", "home_lon")
    lat = find_column(table, "lat", "latitude", "home_lat")
    if lon and lat and not find_column(table, *names):
        column, geography = lon, get_geography(session, sample.city)
        coordinates = (numbers(table, each, required=True).to_numpy() for each in (lon, lat))
        homes = locate(session, geography, *coordinates)
        if len(outside := table.index[homes < 0]):
            problem = (
                f"is outside {sample.city}. Check that longitude and latitude are not swapped."
            )
            raise cell_error(table, outside[0], column, problem)
    else:
        column = require_column(table, *names)
        homes = resolve_geoids(table, column, sample.blockmap.geoids)
    paintable = np.asarray(sample.blockmap.attributes["paintable"], dtype=bool)
    if len(afloat := table.index[~paintable[homes]]):
        problem = "is in a block that cannot be painted, such as water. Give the home's own block."
        raise cell_error(table, afloat[0], column, problem)
    return homes.astype(np.int32)
