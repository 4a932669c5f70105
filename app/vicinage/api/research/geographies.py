"""Listing, inspecting, exporting and deleting geographies. Jobs make and change them."""

import io
from datetime import datetime
from typing import Annotated, Literal

import geopandas as gpd
import networkx as nx
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field
from pydantic_core import to_json
from sqlalchemy import select

from vicinage.api.dependencies import Database, Researcher
from vicinage.api.downloads import DOWNLOAD_REPLIES, MapFormat, TableFormat, attachment, download
from vicinage.api.paging import Page, Paging
from vicinage.api.public.geographies import Name
from vicinage.db.geographies import Geography
from vicinage.errors import NotFound
from vicinage.studies import access, audit
from vicinage.studies.geographies import catalog, importing, load_blockmap, load_shapes
from vicinage.studies.geographies.graph import as_networkx
from vicinage.studies.geographies.health import Health, check_health

router = APIRouter(prefix="/api/v1/geographies", tags=["geographies"])


class GeographyRecord(BaseModel, from_attributes=True):
    name: str
    census_year: int | None
    blocks: int = Field(validation_alias="block_count")
    bounds: list[float] = Field(description="West, south, east and north, in degrees.")
    version: str = Field(description="Changes with any layer.")
    created_at: datetime


class AttributeValues(BaseModel):
    values: list[bool | float | str | None] = Field(description="By block index: a tile's ids.")


@router.get("")
def list_geographies(
    session: Database, account: Researcher, paging: Paging
) -> Page[GeographyRecord]:
    """Every account may use every geography."""
    by_name = select(Geography).order_by(Geography.name)
    return paging.page(session, by_name, GeographyRecord.model_validate)


@router.get("/{name}")
def get_geography(name: Name, session: Database, account: Researcher) -> GeographyRecord:
    """One geography's record."""
    return GeographyRecord.model_validate(catalog.get_geography(session, name))


@router.delete("/{name}", status_code=204)
def delete_geography(name: Name, session: Database, account: Researcher) -> None:
    """Delete a geography that no study uses, with its layers."""
    geography = catalog.get_geography(session, name)
    access.require(session, account, "geography", name)
    importing.delete_geography(session, geography)
    audit.record(session, account, "delete geography", name)


@router.get("/{name}/health")
def get_geography_health(name: Name, session: Database, account: Researcher) -> Health:
    """Components, water, repairs, links, attributes and layers. `geography_report` maps them."""
    return check_health(session, catalog.get_geography(session, name))


@router.get("/{name}/attributes/{attribute}")
def get_block_attribute(
    name: Name, attribute: str, session: Database, account: Researcher
) -> AttributeValues:
    """One attribute of every block, for coloring a map."""
    attributes = load_blockmap(session, catalog.get_geography(session, name)).attributes
    if attribute not in attributes:
        raise NotFound(
            f"{name} has no attribute {attribute}. It has {', '.join(attributes.columns)}."
        )
    column = attributes[attribute]
    return AttributeValues(values=column.astype(object).where(column.notna(), None).tolist())


@router.get("/{name}/blocks", response_class=Response, responses=DOWNLOAD_REPLIES)
def export_blocks(
    name: Name,
    session: Database,
    account: Researcher,
    file_format: Annotated[TableFormat | MapFormat, Query(alias="format")] = "csv",
) -> Response:
    """Every block with its attributes, in the order of the tiles' ids."""
    geography = catalog.get_geography(session, name)
    blockmap = load_blockmap(session, geography)
    table = blockmap.attributes.copy()
    table.insert(0, "geoid", blockmap.geoids)
    if file_format not in ("csv", "parquet"):
        table = gpd.GeoDataFrame(table, geometry=load_shapes(session, geography))
    return download(table, name, file_format)


@router.get("/{name}/graph", response_class=Response, responses=DOWNLOAD_REPLIES)
def export_graph(
    name: Name,
    session: Database,
    account: Researcher,
    file_format: Annotated[Literal["json", "graphml"], Query(alias="format")] = "json",
) -> Response:
    """The graph with its attributes, for networkx's `adjacency_graph` or `read_graphml`."""
    graph = as_networkx(session, catalog.get_geography(session, name))
    if file_format == "json":
        return attachment(to_json(nx.adjacency_data(graph)), f"{name}.json")
    written = io.BytesIO()
    nx.write_graphml(graph, written)
    return attachment(written.getvalue(), f"{name}.graphml")
