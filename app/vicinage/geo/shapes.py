"""Repairing, merging and projecting arrays of shapes."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from pyproj import CRS

Shapes = NDArray[np.object_]
"""An array of Shapely geometries."""

METERS_IN_A_DEGREE = 111_195
_SMALLEST_HOLE = 1000  # square meters


def repair(shapes: ArrayLike) -> tuple[Shapes, NDArray[np.bool_]]:
    """Valid shapes, and which had to be changed. A polygon stays one, though it may end empty.

    >>> bow_tie = shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 2)])
    >>> shapes, changed = repair([bow_tie])
    >>> shapes[0].area, changed.tolist()
    (2.0, [True])
    """
    repaired = np.array(shapes, dtype=object)
    invalid = ~shapely.is_valid(repaired) & ~shapely.is_missing(repaired)
    repaired[invalid] = shapely.make_valid(
        repaired[invalid], method="structure", keep_collapsed=False
    )
    return repaired, invalid


def merge(polygons: Shapes) -> shapely.Geometry:
    """The union of blocks."""
    merged = _merge_matching(polygons)
    return shapely.union_all(polygons) if merged is None else merged


def merge_sets(blocks: Shapes, sets: Sequence[NDArray[np.integer]]) -> list[shapely.Geometry]:
    """The union of each set of blocks. Only those whose edges do not match take the slow way."""
    quick = [_merge_matching(blocks[members]) for members in sets]
    suspect = np.zeros(len(blocks), dtype=bool)
    for members, shape in zip(sets, quick, strict=True):
        suspect[members] |= shape is None
    ragged = suspect.copy()
    ragged[suspect] = ~shapely.is_empty(shapely.coverage_invalid_edges(blocks[suspect]))

    def slow(members: NDArray[np.integer]) -> shapely.Geometry:
        matching = merge(blocks[members[~ragged[members]]])
        return shapely.union_all([matching, *blocks[members[ragged[members]]]])

    return [
        slow(members) if shape is None else shape
        for members, shape in zip(sets, quick, strict=True)
    ]


def _merge_matching(polygons: Shapes) -> shapely.Geometry | None:
    """The quick union, or None if the polygons' edges do not match."""
    try:
        merged = shapely.coverage_union_all(polygons)
    except shapely.errors.GEOSException:
        return None
    return merged if merged.is_valid else None


def enclosed_by(lines: ArrayLike) -> Shapes:
    """The faces that lines cut from the plane, where they cross as well as where they meet."""
    noded = shapely.union_all(np.asarray(lines, dtype=object))
    return shapely.get_parts(shapely.polygonize(shapely.get_parts(noded)))


def outline(blocks: Shapes, loose_edges: Shapes, meter: float) -> shapely.Geometry:
    """The union of blocks, from the few edges that they do not share. Small gaps are filled."""
    faces = enclosed_by(loose_edges)
    kept = shapely.area(faces) < _SMALLEST_HOLE * meter**2
    kept[shapely.STRtree(blocks).query(shapely.point_on_surface(faces), "intersects")[0]] = True
    return merge(faces[kept])


def one_meter(crs: CRS) -> float:
    """About one meter, in a coordinate system's own unit."""
    return (
        1 / METERS_IN_A_DEGREE if crs.is_geographic else 1 / crs.axis_info[0].unit_conversion_factor
    )


def local_projection(lon: NDArray[np.float64], lat: NDArray[np.float64]) -> CRS:
    """Meters around these points: areas are exact, and distances within 0.1% across 1,000 km."""
    # A mean of directions, which holds in the Aleutians too.
    center = math.degrees(np.angle(np.exp(1j * np.radians(lon)).mean()))
    return CRS(f"+proj=laea +lat_0={lat.mean():.3f} +lon_0={center:.3f} +datum=WGS84 +units=m")
