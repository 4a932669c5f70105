"""A design and its responses, laid out for the compiled gradient."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vicinage.stats.voting.design import Design
from vicinage.stats.voting.gradient import Problem, Vector, linear_parts, log_density


@dataclass(frozen=True)
class Density:
    problem: Problem
    size: int
    whitening: Vector
    """Turns whitened fixed coefficients into the design's."""
    scale_places: NDArray[np.intp]

    def __call__(self, position: Vector) -> tuple[float, Vector]:
        total, gradient = log_density(position, self.problem)
        return total, gradient

    def parameters(self, position: Vector) -> dict[str, NDArray[np.floating]]:
        """What prediction and the report need from a position, under the PyMC model's names."""
        whitened, effects, _ = linear_parts(position, self.problem)
        found: dict[str, NDArray[np.floating]] = {"coefficients": self.whitening @ whitened}
        if len(effects):
            found["sd"] = np.abs(position[self.scale_places])
            found["effects"] = effects.astype(np.float32)
        return found


def build_density(design: Design, trials: Vector, successes: Vector) -> Density:
    # The sampler adapts only a diagonal metric, so it is given uncorrelated coefficients.
    information = trials / 4
    prior = np.diag(design.prior_sd**-2)
    precision = design.fixed.T @ (design.fixed * information[:, None]) + prior
    whitening = np.linalg.inv(np.linalg.cholesky(precision)).T
    distinct, fixed_of_row = np.unique(design.fixed, axis=0, return_inverse=True)

    most_units = max((part.units for part in design.varying), default=0)
    factors, level_of_unit = [], []
    scale_places: list[int] = []
    size, effects = len(design.terms), 0
    for part in design.varying:
        terms = len(part.terms)
        for factor in part.factors:
            factors.append((terms, factor.levels, part.correlated, size, effects, part.units))
            level_of_unit.append(np.pad(factor.level_of_unit, (0, most_units - part.units)))
            scale_places += range(size, size + terms)
            size += terms + part.correlated * terms * (terms + 1) // 2 + factor.levels * terms
        effects += part.units * terms

    entries = design.varying_matrix()
    problem = Problem(
        trials=np.array(trials, float),
        successes=np.array(successes, float),
        information=information,
        fixed=np.ascontiguousarray((distinct @ whitening).T),
        fixed_of_row=fixed_of_row.astype(np.uint32),
        prior_precision=whitening.T @ prior @ whitening,
        entry_row=entries.row.astype(np.uint32),
        entry_effect=entries.col.astype(np.uint32),
        entry_value=entries.data.astype(float),
        factors=np.array(factors, np.int64).reshape(len(factors), 6),
        level_of_unit=np.array(level_of_unit, np.uint32).reshape(len(factors), most_units),
        effects=effects,
    )
    return Density(problem, size, whitening, np.array(scale_places, np.intp))
