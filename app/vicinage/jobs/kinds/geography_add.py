"""The `geography_add` and `geography_remove` jobs."""

from pathlib import Path

import pandas as pd
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.db.geographies import LayerKind
from vicinage.files.census.attributes import read_attribute_table
from vicinage.files.geodata import holds_shapes, read_geodata
from vicinage.jobs.context import JobContext
from vicinage.jobs.kind import JobKind, Parameters, Result
from vicinage.jobs.kinds.geography_import import FileOptions, Text, is_large
from vicinage.jobs.references import FileId, GeographyName
from vicinage.progress import within
from vicinage.studies import access, audit
from vicinage.studies.geographies import add_layer, get_geography, load_blockmap
from vicinage.studies.geographies.health import check_layer
from vicinage.studies.geographies.layers import remove_layers
from vicinage.studies.geographies.names import LANDMARKS


class Change(Parameters):
    """The base of every job that changes a geography."""

    geography: GeographyName


def check_right_to_change(parameters: Change, session: Session, account: Account) -> None:
    access.require(session, account, "geography", parameters.geography)


class AddParameters(FileOptions, Change):
    layer: LayerKind
    """What the file holds. A `table` is keyed by block, block group, tract or county."""
    file: FileId
    """Shapes in any coordinate system, or a table. Points may be a table with lon and lat."""
    replace: bool = False
    """Drop the other layers of this kind. One from a file of the same name always goes."""


class RemoveParameters(Change):
    layer: LayerKind
    source: Text | None = None
    """The name of the file it came from. Without one, every layer of the kind goes."""


def _read(path: Path, parameters: AddParameters) -> pd.DataFrame:
    if parameters.layer in ("table", *LANDMARKS) and not holds_shapes(path):
        return read_attribute_table(path, path.name)
    return read_geodata(path, crs=parameters.crs, layer=parameters.file_layer)


def _add(parameters: AddParameters, context: JobContext) -> Result:
    session = context.session
    geography = get_geography(session, parameters.geography)
    context.progress(0, "Reading the file")
    path = context.upload(parameters.file)
    layer = add_layer(
        session,
        geography,
        parameters.layer,
        _read(path, parameters),
        source=path.name,
        year=parameters.year,
        columns=parameters.columns,
        replace=parameters.replace,
        progress=within(context.progress, 0.1, 1),
    )
    return Result(
        summary={"layer": layer.kind, "source": layer.source, **layer.report},
        diagnostics=check_layer(layer, load_blockmap(session, geography)),
    )


def _remove(parameters: RemoveParameters, context: JobContext) -> Result:
    geography = get_geography(context.session, parameters.geography)
    removed = remove_layers(context.session, geography, parameters.layer, parameters.source)
    audit.record(
        context.session, context.account, "remove layer", geography.name, sources=[*removed]
    )
    return Result(summary={"removed": removed})


KIND = JobKind(
    name="geography_add",
    title="Add a layer",
    description="Adds roads, rails, water, landmarks, precincts, address ranges or a table to a"
    " geography, and derives the blocks' attributes again. Finished results do not change.",
    parameters=AddParameters,
    example={"geography": "demo", "layer": "parks", "file": "parks.geojson"},
    outputs=[],
    run=_add,
    check=check_right_to_change,
    is_long=lambda parameters, session: is_large(session, parameters.file),
    consumes_uploads=True,
)

REMOVE_KIND = JobKind(
    name="geography_remove",
    title="Remove a layer",
    description="Takes a layer out of a geography, and derives the blocks' attributes again.",
    parameters=RemoveParameters,
    example={"geography": "demo", "layer": "parks"},
    outputs=[],
    run=_remove,
    check=check_right_to_change,
)
