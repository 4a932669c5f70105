"""The factors that depend on where a block is, in a form that compiled loops can read."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vicinage.compilation import njit
from vicinage.errors import InvalidInput
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.graph import Indices
from vicinage.stats.neighborhoods.terms import Factor, Terms
from vicinage.stats.neighborhoods.values import Numbers, equality_keys, numbers
from vicinage.stats.neighborhoods.vocabulary import PAIR_FUNCTIONS, PAIR_VARIABLES, TRANSFORMS

_SOURCES = (*PAIR_VARIABLES, *PAIR_FUNCTIONS)
_DISTANCE, _RING, _SAME, _DIFFERENCE = range(4)
_TRANSFORM_COUNT = len(TRANSFORMS)


class Places(NamedTuple):
    """`Terms.places` on one geography, in single precision to stay in the processor's cache."""

    block: NDArray[np.float32]
    """For each block and place, the product of the block factors."""
    keys: NDArray[np.float32]
    """For each block and pair factor, the value that is compared with the home's."""
    pairs: Indices
    """For each pair factor: its place, source and transform."""
    scales: Numbers


def bind_places(terms: Terms, blockmap: BlockMap) -> Places:
    pairs = [
        (place, factor)
        for place, factors in enumerate(terms.places)
        for factor in factors
        if factor.scope == "pair"
    ]
    factors = dict.fromkeys(factor for place in terms.places for factor in place)
    known = {factor: _block_values(factor, blockmap) for factor in factors}
    block = np.ones((len(terms.places), len(blockmap)))
    for place, product in enumerate(terms.places):
        for factor in product:
            if factor.scope == "block":
                block[place] *= known[factor]
    codes = [
        (place, _SOURCES.index(f.expression.arguments[0].text), TRANSFORMS.index(f.expression.text))
        for place, f in pairs
    ]
    return Places(
        np.ascontiguousarray(block.T, dtype=np.float32),
        np.column_stack([known[factor] for _, factor in pairs]).astype(np.float32),
        np.array(codes, dtype=np.int32),
        np.array([float(factor.expression.arguments[1].text) for _, factor in pairs]),
    )


def _block_values(factor: Factor, blockmap: BlockMap) -> Numbers:
    """A pair factor's expression is `transform(source, scale)`; it gives the source's column."""
    if factor.scope == "block":
        values = factor.values(blockmap.attributes)
    elif (source := factor.expression.arguments[0]).text in PAIR_VARIABLES:
        return np.zeros(len(blockmap))
    elif source.text == "same":
        return equality_keys(source.arguments[0], blockmap.attributes)
    else:
        values = numbers(source.arguments[0], blockmap.attributes)
    undefined = ~np.isfinite(values)
    if len(gaps := np.flatnonzero(undefined & (np.diff(blockmap.graph.indptr) > 0))):
        raise InvalidInput(
            f"{factor.variable} is missing or undefined in {len(gaps):,} blocks, such as"
            f" {blockmap.geoids[gaps[0]]}. Fill the gaps, or use log1p where a value can be 0.",
            term=factor.variable,
        )
    return np.where(undefined, 0.0, values)


@njit(cache=True, nogil=True, inline="always")
def _transformed(transform: int, value: float) -> float:
    if transform == 0:
        return value
    if transform == 1:
        return float(np.log(value))
    if transform == 2:
        return float(np.log1p(value))
    return float(np.sqrt(value)) if transform == 3 else value * value


@njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
def place_values(
    places: Places,
    home: int,
    blocks: Indices,
    rings: Indices,
    distances: Numbers,
    out: NDArray[np.float32],
) -> None:
    """Write a row of `Terms.places` for each of some blocks around one home."""
    table, keys = places.block, places.keys
    for row in range(len(blocks)):
        for place in range(table.shape[1]):
            out[row, place] = table[np.uint32(blocks[row]), place]
    # One factor at a time, so that its branches go the same way for every block.
    for pair in range(len(places.pairs)):
        column, source = np.uint32(places.pairs[pair, 0]), places.pairs[pair, 1]
        transform, scale, own = places.pairs[pair, 2], places.scales[pair], keys[home, pair]
        if source == _SAME:
            equal, unequal = _transformed(transform, scale), _transformed(transform, 0.0)
            for row in range(len(blocks)):
                out[row, column] *= equal if keys[np.uint32(blocks[row]), pair] == own else unequal
            continue
        for row in range(len(blocks)):
            if source == _DISTANCE:
                value = distances[row]
            elif source == _RING:
                value = rings[row]
            elif source == _DIFFERENCE:
                value = abs(keys[blocks[row], pair] - own)
            else:
                value = own
            out[row, column] *= _transformed(transform, value * scale)


@njit(cache=True, nogil=True, inline="always")
def drawn_value(code: int, included_neighbors: int, earlier_neighbors: int, size: int) -> float:
    """A part's factor of the drawing so far. Its `size` counts the home."""
    variable, transform = code // _TRANSFORM_COUNT, code % _TRANSFORM_COUNT
    if variable == 0:
        return 1.0
    if variable == 1:
        return _transformed(transform, float(included_neighbors))
    if variable == 2:
        return _transformed(transform, included_neighbors / earlier_neighbors)
    return _transformed(transform, float(size))
