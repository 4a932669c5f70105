"""Finds the directions in which a few rows are all that bound the posterior.

There it is far from normal: if those rows share one outcome, it has a wall on one side and only
the prior's tail on the other.
"""

from typing import NamedTuple

import numpy as np

from vicinage.stats.neighborhoods.dataset import CHUNK_ROWS
from vicinage.stats.neighborhoods.laplace import Laplace
from vicinage.stats.neighborhoods.values import Numbers


class Directions(NamedTuple):
    """Uncorrelated under the approximation, one in each column, with the loose ones last."""

    standardized: Numbers
    steps: Numbers
    """The same in weights: each is one SD long."""
    loose: int


def loose_directions(laplace: Laplace, least_sd: float) -> Directions:
    """Those bounded mostly by rows whose linear predictor has at least this posterior SD."""
    rows, at = laplace.posterior.rows, laplace.expansion
    root = np.linalg.inv(np.linalg.cholesky(laplace.given(laplace.log_scales)[1]))
    singles, centers = root.T.astype(np.float32), (at.row_means @ root.T).astype(np.float32)
    owners = np.repeat(np.arange(len(centers), dtype=np.int32), np.diff(rows.indptr))
    information = np.zeros_like(root)
    for start in range(0, len(owners), CHUNK_ROWS):
        chunk, owner = rows.matrix[start : start + CHUNK_ROWS], owners[start : start + CHUNK_ROWS]
        spread = chunk @ singles - centers[owner]
        uncertain = np.flatnonzero(np.einsum("ij,ij->i", spread, spread) > least_sd**2)
        predictor = chunk[uncertain] @ at.weights + at.effects[owner[uncertain]]
        hazards = np.exp(np.clip(predictor, -40, 5))
        weighted = spread[uncertain].T * hazards**2 / np.expm1(hazards)
        information += weighted @ spread[uncertain]
    shares, rotation = np.linalg.eigh(information)
    return Directions(rotation, root.T @ rotation, int(np.count_nonzero(shares > 0.4)))
