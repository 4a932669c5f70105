"""The order in which a neighborhood's blocks are considered.

Blocks are ordered by ring (steps from the home on the whole graph), then by the distance between
centroids, then by GEOID. A search grows one ring at a time, so its cost follows the size of the
neighborhood and not that of the city.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vicinage.compilation import njit
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.graph import Indices

LEAST_DISTANCE = 1.0
"""Meters. Blocks can be concentric, and the model takes the logarithm of their distance."""

_BUCKETS_PER_BLOCK = 4


class RingSearch(NamedTuple):
    """Scratch space that one thread reuses for home after home. The home has position 0."""

    indptr: Indices
    indices: Indices
    xy: NDArray[np.float64]
    position: Indices
    """For each block of the geography, its place in the order, or -1 until it is reached."""
    blocks: Indices
    """By position, like `rings` and `distances`."""
    rings: Indices
    distances: NDArray[np.float64]
    outer: Indices
    """The first position of the outermost ring so far, and the one past its last."""
    found: Indices
    """The newest ring before it is sorted, with `lengths` for its distances."""
    lengths: NDArray[np.float64]
    buckets: Indices


def ring_search(blockmap: BlockMap) -> RingSearch:
    size = len(blockmap)
    return RingSearch(
        # Copies, so that compiled code sees one type whether or not the map's arrays are writable.
        np.array(blockmap.graph.indptr, dtype=np.int32),
        np.array(blockmap.graph.indices, dtype=np.int32),
        np.array(blockmap.xy, dtype=np.float64, order="C"),
        np.full(size, -1, dtype=np.int32),
        np.zeros(size, dtype=np.int32),
        np.zeros(size, dtype=np.int32),
        np.zeros(size),
        np.zeros(2, dtype=np.int32),
        np.zeros(size, dtype=np.int32),
        np.zeros(size),
        np.zeros(_BUCKETS_PER_BLOCK * size, dtype=np.int32),
    )


@njit(cache=True, nogil=True)
def start_at(search: RingSearch, home: int) -> None:
    """Forget the last home, and make this one ring 0."""
    for place in range(search.outer[1]):
        search.position[search.blocks[place]] = -1
    search.position[home] = 0
    search.blocks[0] = home
    search.outer[0], search.outer[1] = 0, 1


# Without `_nrt`, counting references to the arrays would cost more than the search.
@njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
def grow_ring(search: RingSearch) -> tuple[int, int]:
    """Add the next ring and give its span of positions, which is empty when no block is left."""
    indptr, indices, xy, position, blocks, rings, distances, outer, found, lengths, _ = search
    start, count = int(outer[1]), 0
    for inner in range(outer[0], start):
        # Unsigned indices skip the test for negative ones, and no branch depends on the data.
        inner_block = np.uint32(blocks[inner])
        for edge in range(np.uint32(indptr[inner_block]), np.uint32(indptr[inner_block + 1])):
            block = np.uint32(indices[edge])
            found[np.uint32(count)] = block
            count += position[block] < 0
            position[block] &= 0x7FFFFFFF
    x, y = xy[blocks[0], 0], xy[blocks[0], 1]
    for new in range(count):
        block = np.uint32(found[new])
        lengths[new] = np.sqrt((xy[block, 0] - x) ** 2 + (xy[block, 1] - y) ** 2)
    end = start + count
    _sort_into(search, count, distances[start:end], blocks[start:end])
    ring = rings[start - 1] + 1
    for place in range(np.uint32(start), np.uint32(end)):
        position[np.uint32(blocks[place])] = place
        rings[place] = ring
        distances[place] = max(distances[place], LEAST_DISTANCE)
    outer[0], outer[1] = start, end
    return start, end


@njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
def _sort_into(
    search: RingSearch, count: int, distances: NDArray[np.float64], blocks: Indices
) -> None:
    """Deal the blocks just found into buckets by distance, which leaves little for insertion."""
    found, lengths, buckets = search.found, search.lengths, search.buckets
    nearest, farthest = np.inf, 0.0
    for new in range(count):
        nearest, farthest = min(nearest, lengths[new]), max(farthest, lengths[new])
    size = _BUCKETS_PER_BLOCK * count
    scale = (size - 1) / (farthest - nearest + 1)
    for bucket in range(size):
        buckets[bucket] = 0
    for new in range(count):
        buckets[np.uint32((lengths[new] - nearest) * scale)] += 1
    before = 0
    for bucket in range(size):
        buckets[bucket], before = before, before + buckets[bucket]
    for new in range(count):
        home_bucket = np.uint32((lengths[new] - nearest) * scale)
        dealt = np.uint32(buckets[home_bucket])
        buckets[home_bucket] += 1
        distances[dealt], blocks[dealt] = lengths[new], found[new]
    for unsorted in range(1, count):
        distance, block, place = distances[unsorted], blocks[unsorted], unsorted
        if distances[unsorted - 1] < distance:
            continue
        while place and (distances[place - 1], blocks[place - 1]) > (distance, block):
            distances[place], blocks[place] = distances[place - 1], blocks[place - 1]
            place -= 1
        distances[place], blocks[place] = distance, block


def ring_order(blockmap: BlockMap, home: int) -> tuple[Indices, Indices, NDArray[np.float64]]:
    """Every block that connects to the home, in order, with its ring and distance."""
    search = ring_search(blockmap)
    start_at(search, home)
    start, end = 0, 1
    while start < end:
        start, end = grow_ring(search)
    return search.blocks[:end], search.rings[:end], search.distances[:end]
