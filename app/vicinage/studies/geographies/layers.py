"""Adding a file to a geography as a layer, and removing one."""

import geopandas as gpd
import pandas as pd
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from vicinage.db.geographies import Geography, Layer, LayerKind
from vicinage.errors import Conflict, InvalidInput, NotFound
from vicinage.geo.covariates import distance_to_nearest, holds_landmark
from vicinage.geo.shapes import Shapes, repair
from vicinage.progress import Progress, silent
from vicinage.studies.geographies.basemap import store_features
from vicinage.studies.geographies.catalog import list_layers
from vicinage.studies.geographies.columns import Columns, named
from vicinage.studies.geographies.derive import derive
from vicinage.studies.geographies.features import as_shapes, select_features
from vicinage.studies.geographies.freeze import lock_layers
from vicinage.studies.geographies.names import LANDMARKS
from vicinage.studies.geographies.precincts import overlay_precincts
from vicinage.studies.geographies.spatial import load_shapes
from vicinage.studies.geographies.tables import check_year, join_table
from vicinage.studies.geographies.values import outranked, pack_values
from vicinage.studies.geographies.versions import load_blockmap, load_snapshot, unpack_table

_CUT_REGIONS = ("roads", "rails")
_ON_THE_BASEMAP = ("roads", "rails", "water", "parks")


def add_layer(
    session: Session,
    geography: Geography,
    kind: LayerKind,
    frame: pd.DataFrame,
    *,
    source: str,
    year: int | None = None,
    columns: Columns | None = None,
    replace: bool = False,
    allow_empty: bool = False,
    progress: Progress = silent,
) -> Layer:
    """Add a layer beside the others of its kind, or with `replace` in their stead.

    One from the same `source` is always replaced. `year` is the census that its ids come from.
    """
    lock_layers(session, geography)
    year = year or frame.attrs.get("census_year")
    check_year(geography, year, source)
    frame, columns = named(frame, source), columns or {}
    namesake = session.scalar(
        select(Layer.values).filter_by(geography_id=geography.id, kind=kind, source=source)
    )
    replaced = _delete(session, geography, kind, None if replace else source)
    layer = Layer(geography_id=geography.id, kind=kind, source=source)
    session.add(layer)
    session.flush()

    progress(0.1, f"Laying {source} over the blocks")
    blockmap = load_blockmap(session, geography)
    if kind == "table":
        join_table(layer, geography, blockmap, frame, columns, year)
    elif kind == "precincts":
        precincts = as_shapes(frame, columns).to_crs(geography.projection)
        overlay_precincts(
            layer, precincts, blockmap, _blocks_in_meters(session, geography), columns
        )
    elif kind == "addresses":
        # Imported here because matching addresses builds on this package.
        from vicinage.studies.addresses import store_addresses

        layer.report = store_addresses(
            session, geography, layer, as_shapes(frame, columns), columns, allow_empty=allow_empty
        )
    else:
        _add_features(session, geography, layer, as_shapes(frame, columns), columns, allow_empty)
    if namesake and layer.values and not replace:
        _require_same_area(namesake, layer.values, source)
    if unused := outranked(layer, list_layers(session, geography)):
        layer.report = layer.report | {"unused": unused}
    if replaced:
        layer.report = layer.report | {"replaced": replaced}

    progress(0.7, "Deriving the blocks' attributes")
    _derive(session, geography, kind)
    return layer


def remove_layers(
    session: Session, geography: Geography, kind: LayerKind, source: str | None = None
) -> list[str]:
    """Remove the layer from this source, or all of the kind, and return their sources."""
    lock_layers(session, geography)
    removed = _delete(session, geography, kind, source)
    if not removed:
        origin = f" from {source}" if source else ""
        raise NotFound(f"{geography.name} has no {kind} layer{origin}.")
    _derive(session, geography, kind)
    return removed


def _delete(
    session: Session, geography: Geography, kind: LayerKind, source: str | None
) -> list[str]:
    layers = delete(Layer).where(Layer.geography_id == geography.id, Layer.kind == kind)
    if source is not None:
        layers = layers.where(Layer.source == source)
    return list(session.scalars(layers.returning(Layer.source)))


def _require_same_area(earlier: bytes, later: bytes, source: str) -> None:
    """Two counties' files often have one name, and then the second is no correction."""
    old, new = (set(unpack_table(values)["_block"]) for values in (earlier, later))
    if len(old & new) < min(len(old), len(new)) / 2:
        raise Conflict(
            f"An earlier {source} covers other blocks, and this one would replace it. Rename this"
            " file to keep both, or remove the earlier layer first."
        )


def _derive(session: Session, geography: Geography, kind: LayerKind) -> None:
    snapshot = load_snapshot(session, geography.version)
    derive(session, geography, snapshot, cut_regions=kind in _CUT_REGIONS)


def _blocks_in_meters(session: Session, geography: Geography) -> Shapes:
    return repair(load_shapes(session, geography).to_crs(geography.projection))[0]


def _add_features(
    session: Session,
    geography: Geography,
    layer: Layer,
    frame: gpd.GeoDataFrame,
    columns: Columns,
    allow_empty: bool,
) -> None:
    features, of_kind = select_features(frame, layer.kind, geography, columns)
    layer.report = {"rows": of_kind, "rows_matched": len(features) / max(of_kind, 1)}
    if features.empty:
        if allow_empty:
            return
        problem = (
            f"None of the {of_kind:,} {layer.kind} features in {layer.source} is near"
            f" {geography.name}. Check the file's area and coordinate system."
            if of_kind
            else f"{layer.source} holds no {layer.kind}: none of its {len(frame):,} rows has the"
            " right kind of shape and, if it has an MTFCC column, the right code."
        )
        raise InvalidInput(problem, file=layer.source)

    layer.report |= {"features": len(features)}
    if layer.kind == "roads":
        layer.report |= {"classes": features["category"].value_counts().to_dict()}
    if layer.kind in _ON_THE_BASEMAP:
        store_features(session, layer, layer.kind, features[features.geom_type != "Point"])
    if layer.kind in LANDMARKS:
        landmarks, _ = repair(features.geometry.to_crs(geography.projection))
        has = holds_landmark(_blocks_in_meters(session, geography), landmarks)
        distance = distance_to_nearest(load_blockmap(session, geography).xy, landmarks)
        layer.values = pack_values(pd.DataFrame({"has": has, "distance": distance}))
        layer.report |= {"blocks_holding": int(has.sum())}
