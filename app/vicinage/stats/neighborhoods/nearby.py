"""The terms of `local`: what other people drew nearby, weighed against the drawing so far.

A home's guides are the drawings of the nearest respondents. Those that hold the home each get a
weight, beside a weight for "none of them". As blocks go in or stay out, weight moves to the guides
that agree, so a simulation settles on one version of the neighborhood. With no guides the weight
is all on "none", and the other terms of the model decide.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from vicinage.compilation import njit
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings
from vicinage.geo.graph import Indices
from vicinage.geo.rings import RingSearch, grow_ring, ring_search, start_at
from vicinage.stats.neighborhoods.lanes import (
    LANES,
    choose,
    count_bits,
    inner_step,
    load,
    root,
    store,
)

NEARBY_TERMS = (
    "others_include",
    "others_exclude",
    "sqrt_others_exclude",
    "others_x_log_distance",
    "others_stop",
    "others_start",
    "sqrt_recent_exclusions",
    "others_x_recent_exclusions",
)
GUIDES = LANES
"""One bit each in a word."""

# Chosen by cross-validation. None has a unit, so none depends on the size of a city's blocks.
_WEIGHT_OF_NONE = 0.6
_MOST_WEIGHT = 3.0
_POWER_OF_LIKENESS = 1.5
_KEPT_IF_WRONGLY_OUT = 0.95
_KEPT_IF_WRONGLY_IN = 0.85
_KEPT_BY_NONE = 0.9
_RECENCY = 0.05
_LEAST_WEIGHT = 1e-20  # Arithmetic on numbers near underflow is very slow.


class Nearby(NamedTuple):
    """The others' drawings, and scratch space that one thread reuses for home after home."""

    indptr: NDArray[np.int64]
    blocks: Indices
    homes: Indices
    typical_size: float
    holders: NDArray[np.uint32]
    """For each block, a bit for each guide that holds it. Guides that hold the home come first."""
    guides: Indices
    priors: NDArray[np.float32]
    weights: NDArray[np.float32]
    """One row of lanes for each guide, and a last for "none"."""
    recent: NDArray[np.float32]
    columns: NDArray[np.float32]
    """One row of lanes for each of `NEARBY_TERMS`."""


def bind_nearby(blockmap: BlockMap, drawings: Drawings) -> Nearby:
    return Nearby(
        np.array(drawings.indptr, dtype=np.int64),
        np.array(drawings.blocks, dtype=np.int32),
        np.array(drawings.homes, dtype=np.int32),
        float(np.median(drawings.sizes)) if len(drawings) else 1.0,
        np.zeros(len(blockmap), dtype=np.uint32),
        np.full(GUIDES, -1, dtype=np.int32),
        np.zeros(GUIDES, dtype=np.float32),
        np.zeros((GUIDES + 1, LANES), dtype=np.float32),
        np.zeros(LANES, dtype=np.float32),
        np.zeros((len(NEARBY_TERMS), LANES), dtype=np.float32),
    )


class Guides:
    """Finds the drawings whose homes are nearest to a home."""

    def __init__(self, blockmap: BlockMap, drawings: Drawings) -> None:
        self._xy = blockmap.xy
        self._tree = KDTree(blockmap.xy[drawings.homes])

    def near(self, home: int, own: int) -> Indices:
        """`own` is the drawing to leave out, or -1."""
        _, found = self._tree.query(self._xy[home], GUIDES + 1)
        nearest = np.asarray(found, dtype=np.int32)
        return np.extract((nearest < self._tree.n) & (nearest != own), nearest)[:GUIDES]


@njit(cache=True, nogil=True)
def focus(nearby: Nearby, search: RingSearch, candidates: Indices) -> None:
    """Forget the last home, and mark the guides of the one that the search starts at."""
    indptr, blocks, home = nearby.indptr, nearby.blocks, search.blocks[0]
    for guide in nearby.guides[nearby.guides >= 0]:
        nearby.holders[blocks[indptr[guide] : indptr[guide + 1]]] = 0
    nearby.guides[:] = -1
    first, last = 0, len(candidates) - 1
    for guide in candidates:
        drawn = blocks[indptr[guide] : indptr[guide + 1]]
        if drawn[min(np.searchsorted(drawn, home), len(drawn) - 1)] == home:
            slot, first = first, first + 1
            nearby.priors[slot] = _prior(nearby, search.xy, home, guide, drawn)
        else:
            slot, last = last, last - 1
        nearby.guides[slot] = guide
        for block in drawn:
            nearby.holders[block] |= np.uint32(1 << slot)
    if first > 1:
        _favor_the_typical(nearby, first)


def guides_holding(nearby: Nearby, home: int) -> int:
    return int(nearby.holders[home]).bit_count()


@njit(cache=True, nogil=True)
def _favor_the_typical(nearby: Nearby, count: int) -> None:
    """Move weight to the guides that most resemble the rest, by their mean F1."""
    guides, priors = nearby.guides[:count], nearby.priors[:count]
    sizes = nearby.indptr[guides + 1] - nearby.indptr[guides]
    shared, likeness = np.empty(GUIDES, dtype=np.float32), np.empty(count)
    for slot, guide in enumerate(guides):
        overlaps = choose(0, 0.0, 0.0)
        for block in nearby.blocks[nearby.indptr[guide] : nearby.indptr[guide + 1]]:
            overlaps += choose(nearby.holders[block], 1.0, 0.0)
        store(shared, 0, overlaps)
        likeness[slot] = np.sum(priors * shared[:count] / (sizes + sizes[slot]))
    favored = priors * likeness**_POWER_OF_LIKENESS
    priors[:] = favored * (priors.sum() / favored.sum())


