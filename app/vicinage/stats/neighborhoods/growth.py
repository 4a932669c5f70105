"""The compiled loop that grows simulated neighborhoods from one home, 32 at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vicinage.compilation import njit
from vicinage.geo.graph import BlockGraph, Indices
from vicinage.geo.rings import RingSearch, grow_ring
from vicinage.stats.neighborhoods.lanes import (
    LANES,
    Lanes,
    choose,
    exceeds,
    inner_step,
    load,
    store,
)
from vicinage.stats.neighborhoods.nearby import Nearby, begin, fill_columns, observe
from vicinage.stats.neighborhoods.places import Places, drawn_value, place_values
from vicinage.stats.neighborhoods.simulations import Words

_NOISE_BITS = 16
_SIZES = 0
"""Where `spare` keeps the number of blocks that each lane has included."""


def _noise() -> NDArray[np.float32]:
    """Evenly spaced quantiles of log(Exp(1)), shuffled, with the first repeated at the end.

    A block goes in when such a number exceeds its linear predictor, which has probability
    exp(−exp(predictor)). So one random offset serves 32 lanes, and nothing is exponentiated.
    """
    size = 2**_NOISE_BITS
    quantiles = np.log(-np.log((np.random.default_rng(0).permutation(size) + 0.5) / size))
    return np.concatenate([quantiles, quantiles[:LANES]], dtype=np.float32)


NOISE = _noise()


class Channels(NamedTuple):
    """Parts of terms that differ only by respondent share a channel, and a weight in each lane."""

    of_part: Indices
    place: Indices
    drawn: Indices
    """Ascending, so the last is 0 if no channel looks at the drawing so far."""
    coefficients: NDArray[np.float64]
    """For each posterior draw, those of the parts, then those of any nearby terms."""


class Plan(NamedTuple):
    """Whom to simulate. All but `traits` have one entry for each simulation."""

    traits: NDArray[np.float64]
    """From `Terms.respondent_values`."""
    respondents: NDArray[np.int64]
    draws: NDArray[np.int64]
    effects: NDArray[np.float64]


class Scratch(NamedTuple):
    """The first three are filled as rings are added, and serve every word of a home."""

    values: NDArray[np.float32]
    """By position, like `willing` and `included`."""
    links: Words
    """Each block's position beside that of an earlier neighbor, in ring order."""
    ends: Words
    """For each ring, one past its last position and one past its last link."""
    willing: Words
    """The lanes that take a block if they consider it."""
    included: Words


