"""The generated town's river, highway, railway and streets, in meters from its center."""

from dataclasses import dataclass
from itertools import product

import geopandas as gpd
import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import LineString, Polygon

from vicinage.geo.shapes import Shapes

NAMES = """
    Alder Apple Ash Aspen Bank Barley Beacon Beech Birch Bluff Brook Canal Cedar Chapel Cherry
    Chestnut Church Clay Clover College Copper Cypress Depot Dogwood Elm Fern Ferry Field Forge
    Foundry Garden Granite Grove Harvest Hawthorn Hazel Heron Hickory Highland Holly Ivy Juniper
    Lake Larch Laurel Liberty Lilac Linden Locust Magnolia Maple Meadow Mill Mulberry Oak Orchard
    Pearl Pine Poplar Prairie Prospect Quarry Ridge Robin Rose Sage School Sparrow Spring Spruce
    Summit Sunset Sycamore Valley Vine Walnut Water Willow
"""
AVENUES = ("Western Blvd", "Union Blvd", "Market St", "Commerce Blvd", "Eastern Blvd")
CROSS_TOWN = ("Southern Blvd", "Main St", "Broadway", "Northern Blvd")
SUFFIXES = ("St", "Ave", "Rd", "Ln", "Dr", "Pl", "Ct", "Ter", "Way", "Trl")
OVERSHOOT = 0.5
"""Streets run this far past their last crossing, so that rounding cannot leave a gap."""


@dataclass(frozen=True, eq=False)
class StreetPlan:
    outline: Polygon
    river: Polygon
    highway: LineString
    railway: LineString
    quarters: Shapes
    """The land between main roads, railway and river. Each has its own street grid."""
    park_centers: NDArray[np.float64]
    streets: gpd.GeoDataFrame
    """One row for each stretch of street: `name`, `class` and its `hundred` of house numbers."""


def plan_streets(radius: float, random: np.random.Generator) -> StreetPlan:
    turn = np.linspace(0, 2 * np.pi, 90, endpoint=False)
    reach = radius * (1 + sum(0.05 * np.sin(n * turn + random.uniform(0, 7)) for n in (2, 3, 5)))
    outline = Polygon(np.column_stack([1.2 * reach * np.cos(turn), 0.9 * reach * np.sin(turn)]))

    def course(angle: float, offset: float, sway: float) -> LineString:
        along = np.linspace(-1.6, 1.6, int(radius / 35))
        aside = offset + sum(
            sway / n * np.sin(2.2 * n * along + random.uniform(0, 7)) for n in (1, 2)
        )
        points = radius * (along + 1j * aside) * np.exp(1j * np.radians(angle))
        return LineString(np.column_stack([points.real, points.imag]))

    river = course(62, 0.22, 0.13).buffer(60, quad_segs=2)
    highway, railway = course(-14, -0.2, 0.06), course(118, -0.42, 0.03)
    courses = [course(90, offset, 0.02) for offset in np.linspace(0.84, -0.84, len(AVENUES))]
    courses += [course(0, offset, 0.02) for offset in np.linspace(-0.58, 0.62, len(CROSS_TOWN))]
    faces = enclosed([outline.boundary, river.boundary, highway, railway, *courses], outline)
    quarters = faces[~shapely.contains(river, shapely.point_on_surface(faces))]

    pieces = [
        _stretches(shapely.get_coordinates(line), name, "secondary", outline)
        for line, name in zip(courses, AVENUES + CROSS_TOWN, strict=True)
    ]
    pool = [" ".join(words) for words in product(NAMES.split(), SUFFIXES)]
    names = iter(random.permutation(pool + [f"{side} {name}" for side in "NSEW" for name in pool]))
    for quarter in quarters:
        area = quarter.buffer(OVERSHOOT, join_style="mitre")
        for line in _grid(quarter, radius, random):
            pieces.append(_stretches(line, str(next(names)), "local", area))
    streets = gpd.GeoDataFrame(
        [row for rows in pieces for row in rows], columns=["name", "class", "hundred", "geometry"]
    )

    large = quarters[shapely.area(quarters) > np.median(shapely.area(quarters))]
    parks = shapely.point_on_surface(random.choice(large, len(large) // 3, replace=False))
    in_park = shapely.distance(streets.centroid, shapely.multipoints(parks)) < radius / 22
    unbuilt = (in_park | (random.random(len(streets)) < 0.07)) & (streets["class"] == "local")
    built = streets[~unbuilt].reset_index(drop=True)
    centers = shapely.get_coordinates(parks)
    return StreetPlan(outline, river, highway, railway, quarters, centers, built)


def enclosed(lines: list[shapely.Geometry], outline: Polygon) -> Shapes:
    """The polygons that these lines cut the town into."""
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all(lines)]))
    return faces[shapely.contains(outline, shapely.point_on_surface(faces))]


def _grid(
    quarter: Polygon, radius: float, random: np.random.Generator
) -> list[NDArray[np.float64]]:
    """Tight and straight downtown; looser, skewed and winding toward the edge."""
    center = complex(quarter.centroid.x, quarter.centroid.y)
    remoteness = min(abs(center) / radius, 1)
    extent = 1.5 * shapely.minimum_bounding_radius(quarter) + 200

    def offsets(spacing: float) -> NDArray[np.float64]:
        spacing *= 1 + 0.6 * remoteness**2
        return (
            np.cumsum(spacing * random.uniform(0.8, 1.25, int(2 * extent / spacing) + 2)) - extent
        )

    corners = offsets(120)[:, None] + 1j * offsets(68)
    corners += 45j * remoteness**2 * np.sin(corners.real / 170 + random.uniform(0, 7))
    corners += 25 * remoteness**2 * np.sin(corners.imag / 150 + random.uniform(0, 7))
    angle = random.choice([0, np.pi / 2]) + random.normal(0, 0.05 + 0.35 * remoteness)
    corners = center + corners * np.exp(1j * angle)
    points = np.stack([corners.real, corners.imag], axis=-1)
    lines = [*points, *points.swapaxes(0, 1)]
    return [line for line in lines if quarter.intersects(LineString(line))]


def _stretches(
    corners: NDArray[np.float64], name: str, road_class: str, area: Polygon
) -> list[tuple[str, str, int, LineString]]:
    whole = np.asarray(shapely.linestrings(np.stack([corners[:-1], corners[1:]], axis=1)))
    shapely.prepare(area)
    stretches = whole[shapely.intersects(area, whole)]
    crossing = ~shapely.contains(area, stretches)
    stretches[crossing] = shapely.intersection(stretches[crossing], area)
    return [
        (name, road_class, hundred, stretch)
        for hundred, stretch in enumerate(shapely.get_parts(stretches), start=1)
    ]
