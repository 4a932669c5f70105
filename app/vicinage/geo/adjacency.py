"""Which blocks share a boundary of positive length.

Census blocks nearly always share their vertices, so most pairs are found by hashing edges. Only
the edges left over, along the shore and in sloppy files, need any geometry.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from vicinage.geo.graph import BlockGraph, Indices
from vicinage.geo.shapes import Shapes

GAP = 0.05
"""Meters. Edges this close, side by side, are one boundary: reprojecting a file opens such gaps."""
SHORTEST_EDGE = 0.001
"""Meters. A shorter edge is one corner, written twice with different rounding."""
SHORTEST_LOOSE_BOUNDARY = 0.25
"""Meters. Where vertices are not shared, a misplaced corner can run beside a block this far."""
SMALLEST_OVERLAP = 1.0
"""Meters across. Two blocks that overlap by less only meet at a corner."""


@dataclass(frozen=True, eq=False)
class Adjacency:
    graph: BlockGraph
    loose_edges: Shapes
    """Edges that are not exactly those of a second block. They include the whole outline."""


def find_adjacency(shapes: Shapes, meter: float = 1.0) -> Adjacency:
    """Join valid polygons that share a boundary. `meter` is a meter in their coordinates.

    >>> squares = shapely.box([0, 10, 20], [0, 0, 10], [10, 20, 30], [10, 10, 20])
    >>> find_adjacency(squares).graph.pairs().tolist()
    [[0, 1]]
    """
    edges, owners, keys = _edges(shapes)
    order = np.argsort(keys)
    _, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    twins = starts[counts == 2]
    lengths = np.hypot(*(edges[:, 1] - edges[:, 0]).T)
    twins = twins[lengths[order[twins]] > SHORTEST_EDGE * meter]
    exact = np.column_stack([owners[order[twins]], owners[order[twins + 1]]])

    loose = order[np.repeat(counts != 2, counts)]
    lines = np.asarray(shapely.linestrings(edges[loose]))
    beside, shared = _side_by_side(edges[loose], lines, meter)
    near, pair = np.unique(np.sort(owners[loose][beside], axis=1), axis=0, return_inverse=True)
    is_long = np.bincount(pair, shared) > SHORTEST_LOOSE_BOUNDARY * meter
    found = np.concatenate([exact, near[is_long]])
    overlapping = _overlapping(shapes, np.unique(owners[loose]), found, meter)
    pairs = np.concatenate([found, overlapping])
    return Adjacency(BlockGraph.from_pairs(pairs[pairs[:, 0] != pairs[:, 1]], len(shapes)), lines)


def _edges(shapes: Shapes) -> tuple[NDArray[np.float64], Indices, NDArray[np.int64]]:
    """Every edge's two ends, its block, and a number that equal edges share."""
    _, points, (rings, *nesting) = shapely.to_ragged_array(shapes, include_z=False)
    block_starts = rings
    for offsets in nesting:
        block_starts = block_starts[offsets]
    owners = np.repeat(np.arange(len(shapes), dtype=np.int32), np.diff(block_starts))
    vertices, distinct = pd.factorize(points.view(np.complex128).ravel())

    is_start = np.append(vertices[:-1] != vertices[1:], False)
    is_start[rings[1:] - 1] = False
    starts = np.flatnonzero(is_start)
    first, second = vertices[starts], vertices[starts + 1]
    keys = np.minimum(first, second) * len(distinct) + np.maximum(first, second)
    return np.stack([points[starts], points[starts + 1]], axis=1), owners[starts], keys


def _side_by_side(
    edges: NDArray[np.float64], lines: Shapes, meter: float
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Pairs of edges that run along one another, as at a T-junction, and for how far."""
    low, high = edges.min(axis=1) - GAP * meter, edges.max(axis=1) + GAP * meter
    pairs = shapely.STRtree(lines).query(shapely.box(*low.T, *high.T)).T
    pairs = pairs[pairs[:, 0] < pairs[:, 1]]

    # As complex numbers, turned so that the first edge runs from 0 along the real axis.
    ends = edges[..., 0] + 1j * edges[..., 1]
    first, second = ends[pairs[:, 0]], ends[pairs[:, 1]]
    direction = first[:, 1:] - first[:, :1]
    turned = (second - first[:, :1]) * np.abs(direction) / direction
    along = np.clip(turned.real, 0, np.abs(direction))
    shared = np.abs(along[:, 1] - along[:, 0])

    beside = shared > SHORTEST_EDGE * meter
    turned, along, shared = turned[beside], along[beside], shared[beside]
    slope = np.diff(turned.imag) / np.diff(turned.real)
    gap = np.abs(turned.imag[:, :1] + slope * (along - turned.real[:, :1])).max(axis=1)
    # Edges that fan out from one corner stay close for a moment, but not at 1 in 1,000.
    parallel = gap <= np.minimum(GAP * meter, shared / 1000)
    return pairs[beside][parallel], shared[parallel]


def _overlapping(shapes: Shapes, suspects: Indices, known: Indices, meter: float) -> Indices:
    """Further pairs whose shapes run into one another."""
    size = len(shapes)

    def numbered(left: NDArray[np.integer], right: NDArray[np.integer]) -> NDArray[np.int64]:
        low, high = np.minimum(left, right).astype(np.int64), np.maximum(left, right)
        return np.asarray(low * size + high)

    suspect, other = shapely.STRtree(shapes).query(shapes[suspects], predicate="intersects")
    touching = pd.Index(numbered(suspects[suspect], other)).difference(
        pd.Index(numbered(*known.T)), sort=False
    )
    pairs = np.column_stack(np.divmod(touching.to_numpy(), size)).astype(np.int32)
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    common = shapely.intersection(shapes[pairs[:, 0]], shapes[pairs[:, 1]])
    parts, pair = shapely.get_parts(common, return_index=True)
    is_wide = 2 * shapely.minimum_bounding_radius(parts) > SMALLEST_OVERLAP * meter
    return np.take(pairs, pair[is_wide], axis=0)