def new_scratch(graph: BlockGraph, places: int) -> Scratch:
    return Scratch(
        np.zeros((len(graph), places), dtype=np.float32),
        np.zeros((len(graph.indices) // 2 + 1, 2), dtype=np.uint32),
        np.zeros((len(graph) + 1, 2), dtype=np.uint32),
        np.zeros(len(graph), dtype=np.uint32),
        np.zeros(len(graph), dtype=np.uint32),
    )


@njit(cache=True, nogil=True)
def grow_all(
    search: RingSearch,
    places: Places,
    channels: Channels,
    nearby: Nearby | None,
    scratch: Scratch,
    plan: Plan,
    noise: NDArray[np.float32],
    seed: int,
) -> tuple[NDArray[np.int64], Words]:
    """The `indptr` and `bits` of `Simulations`, for the home that the search starts at."""
    words = -(-len(plan.draws) // LANES)
    indptr = np.zeros(words + 1, dtype=np.int64)
    bits = np.empty(words * 1024, dtype=np.uint32)
    parts = len(channels.of_part)
    rows = 1 + len(channels.place) + channels.coefficients.shape[1] - parts
    weights = np.empty((rows, LANES), dtype=np.float32)
    spare = np.empty((3, LANES), dtype=np.float32)
    scratch.ends[0, 0], scratch.ends[0, 1] = 1, 0
    for word in range(words):
        lanes = min(LANES, len(plan.draws) - word * LANES)
        _weigh(channels, plan, word * LANES, lanes, weights)
        scratch.included[0] = (1 << lanes) - 1
        key = _mixed(np.uint64(seed), word)
        extent = _grow(search, places, channels, nearby, scratch, weights, spare, noise, key)
        indptr[word + 1] = indptr[word] + extent
        if indptr[word + 1] > len(bits):
            bits = np.concatenate((bits, np.empty(indptr[word + 1], dtype=np.uint32)))
        for place in range(extent):
            bits[indptr[word] + place] = scratch.included[place]
    return indptr, bits[: indptr[-1]]


@njit(cache=True, nogil=True)
def _weigh(
    channels: Channels, plan: Plan, first: int, lanes: int, weights: NDArray[np.float32]
) -> None:
    """A row of lanes for the respondent effect, then for each channel and each nearby term."""
    weights[:] = 0
    parts = len(channels.of_part)
    for lane in range(lanes):
        draw, respondent = plan.draws[first + lane], plan.respondents[first + lane]
        weights[0, lane] = plan.effects[first + lane]
        for part in range(parts):
            weight = channels.coefficients[draw, part] * plan.traits[respondent, part]
            weights[1 + channels.of_part[part], lane] += weight
        for term, coefficient in enumerate(channels.coefficients[draw, parts:]):
            weights[1 + len(channels.place) + term, lane] = coefficient


@inner_step
def _grow(
    search: RingSearch,
    places: Places,
    channels: Channels,
    nearby: Nearby | None,
    scratch: Scratch,
    weights: NDArray[np.float32],
    spare: NDArray[np.float32],
    noise: NDArray[np.float32],
    key: np.uint64,
) -> int:
    """Fill `scratch.included` for one word, and return the number of positions that it spans."""
    store(spare, _SIZES, 1.0)
    if nearby is not None:
        begin(nearby, search.blocks[0])
    extent, ring = 1, 0
    while ring == 0 or extent > scratch.ends[ring - 1, 0]:
        ring += 1
        if scratch.ends[ring - 1, 0] == search.outer[1]:
            _add_ring(search, places, scratch, ring)
        if nearby is None and channels.drawn[-1] == 0:
            _settle_ring(search, channels, scratch, weights, noise, key, ring)
        else:
            _walk_ring(search, channels, nearby, scratch, weights, spare, noise, key, ring)
        for place in range(scratch.ends[ring, 0] - 1, scratch.ends[ring - 1, 0] - 1, -1):
            if scratch.included[place]:
                extent = place + 1
                break
    return extent


@inner_step
def _add_ring(search: RingSearch, places: Places, scratch: Scratch, ring: int) -> None:
    start, end = grow_ring(search)
    blocks, links, count = search.blocks, scratch.links, np.uint64(scratch.ends[ring - 1, 1])
    rings, distances = search.rings[start:end], search.distances[start:end]
    place_values(places, blocks[0], blocks[start:end], rings, distances, scratch.values[start:end])
    # Unsigned, -1 is later than every position; and no branch depends on the data.
    for place in range(np.uint32(start), np.uint32(end)):
        block = np.uint32(blocks[place])
        for edge in range(np.uint32(search.indptr[block]), np.uint32(search.indptr[block + 1])):
            neighbor = np.uint32(search.position[np.uint32(search.indices[edge])])
            links[count, 0], links[count, 1] = place, neighbor
            count += np.uint64(neighbor < place)
    scratch.ends[ring, 0], scratch.ends[ring, 1] = end, count


@inner_step
def _settle_ring(
    search: RingSearch,
    channels: Channels,
    scratch: Scratch,
    weights: NDArray[np.float32],
    noise: NDArray[np.float32],
    key: np.uint64,
    ring: int,
) -> None:
    """Where no term looks at the drawing so far, a block can be decided before it is reached."""
    values, links, ends, willing, included = scratch
    start, end = int(ends[ring - 1, 0]), int(ends[ring, 0])
    # Four blocks at a time share each load of weights, and keep the processor's adders busy.
    for a in range(start, end, 4):
        b, c, d = min(a + 1, end - 1), min(a + 2, end - 1), min(a + 3, end - 1)
        at_a = at_b = at_c = at_d = load(weights, 0)
        for channel in range(len(channels.place)):
            weight, column = (
                load(weights, (1 + channel) * LANES),
                np.uint32(channels.place[channel]),
            )
            at_a += weight * values[a, column]
            at_b += weight * values[b, column]
            at_c += weight * values[c, column]
            at_d += weight * values[d, column]
        willing[a] = _takers(noise, key, search.blocks[a], at_a)
        willing[b] = _takers(noise, key, search.blocks[b], at_b)
        willing[c] = _takers(noise, key, search.blocks[c], at_c)
        willing[d] = _takers(noise, key, search.blocks[d], at_d)
    for place in range(start, end):
        included[place] = 0
    for link in range(ends[ring - 1, 1], ends[ring, 1]):
        place = links[link, 0]
        included[place] |= included[links[link, 1]] & willing[place]


@inner_step
def _walk_ring(
    search: RingSearch,
    channels: Channels,
    nearby: Nearby | None,
    scratch: Scratch,
    weights: NDArray[np.float32],
    spare: NDArray[np.float32],
    noise: NDArray[np.float32],
    key: np.uint64,
    ring: int,
) -> None:
    """Decide one block after another, each in the light of those before."""
    values, links, ends, _, included = scratch
    count, link = len(channels.place), int(ends[ring - 1, 1])
    for place in range(ends[ring - 1, 0], ends[ring, 0]):
        first, considered, neighbors = link, 0, choose(0, 0.0, 0.0)
        while link < ends[ring, 1] and links[link, 0] == place:
            considered |= included[links[link, 1]]
            neighbors += choose(included[links[link, 1]], 1.0, 0.0)
            link += 1
        included[place] = 0
        if not considered:
            continue
        predictor = load(weights, 0)
        for channel in range(count):
            term = load(weights, (1 + channel) * LANES) * values[place, channels.place[channel]]
            if channels.drawn[channel]:
                term *= _so_far(channels.drawn[channel], neighbors, link - first, spare)
            predictor += term
        if nearby is not None:
            fill_columns(nearby, search, place)
            for term in range(len(nearby.columns)):
                column = load(nearby.columns, term * LANES)
                predictor += load(weights, (1 + count + term) * LANES) * column
        block = search.blocks[place]
        included[place] = taken = considered & _takers(noise, key, block, predictor)
        store(spare, _SIZES, load(spare, _SIZES) + choose(taken, 1.0, 0.0))
        if nearby is not None:
            observe(nearby, search.blocks[0], block, taken, considered & ~taken)


@inner_step
def _so_far(code: int, neighbors: Lanes, earlier: int, spare: NDArray[np.float32]) -> Lanes:
    """Each lane's value of a factor of the partly drawn neighborhood."""
    store(spare, LANES, neighbors)
    for lane in range(LANES):
        spare[2, lane] = drawn_value(code, int(spare[1, lane]), earlier, int(spare[0, lane]))
    values: Lanes = load(spare, 2 * LANES)
    return values


@inner_step
def _takers(noise: NDArray[np.float32], key: np.uint64, block: int, predictor: Lanes) -> int:
    """A block's noise depends on the seed alone, so two scenarios differ by little else."""
    offset = _mixed(key, block) >> np.uint64(64 - _NOISE_BITS)
    lanes: int = exceeds(load(noise, offset), predictor)
    return lanes


@inner_step
def _mixed(key: np.uint64, step: int) -> np.uint64:
    """The SplitMix64 generator's output, so many steps after a key."""
    state = key + np.uint64(step + 1) * np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))
