"""Where a geography's health report found something, to draw on its tiles."""

import numpy as np
from fastapi import APIRouter
from pydantic import BaseModel, Field

from vicinage.api.dependencies import Database, Researcher
from vicinage.api.public.geographies import Name
from vicinage.studies.geographies import get_geography, load_blockmap, load_points
from vicinage.studies.geographies.health import block_health

router = APIRouter(prefix="/api/v1/geographies", tags=["geographies"])


class HealthMap(BaseModel):
    """Blocks are given by index: a tile's ids."""

    cut_off: list[int] = Field(description="Paintable, but outside the largest component.")
    closed_water: list[int]
    open_water: list[int] = Field(description="Water that can be painted.")
    repaired: list[int]
    empty: list[int]
    links: list[list[list[float]]] = Field(description="Longitude and latitude of each one's ends.")


@router.get("/{name}/health/map")
def get_geography_health_map(name: Name, session: Database, account: Researcher) -> HealthMap:
    """The blocks that are cut off, water, repaired or empty, and the links."""
    geography = get_geography(session, name)
    blocks = block_health(session, geography)
    linked = (geoid for link in geography.links for geoid in link["blocks"])
    ends = load_blockmap(session, geography).require(linked).reshape(-1, 2)
    return HealthMap(
        cut_off=np.flatnonzero(blocks["component"] > 0).tolist(),
        closed_water=np.flatnonzero(blocks["water"] & ~blocks["paintable"]).tolist(),
        open_water=np.flatnonzero(blocks["water"] & blocks["paintable"]).tolist(),
        repaired=np.flatnonzero(blocks["repaired"]).tolist(),
        empty=np.flatnonzero(blocks["empty"]).tolist(),
        links=load_points(session, geography)[ends].tolist(),
    )
