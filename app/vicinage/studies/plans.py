"""Puts an uploaded district plan on a geography's blocks."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
from sqlalchemy.orm import Session

from vicinage.db.geographies import Geography
from vicinage.errors import InvalidInput
from vicinage.files.geodata import holds_shapes
from vicinage.files.plans import read_assignment, read_district_shapes
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.districts import assign_blocks
from vicinage.geo.shapes import repair
from vicinage.stats.communities.plans import Plan, people_of
from vicinage.studies.geographies import load_shapes


def load_plan(
    session: Session,
    geography: Geography,
    blockmap: BlockMap,
    name: str,
    path: Path,
    column: str | None,
) -> Plan:
    if holds_shapes(path):
        districts = read_district_shapes(path, column)
        labels = _by_overlap(districts, load_shapes(session, geography), path.name)
    else:
        labels = read_assignment(path, column, blockmap)
    if not people_of(blockmap)[labels.notna()].any():
        raise InvalidInput(
            f"No district in {path.name} holds anyone in {geography.name}. Check the plan's area"
            " and, for shapes, their coordinate system."
        )
    return Plan.from_labels(name, labels)


def _by_overlap(districts: gpd.GeoSeries, blocks: gpd.GeoSeries, source: str) -> "pd.Series[str]":
    shapes = repair(districts.to_crs(4326).to_numpy())[0]
    codes, names = pd.factorize(districts.index)
    assigned, doubled = assign_blocks(shapes, codes.astype(np.int32), blocks.to_numpy())
    if doubled.any():
        raise InvalidInput(
            f"The districts in {source} overlap: {doubled.sum():,} blocks lie mostly within two of"
            " them. Give one plan in each file."
        )
    return pd.Series(pd.Categorical.from_codes(assigned, names)).astype("str")
