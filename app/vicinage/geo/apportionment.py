"""Moving numbers from precincts, tracts and other larger units onto blocks."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from vicinage.geo.graph import Indices
from vicinage.geo.shapes import Shapes

Numbers = NDArray[np.float64]

SLIVER = 1e-6
"""A share of a block so small that it can only be rounding."""
WHOLE = 0.9
"""A precinct with this share of its area on the blocks is taken to be all there."""


@dataclass(frozen=True, eq=False)
class Overlaps:
    """Unit `units[i]` covers the share `shares[i]` of the area of block `blocks[i]`."""

    units: Indices
    blocks: Indices
    shares: Numbers

    def where(self, kept: NDArray[np.bool_]) -> "Overlaps":
        return Overlaps(self.units[kept], self.blocks[kept], self.shares[kept])


def find_overlaps(units: Shapes, blocks: Shapes, inhabited: NDArray[np.bool_]) -> Overlaps:
    """Overlay valid polygons on blocks, in an equal-area projection.

    A unit that only grazes the blocks, as the next county's precincts do, gets no overlap at all:
    its votes would otherwise be heaped on slivers. It has to hold half of an inhabited block, or
    lie half on the blocks itself.
    """
    unit, block = shapely.STRtree(blocks).query(units, predicate="intersects").astype(np.int32)
    shapely.prepare(units)
    block_areas = shapely.area(blocks)[block]
    areas = block_areas.copy()
    cut = ~shapely.contains_properly(units[unit], blocks[block])
    areas[cut] = shapely.area(shapely.intersection(units[unit[cut]], blocks[block[cut]]))
    shares = areas / block_areas

    holds_block = np.bincount(unit[(shares >= 0.5) & inhabited[block]], minlength=len(units)) > 0
    lies_on_blocks = np.bincount(unit, areas, len(units)) >= shapely.area(units) / 2
    kept = (holds_block | lies_on_blocks)[unit] & (shares > SLIVER)
    return Overlaps(unit, block, shares).where(kept)


def spread(totals: Numbers, overlaps: Overlaps, population: Numbers, area: Numbers) -> Numbers:
    """Share each unit's total among its blocks by the people in each overlap, keeping the total.

    A unit where nobody lives is shared by area.

    >>> halves = Overlaps(np.array([0, 0]), np.array([0, 1]), np.array([1.0, 0.5]))
    >>> spread(np.array([90.0]), halves, np.array([10.0, 40.0]), np.ones(2)).tolist()
    [30.0, 60.0]
    """
    units, blocks = overlaps.units, overlaps.blocks
    people = overlaps.shares * population[blocks]
    inhabited = np.bincount(units, people) > 0
    weights = np.where(inhabited[units], people, overlaps.shares * area[blocks])
    portions = totals[units] * weights / np.bincount(units, weights)[units]
    return np.bincount(blocks, portions, len(population)).astype(np.float64)


def share_cast_inside(votes: Numbers, residents: Numbers, inside: Numbers) -> Numbers:
    """The share of each precinct's votes that belongs to the blocks.

    `residents` are those on the blocks, and `inside` is the share of the precinct's area there.
    The rest may be sea or the next town, and only turnout tells which. A precinct keeps all its
    votes if that gives a turnout seen in whole precincts. Otherwise it keeps what its residents
    would cast at the median turnout, and at least its share of the area.

    >>> votes, residents = np.array([50.0, 50.0, 200.0]), np.full(3, 100.0)
    >>> share_cast_inside(votes, residents, np.array([1.0, 0.1, 0.1])).tolist()
    [1.0, 1.0, 0.25]
    """
    is_whole = inside >= WHOLE
    typical = is_whole & (residents > 0) & (votes > 0)
    if not typical.any():
        return np.where(is_whole, 1.0, inside)
    median, high = np.quantile(votes[typical] / residents[typical], [0.5, 0.95])
    is_cut = ~is_whole & (votes > high * residents)
    shares = np.ones(len(votes))
    shares[is_cut] = np.maximum(median * residents[is_cut] / votes[is_cut], inside[is_cut])
    return shares
