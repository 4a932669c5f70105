"""The compiled loop that grows simulated neighborhoods, 32 at a time, from one home."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vicinage.geo.graph import Indices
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
    """Ascending, so the channels that ignore the drawing so far come first."""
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
    touching: Words
    """For each block, the lanes that have included a neighbor of it."""
    included: Words
    """By position, like `values`."""
    values: NDArray[np.float32]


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
    for word in range(words):
        lanes = min(LANES, len(plan.draws) - word * LANES)
        _weigh(channels, plan, word * LANES, lanes, weights)
        key = _mixed(np.uint64(seed), word)
        extent = _grow(search, places, channels, nearby, scratch, weights, spare, noise, lanes, key)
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
    lanes: int,
    key: np.uint64,
) -> int:
    """Fill `scratch.included` for one word, and return the number of positions that it spans."""
    touching, included, values = scratch
    blocks, home = search.blocks, search.blocks[0]
    count = len(channels.place)
    fixed = np.searchsorted(channels.drawn, 1)
    included[0] = (1 << lanes) - 1
    _touch(search, touching, home, included[0])
    sizes = choose(0, 1.0, 1.0)
    if nearby is not None:
        begin(nearby, home)
    last, place = 0, 1
    while True:
        if place == search.outer[1]:
            if search.rings[last] < search.rings[place - 1]:
                break
            start, end = grow_ring(search)
            if start == end:
                break
            for new in range(start, end):
                ring, distance = search.rings[new], search.distances[new]
                place_values(places, home, blocks[new], ring, distance, values[new])
        elif search.rings[place] > search.rings[last] + 1:
            break
        considered = touching[blocks[place]]
        included[place] = 0
        if considered:
            predictor = load(weights, 0)
            for channel in range(fixed):
                value = values[place, channels.place[channel]]
                predictor += load(weights, (1 + channel) * LANES) * value
            for channel in range(fixed, count):
                so_far = _so_far(search, included, place, channels.drawn[channel], sizes, spare)
                value = values[place, channels.place[channel]]
                predictor += load(weights, (1 + channel) * LANES) * so_far * value
            if nearby is not None:
                fill_columns(nearby, search, place)
                for term in range(len(nearby.columns)):
                    column = load(nearby.columns, term * LANES)
                    predictor += load(weights, (1 + count + term) * LANES) * column
            # A block's noise depends on the seed alone, so two scenarios differ by little else.
            offset = _mixed(key, blocks[place]) >> np.uint64(64 - _NOISE_BITS)
            taken = considered & exceeds(load(noise, offset), predictor)
            if nearby is not None:
                observe(nearby, home, blocks[place], taken, considered & ~taken)
            if taken:
                included[place], last = taken, place
                sizes += choose(taken, 1.0, 0.0)
                _touch(search, touching, blocks[place], taken)
        place += 1
    for visited in range(place):
        touching[blocks[visited]] = 0
    return last + 1


@inner_step
def _touch(search: RingSearch, touching: Words, block: int, lanes: int) -> None:
    for edge in range(search.indptr[block], search.indptr[block + 1]):
        touching[search.indices[edge]] |= lanes


@inner_step
def _mixed(key: np.uint64, step: int) -> np.uint64:
    """The SplitMix64 generator's output, so many steps after a key."""
    state = key + np.uint64(step + 1) * np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@inner_step
def _so_far(
    search: RingSearch,
    included: Words,
    place: int,
    code: int,
    sizes: Lanes,
    spare: NDArray[np.float32],
) -> Lanes:
    """Each lane's value of a factor of the partly drawn neighborhood."""
    block = search.blocks[place]
    neighbors, earlier = choose(0, 0.0, 0.0), 0
    for edge in range(search.indptr[block], search.indptr[block + 1]):
        before = search.position[search.indices[edge]]
        if before >= 0 and before < place:
            neighbors += choose(included[before], 1.0, 0.0)
            earlier += 1
    store(spare, 0, neighbors)
    store(spare, LANES, sizes)
    for lane in range(LANES):
        spare[2, lane] = drawn_value(code, int(spare[0, lane]), earlier, int(spare[1, lane]))
    values: Lanes = load(spare, 2 * LANES)
    return values
