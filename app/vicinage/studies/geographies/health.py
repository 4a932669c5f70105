"""Whether a geography is fit to survey on and to model."""

from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from vicinage.db.geographies import Geography, GeographyVersion, Layer
from vicinage.diagnostics import Diagnostic
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.islands import label_components
from vicinage.studies.geographies.catalog import list_layers
from vicinage.studies.geographies.freeze import freezing_studies
from vicinage.studies.geographies.names import PEOPLE
from vicinage.studies.geographies.versions import load_blockmap, unpack_pairs

VOTES_KEPT = 0.995
BLOCKS_COVERED = 0.95
_LISTED_COMPONENTS = 100


class Component(BaseModel):
    blocks: int
    population: float | None
    first_block: str


class Attribute(BaseModel):
    name: str
    is_number: bool
    gaps: int = Field(description="Blocks that no layer gave a value, before any was filled in.")


class LayerReport(BaseModel, from_attributes=True):
    kind: str
    source: str
    report: dict[str, Any] = Field(description="What was read, and the share that matched.")


class Link(BaseModel):
    blocks: list[str]
    meters: int
    by: str
    at: str
    reason: str


class Health(BaseModel):
    name: str
    version: str
    census_year: int | None
    frozen: bool = Field(description="Whether a study's drawings keep the graph from changing.")
    blocks: int
    population: float | None
    adjacent_pairs: int = Field(description="Pairs that share a boundary, water included.")
    graph_pairs: int = Field(description="Less water that cannot be painted, plus links.")
    components: int
    islands: int = Field(description="Blocks that can be painted but have no neighbor.")
    water_blocks: int
    paintable_water_blocks: int
    empty_blocks: int | None
    repaired_shapes: int
    regions: int | None
    largest_components: list[Component]
    links: list[Link]
    attributes: list[Attribute]
    layers: list[LayerReport]
    notes: list[str] = Field(description="What to look at before fielding a study.")


def block_health(session: Session, geography: Geography) -> pd.DataFrame:
    """For each block: `geoid`, `component` (0 is the largest, -1 none) and what is unusual."""
    blockmap = load_blockmap(session, geography)
    attributes = blockmap.attributes
    paintable = attributes["paintable"].to_numpy()
    repaired = list_layers(session, geography)[0].report["repaired_blocks"]
    return pd.DataFrame(
        {
            "geoid": blockmap.geoids,
            "component": label_components(blockmap.graph, paintable),
            "island": paintable & (np.diff(blockmap.graph.indptr) == 0),
            "water": attributes["water"],
            "paintable": paintable,
            "empty": (attributes["population"] == 0) if "population" in attributes else False,
            "repaired": np.isin(blockmap.geoids, repaired),
        }
    )


def check_health(session: Session, geography: Geography) -> Health:
    blockmap = load_blockmap(session, geography)
    attributes = blockmap.attributes
    blocks = block_health(session, geography).assign(population=attributes.get("population", 0))
    is_counted = "population" in attributes
    components = (
        blocks[blocks["paintable"]]
        .groupby("component")
        .agg(
            blocks=("geoid", "size"),
            population=("population", "sum"),
            first_block=("geoid", "first"),
        )
    )
    largest = components.head(_LISTED_COMPONENTS)
    gaps = session.get_one(GeographyVersion, geography.version).gaps
    layers = list_layers(session, geography)
    checks = [check for layer in layers for check in check_layer(layer, blockmap)]
    return Health(
        name=geography.name,
        version=geography.version,
        census_year=geography.census_year,
        frozen=freezing_studies(session, geography) > 0,
        blocks=len(blockmap),
        population=blocks["population"].sum() if is_counted else None,
        adjacent_pairs=len(unpack_pairs(geography.borders)),
        graph_pairs=len(blockmap.graph.indices) // 2,
        components=len(components),
        islands=blocks["island"].sum(),
        water_blocks=blocks["water"].sum(),
        paintable_water_blocks=(blocks["water"] & blocks["paintable"]).sum(),
        empty_blocks=blocks["empty"].sum() if is_counted else None,
        repaired_shapes=blocks["repaired"].sum(),
        regions=attributes["region"].nunique() if "region" in attributes else None,
        largest_components=[
            Component.model_validate(row if is_counted else row | {"population": None})
            for row in largest.to_dict("records")
        ],
        links=[Link.model_validate(link) for link in geography.links],
        attributes=[
            Attribute(
                name=name,
                is_number=pd.api.types.is_numeric_dtype(attributes[name]),
                gaps=gaps.get(name, 0),
            )
            for name in attributes.columns
        ],
        layers=[LayerReport.model_validate(layer) for layer in layers],
        notes=[
            *_notes(geography, blocks, is_counted),
            *(check.message for check in checks if not check.passed),
        ],
    )


def _notes(geography: Geography, blocks: pd.DataFrame, is_counted: bool) -> list[str]:
    cut_off = blocks[blocks["component"] > 0]
    afloat = blocks.loc[~blocks["paintable"], "population"].sum()
    notes = {
        f"{len(cut_off):,} blocks are cut off from the largest component. A drawing cannot span two"
        " components unless they are linked.": len(cut_off),
        f"{afloat:,.0f} people live in water blocks that cannot be painted.": afloat,
        "No layer gives the blocks' population. Add a table that does.": not is_counted,
        "The census year is unknown, so a table must match 99% of its rows or of the blocks.": (
            geography.census_year is None
        ),
    }
    return [note for note, applies in notes.items() if applies]


def check_layer(layer: Layer, blockmap: BlockMap) -> list[Diagnostic]:
    """Whether the layer reaches the blocks, and whether its totals reached them."""
    report, checks = layer.report, []
    if (covered := report.get("blocks_matched")) is not None:
        checks.append(
            Diagnostic(
                name="coverage",
                passed=covered >= BLOCKS_COVERED,
                message=f"{layer.source} covers {covered:.1%} of the blocks. Where no layer has a"
                " value, counts are 0, and shares and income come from the tract or county.",
                value=covered,
            )
        )
    totals = [
        total
        for name, total in report.get("totals", {}).items()
        if total["file"] and name not in PEOPLE
    ]
    if totals:
        kept = min(total["blocks"] / total["file"] for total in totals)
        checks.append(
            Diagnostic(
                name="totals",
                passed=kept >= VOTES_KEPT,
                message=f"{kept:.2%} of the votes in {layer.source} are on the blocks. Any others"
                " were cast outside them, or are in precincts that have no shape or that a later"
                " file covers.",
                value=kept,
            )
        )
    if straddling := report.get("straddling"):
        checks.append(
            Diagnostic(
                name="straddling",
                passed=straddling <= (1 - BLOCKS_COVERED) * report["rows"] * report["rows_matched"],
                message=f"{straddling:,} precincts in {layer.source} lie partly outside the blocks."
                " How many of their votes were cast inside is estimated from turnout.",
                value=straddling,
            )
        )
    if report.get("classes", {}).keys() == {"secondary"} and "region" in blockmap.attributes:
        regions = blockmap.attributes["region"].nunique()
        checks.append(
            Diagnostic(
                name="regions",
                passed=regions < len(blockmap) / 4,
                message=f"Every road in {layer.source} counts as a major road, which gives"
                f" {regions:,} regions. If it holds local streets, give it a class column.",
                value=regions,
            )
        )
    return checks
