"""A generated town: no real place, and no real person."""

from dataclasses import dataclass
from functools import cache

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from vicinage.demo.town_blocks import cut_blocks, number_blocks
from vicinage.demo.town_people import populate
from vicinage.demo.town_streets import StreetPlan, plan_streets
from vicinage.geo.adjacency import find_adjacency
from vicinage.geo.shapes import Shapes

LOCAL_METERS = "+proj=tmerc +lon_0=-98.6 +lat_0=39.8 +ellps=WGS84"
BLOCKS_FOR_A_SCHOOL, BLOCKS_FOR_A_CONGREGATION, BLOCKS_FOR_A_POCKET_PARK = 130, 60, 150


@dataclass(frozen=True, eq=False)
class Town:
    """Frames in longitude and latitude, ready to be imported or saved as files."""

    blocks: gpd.GeoDataFrame
    """In GEOID order: `GEOID20`, `ALAND20`, `AWATER20`, `precinct` and the demographics."""
    layers: dict[str, gpd.GeoDataFrame]
    """By kind: roads, rails, water, parks, schools, worship, precincts and addresses."""


@cache
def generate_town(seed: int = 0, radius: float = 3400) -> Town:
    """The same arguments give the same town, shared between callers: copy before changing it.

    The default has about 2,700 blocks, and their number grows with the square of `radius`
    (meters, from 1,000 to 10,000).
    """
    random = np.random.default_rng(seed)
    plan = plan_streets(radius, random)
    shapes, quarter = cut_blocks(plan)
    points, area, water = shapely.point_on_surface(shapes), shapely.area(shapes), quarter < 0
    xy = shapely.get_coordinates(points)

    def sites(blocks_for_one: int) -> NDArray[np.intp]:
        return random.choice(np.flatnonzero(~water), len(xy) // blocks_for_one, replace=False)

    _, large_parks = shapely.STRtree(shapes).query(shapely.points(plan.park_centers), "within")
    parks = np.union1d(large_parks, sites(BLOCKS_FOR_A_POCKET_PARK))
    housing = np.where(water, 0, np.minimum(area, 30_000))
    housing[parks] = 0
    table = pd.concat(
        [
            number_blocks(xy, find_adjacency(shapes).graph.pairs(), quarter, random),
            pd.DataFrame({"ALAND20": area * ~water, "AWATER20": area * water}).round().astype(int),
            populate(plan, xy, quarter, housing, random),
        ],
        axis=1,
    )
    blocks = gpd.GeoDataFrame(table, geometry=shapes)
    votes = blocks[["precinct", "democratic", "republican", "geometry"]]
    highway = _named("Crosstown Expressway", [plan.highway & plan.outline])
    layers = {
        "roads": gpd.GeoDataFrame(
            pd.concat([highway.assign(**{"class": "primary"}), _roads(plan)], ignore_index=True)
        ),
        "rails": _named("Valley Line", [plan.railway & plan.outline]),
        "water": _named("Otter River", [plan.river & plan.outline]),
        "parks": _named("Park", shapes[parks]),
        "schools": _named("School", points[sites(BLOCKS_FOR_A_SCHOOL)]),
        "worship": _named("Place of worship", points[sites(BLOCKS_FOR_A_CONGREGATION)]),
        "precincts": votes.dissolve("precinct", "sum", as_index=False, method="coverage"),
        "addresses": _address_ranges(plan),
    }
    return Town(
        _on_earth(blocks.sort_values("GEOID20", ignore_index=True)),
        {kind: _on_earth(layer) for kind, layer in layers.items()},
    )


def _named(name: str, shapes: Shapes | list[shapely.Geometry]) -> gpd.GeoDataFrame:
    return gpd.GeoDataFrame(geometry=gpd.GeoSeries(np.asarray(shapes))).assign(name=name)


def _roads(plan: StreetPlan) -> gpd.GeoDataFrame:
    """Whole streets, which carry a label better than their stretches do."""
    street, names = pd.factorize(plan.streets["name"])
    lines = shapely.multilinestrings(plan.streets.geometry.to_numpy(), indices=street)
    classes = plan.streets.drop_duplicates("name")["class"].to_numpy()
    return gpd.GeoDataFrame({"name": names, "class": classes}, geometry=shapely.line_merge(lines))


def _address_ranges(plan: StreetPlan) -> gpd.GeoDataFrame:
    """As in the Census Bureau's files: odd numbers on the left, even ones on the right."""
    streets = plan.streets[plan.streets.length > 20]
    ends = {"LFROMHN": 1, "LTOHN": 99, "RFROMHN": 0, "RTOHN": 98}
    numbers = {column: (100 * streets["hundred"] + end).astype(str) for column, end in ends.items()}
    return gpd.GeoDataFrame(
        {"FULLNAME": streets["name"], **numbers}, geometry=streets.geometry
    ).reset_index(drop=True)


def _on_earth(frame: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    return frame.set_crs(LOCAL_METERS).to_crs(4326)
