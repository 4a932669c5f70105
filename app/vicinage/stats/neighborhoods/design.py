"""The value of every term in every row of a frame."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vicinage.compilation import njit
from vicinage.errors import TooLarge
from vicinage.geo.graph import Indices
from vicinage.stats.neighborhoods.frame import Frame
from vicinage.stats.neighborhoods.places import Places, bind_places, drawn_value, place_values
from vicinage.stats.neighborhoods.terms import Terms
from vicinage.stats.neighborhoods.values import Numbers

Matrix = NDArray[np.float32]

MAX_CELLS = 600_000_000


def design_matrix(terms: Terms, frames: Sequence[Frame]) -> Matrix:
    """The frames' rows, one after another, with a column for each of `terms.names`."""
    rows, columns = sum(map(len, frames)), len(terms.names)
    if rows * columns > MAX_CELLS:
        raise TooLarge(
            f"{rows:,} rows of {columns} terms are more than the {MAX_CELLS:,} values that a model"
            " may have. Use fewer terms, or choose fewer drawings with `where`."
        )
    matrix = np.zeros((rows, columns), dtype=np.float32)
    ends = np.cumsum([len(frame) for frame in frames])
    for frame, out in zip(frames, np.split(matrix, ends[:-1]), strict=True):
        sample = frame.sample
        _fill_terms(
            bind_places(terms, sample.blockmap),
            np.column_stack([terms.term_of_part, terms.place_of_part, terms.drawn_of_part]),
            terms.respondent_values(sample.traits),
            np.array(sample.drawings.homes),
            frame.indptr,
            frame.blocks,
            frame.rings,
            frame.distances,
            frame.so_far,
            out,
        )
        if terms.nearby:
            out[:, len(terms.products) :] = _nearby(terms, frame)
    return matrix


def _nearby(terms: Terms, frame: Frame) -> Matrix:
    from vicinage.stats.neighborhoods.nearby import NEARBY_TERMS, nearby_columns

    sample = frame.sample
    columns: Matrix = nearby_columns(
        sample.blockmap, sample.drawings, frame.indptr, frame.blocks, frame.included
    )
    return columns[:, [NEARBY_TERMS.index(name) for name in terms.nearby]]


@njit(cache=True, nogil=True)
def _fill_terms(
    places: Places,
    parts: Indices,
    respondent_values: Numbers,
    homes: Indices,
    indptr: NDArray[np.int64],
    blocks: Indices,
    rings: Indices,
    distances: Numbers,
    so_far: Indices,
    out: Matrix,
) -> None:
    for drawing in range(len(homes)):
        start, end = indptr[drawing], indptr[drawing + 1]
        values = np.empty((end - start, places.block.shape[1]), dtype=np.float32)
        home = homes[drawing]
        place_values(
            places, home, blocks[start:end], rings[start:end], distances[start:end], values
        )
        for row in range(start, end):
            for part in range(len(parts)):
                drawn = drawn_value(parts[part, 2], so_far[row, 0], so_far[row, 1], so_far[row, 2])
                value = (
                    respondent_values[drawing, part] * values[row - start, parts[part, 1]] * drawn
                )
                out[row, parts[part, 0]] += value
