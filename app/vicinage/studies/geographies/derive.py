"""Derives every attribute of the blocks from the layers, and stores them as a new version."""

from dataclasses import replace

import pandas as pd
from sqlalchemy.orm import Session

from vicinage.db.geographies import Geography
from vicinage.geo.covariates import find_regions
from vicinage.studies.geographies.basemap import BARRIERS, LAND, load_features
from vicinage.studies.geographies.catalog import list_layers
from vicinage.studies.geographies.names import LANDMARKS, LEVELS
from vicinage.studies.geographies.values import combine
from vicinage.studies.geographies.versions import Snapshot, store_version, unpack_table

_OF_THE_BLOCKS = ["area", "water", "paintable", *LEVELS, "region"]


def derive(
    session: Session, geography: Geography, snapshot: Snapshot, *, cut_regions: bool = False
) -> None:
    """Keep the snapshot's blocks and graph, and describe them afresh from all layers."""
    blockmap = snapshot.blockmap
    own = blockmap.attributes.filter(_OF_THE_BLOCKS)
    if cut_regions:
        own = own.drop(columns="region", errors="ignore")
        if len(barriers := load_features(session, geography, BARRIERS)):
            land = load_features(session, geography, LAND)
            own["region"] = find_regions(blockmap.xy, land, barriers)

    layers = list_layers(session, geography)
    columns, gaps = combine([layer for layer in layers if "level" in layer.report], own)
    for kind, landmark in LANDMARKS.items():
        stored = [layer.values for layer in layers if layer.kind == kind]
        if found := [unpack_table(values) for values in stored if values]:
            holders = pd.concat([rows["has"] for rows in found], axis=1)
            columns[f"has_{landmark}"] = holders.any(axis=1)
            distances = pd.concat([rows["distance"] for rows in found], axis=1)
            columns[f"{landmark}_distance"] = distances.min(axis=1)

    attributes = pd.concat([own, pd.DataFrame(columns)], axis=1)
    described = replace(snapshot, blockmap=replace(blockmap, attributes=attributes))
    store_version(session, geography, described, gaps)
