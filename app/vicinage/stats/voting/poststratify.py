"""Averages the model's predictions over the population, for any grouping of its cells."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from vicinage.progress import Progress, silent
from vicinage.stats.voting.design import Design

_VALUES_AT_ONCE = 2_000_000


def averaging(
    people: NDArray[np.float64], class_of_cell: NDArray[np.intp], classes: int
) -> sparse.csr_array:
    """Weights from cells to the classes within each area; `people` is areas × cells.

    Rows run area by area and columns cell by cell, as the design's rows do. A class with nobody
    in an area is given the make-up that it has in all areas together.
    """
    areas, cells = people.shape
    weights = (people + 1e-12 * people.mean(axis=0) + 1e-24).T.ravel()
    rows = (class_of_cell[:, None] + np.arange(areas) * classes).ravel()
    weights /= np.bincount(rows, weights)[rows]
    return sparse.csr_array(
        (weights, (rows, np.arange(len(rows)))), (areas * classes, areas * cells)
    )


def poststratify(
    design: Design,
    draws: Mapping[str, NDArray[np.floating]],
    averagings: Sequence[sparse.csr_array],
    progress: Progress = silent,
) -> list[NDArray[np.float32]]:
    """Draws × classes, for each averaging. Single precision is far finer than the posterior."""
    count = len(draws["coefficients"])
    fixed = design.fixed.astype(np.float32)
    varying = design.varying_matrix().tocsr().astype(np.float32)
    weights = [matrix.astype(np.float32) for matrix in averagings]
    shares = [np.empty((count, matrix.shape[0]), np.float32) for matrix in weights]
    step = max(1, _VALUES_AT_ONCE // len(fixed))
    for start in range(0, count, step):
        progress(start / count, "Poststratifying")
        chunk = slice(start, start + step)
        eta = fixed @ draws["coefficients"][chunk].T.astype(np.float32)
        if design.varying:
            eta += varying @ np.ascontiguousarray(draws["effects"][chunk].T, np.float32)
        chances = 0.5 + 0.5 * np.tanh(0.5 * eta)
        for matrix, share in zip(weights, shares, strict=True):
            share[chunk] = (matrix @ chances).T
    return shares