@njit(cache=True, nogil=True)
def _prior(nearby: Nearby, xy: NDArray[np.float64], home: int, guide: int, drawn: Indices) -> float:
    """A large drawing holds a home by chance, and so does one whose author lives at its far end."""
    x, y = xy[nearby.homes[guide], 0], xy[nearby.homes[guide], 1]
    reach = 1.0
    for block in drawn:
        reach = max(reach, (xy[block, 0] - x) ** 2 + (xy[block, 1] - y) ** 2)
    apart = (xy[home, 0] - x) ** 2 + (xy[home, 1] - y) ** 2
    smallness = min(np.sqrt(nearby.typical_size / len(drawn)), _MOST_WEIGHT)
    return float(smallness / (1 + apart / reach))


@inner_step
def begin(nearby: Nearby, home: int) -> None:
    """Start 32 drawings from the home alone."""
    count = count_bits(nearby.holders[home])
    total = nearby.priors[:count].sum() + _WEIGHT_OF_NONE
    for slot in range(count):
        store(nearby.weights, slot * LANES, nearby.priors[slot] / total)
    store(nearby.weights, GUIDES * LANES, _WEIGHT_OF_NONE / total)
    store(nearby.recent, 0, 0.0)


@inner_step
def fill_columns(nearby: Nearby, search: RingSearch, place: int) -> None:
    """Write the terms of the block at this position to `nearby.columns`."""
    block = search.blocks[place]
    holders = nearby.holders[block]
    inside = outside = choose(0, 0.0, 0.0)
    for slot in range(count_bits(nearby.holders[search.blocks[0]])):
        if holders >> slot & 1:
            inside += load(nearby.weights, slot * LANES)
        else:
            outside += load(nearby.weights, slot * LANES)
    # A border that others drew counts from either side, whether or not they drew this home.
    stops = starts = witnesses = 0
    for edge in range(search.indptr[block], search.indptr[block + 1]):
        if 0 <= search.position[search.indices[edge]] < place:
            before = nearby.holders[search.indices[edge]]
            stops += int(count_bits(before & ~holders))
            starts += int(count_bits(holders & ~before))
            witnesses += int(count_bits(holders | before)) + 1
    columns = nearby.columns
    store(columns, 0 * LANES, inside)
    store(columns, 1 * LANES, outside)
    store(columns, 2 * LANES, root(outside))
    store(columns, 3 * LANES, (inside + outside) * np.log(search.distances[place]))
    store(columns, 4 * LANES, stops / witnesses)
    store(columns, 5 * LANES, starts / witnesses)
    store(columns, 6 * LANES, root(load(nearby.recent, 0)))
    store(columns, 7 * LANES, (inside + outside) * load(nearby.recent, 0))


@inner_step
def observe(nearby: Nearby, home: int, block: int, included: int, excluded: int) -> None:
    """Take in the lanes' decisions on a block. A lane that did not consider it has neither bit."""
    weights, count = nearby.weights, count_bits(nearby.holders[home])
    if_in = choose(excluded, _KEPT_IF_WRONGLY_IN, 1.0)
    if_out = choose(included, _KEPT_IF_WRONGLY_OUT, 1.0)
    none = total = load(weights, GUIDES * LANES) * choose(excluded, _KEPT_BY_NONE, 1.0)
    for slot in range(count):
        kept = if_in if nearby.holders[block] >> slot & 1 else if_out
        weight = load(weights, slot * LANES) * kept
        store(weights, slot * LANES, weight)
        total += weight
    scale = 1.0 / total
    for slot in range(count):
        store(weights, slot * LANES, load(weights, slot * LANES) * scale + _LEAST_WEIGHT)
    store(weights, GUIDES * LANES, none * scale + _LEAST_WEIGHT)
    recent = load(nearby.recent, 0)
    faded = recent * (1 - _RECENCY) + choose(excluded, _RECENCY, _LEAST_WEIGHT)
    store(nearby.recent, 0, choose(included | excluded, faded, recent))


def nearby_columns(
    blockmap: BlockMap,
    drawings: Drawings,
    row_indptr: NDArray[np.int64],
    row_blocks: Indices,
    row_included: NDArray[np.bool_],
) -> NDArray[np.float32]:
    """`NEARBY_TERMS` for each row of a frame. A drawing is never its own guide."""
    columns = np.empty((len(row_blocks), len(NEARBY_TERMS)), dtype=np.float32)
    nearby, search = bind_nearby(blockmap, drawings), ring_search(blockmap)
    guides = Guides(blockmap, drawings)
    for own, home in enumerate(drawings.homes.tolist()):
        rows = slice(row_indptr[own], row_indptr[own + 1])
        start_at(search, home)
        focus(nearby, search, guides.near(home, own))
        _retrace(nearby, search, row_blocks[rows], row_included[rows], columns[rows])
    return columns


@njit(cache=True, nogil=True)
def _retrace(
    nearby: Nearby,
    search: RingSearch,
    blocks: Indices,
    included: NDArray[np.bool_],
    columns: NDArray[np.float32],
) -> None:
    """Follow a real drawing in the first lane, with the steps that a simulation takes."""
    home = search.blocks[0]
    begin(nearby, home)
    for row, block in enumerate(blocks):
        while search.position[block] < 0:
            grow_ring(search)
        fill_columns(nearby, search, search.position[block])
        for term in range(columns.shape[1]):
            columns[row, term] = nearby.columns[term, 0]
        observe(nearby, home, block, int(included[row]), int(not included[row]))
