"""Making a geography from a file of blocks, and deleting one."""

import re

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from sqlalchemy import delete, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from vicinage.db.bulk import copy_rows
from vicinage.db.geographies import Block, Geography, GeographyVersion, Layer
from vicinage.errors import Conflict, InvalidInput
from vicinage.geo.adjacency import find_adjacency
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.graph import Indices
from vicinage.geo.islands import paintable_graph
from vicinage.geo.shapes import local_projection, one_meter, outline
from vicinage.progress import Progress, silent, within
from vicinage.studies import access
from vicinage.studies.geographies.basemap import as_ewkb, store_features
from vicinage.studies.geographies.blocks import Blocks, read_blocks
from vicinage.studies.geographies.catalog import NAME_PATTERN, find_geography, list_layers
from vicinage.studies.geographies.columns import Columns, named
from vicinage.studies.geographies.derive import derive
from vicinage.studies.geographies.freeze import check_unfrozen, lock_blocks
from vicinage.studies.geographies.values import pack_values
from vicinage.studies.geographies.versions import Snapshot, new_version, pack_pairs


def import_blocks(
    session: Session,
    name: str,
    frame: gpd.GeoDataFrame,
    *,
    source: str = "blocks",
    year: int | None = None,
    columns: Columns | None = None,
    replace: bool = False,
    progress: Progress = silent,
) -> Geography:
    """Make a geography. With `replace`, one with no drawings yet starts over, with no layers."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise InvalidInput(f"{name!r} cannot name a geography. Use letters, digits, - and _.")
    # Two imports under one name take turns, so the second finds the first.
    session.execute(
        select(func.pg_advisory_xact_lock(func.hashtextextended(f"geography {name}", 0)))
    )
    geography = check_name(session, name, replace) or Geography(name=name)

    progress(0, "Checking the blocks")
    blocks = read_blocks(named(frame, source), columns or {}, year)
    progress(0.15, "Finding adjacent blocks")
    assert blocks.shapes.crs
    shapes, meter = blocks.shapes.to_numpy(), one_meter(blocks.shapes.crs)
    adjacency = find_adjacency(shapes, meter)
    borders = adjacency.graph.pairs()
    land = gpd.GeoSeries([outline(shapes, adjacency.loose_edges, meter)], crs=blocks.shapes.crs)
    progress(0.35, "Measuring the blocks")
    snapshot, projection = _measure(blocks, borders)

    dropped = _clear(session, geography) if geography.id else []
    geography.census_year, geography.block_count = blocks.census_year, len(blocks.geoids)
    geography.bounds, geography.projection = land.to_crs(4326).total_bounds.tolist(), projection
    geography.borders, geography.links = pack_pairs(borders), []
    geography.version = geography.blocks_version = new_version()
    session.add(geography)
    session.flush()
    _store_blocks(session, geography, blocks, within(progress, 0.5, 0.9))

    layer = Layer(
        geography_id=geography.id,
        kind="blocks",
        source=source,
        values=pack_values(blocks.attributes.values),
        report={
            "level": "block",
            "rows": len(blocks.geoids),
            "crs": blocks.shapes.crs.name,
            "columns": blocks.attributes.origins,
            "repaired_blocks": blocks.geoids[blocks.repaired].tolist(),
            "replaced": dropped,
        },
    )
    session.add(layer)
    session.flush()
    store_features(session, layer, "land", gpd.GeoDataFrame(geometry=land))
    derive(session, geography, snapshot)
    return geography


def check_name(session: Session, name: str, replace: bool) -> Geography | None:
    """The geography that an import under this name would replace."""
    geography = find_geography(session, name)
    if geography:
        check_unfrozen(session, geography, renumbering=True)
    if geography and not replace:
        raise Conflict(
            f"There is already a geography {name}. Choose another name, or use the replace option."
        )
    return geography


def delete_geography(session: Session, geography: Geography) -> None:
    try:
        session.delete(geography)
        session.flush()
    except IntegrityError as error:
        raise Conflict("A study uses this geography. Delete the study first.") from error
    access.forget(session, "geography", geography.name)


def _measure(blocks: Blocks, borders: Indices) -> tuple[Snapshot, str]:
    """The blocks before any layer describes them, and the projection they were measured in."""
    points = blocks.shapes.representative_point().to_crs(4326).get_coordinates().to_numpy()
    projection = local_projection(*points.T)
    in_meters = blocks.shapes.to_crs(projection).to_numpy()
    own = {"area": shapely.area(in_meters), "water": blocks.water, "paintable": ~blocks.water}
    blockmap = BlockMap(
        geoids=np.array(blocks.geoids.tolist()),
        xy=shapely.get_coordinates(shapely.centroid(in_meters)),
        graph=paintable_graph(borders, ~blocks.water, []),
        attributes=pd.DataFrame(own).assign(**blocks.levels),
    )
    return Snapshot(blockmap, points), projection.srs


def _clear(session: Session, geography: Geography) -> list[str]:
    """Remove all that was built on the old blocks, and return the sources of its layers."""
    lock_blocks(session, geography, renumbering=True)
    sources = [layer.source for layer in list_layers(session, geography)]
    for model in (Layer, Block, GeographyVersion):
        session.execute(delete(model).where(model.geography_id == geography.id))
    return sources


def _store_blocks(
    session: Session, geography: Geography, blocks: Blocks, progress: Progress
) -> None:
    progress(0, "Storing the blocks")
    copy_rows(
        session,
        Block,
        {
            "geography_id": [geography.id] * geography.block_count,
            "index": range(geography.block_count),
            "geoid": blocks.geoids.tolist(),
            "paintable": (~blocks.water).tolist(),
            "shape": as_ewkb(blocks.shapes, 4326),
            "mercator": as_ewkb(blocks.shapes, 3857),
        },
    )
    progress(1, "Describing the blocks")
