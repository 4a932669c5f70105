"""Pareto-smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry 2024)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import exprel, softmax


@dataclass(frozen=True, eq=False)
class Weights:
    shares: NDArray[np.float64]
    """They add up to 1."""
    pareto_k: float
    """The shape of their tail. Over 0.7, estimates made with them are unreliable."""

    @property
    def effective_draws(self) -> float:
        return float(1 / np.sum(self.shares**2))

    def resample(self, count: int, rng: np.random.Generator) -> NDArray[np.int64]:
        """Positions of equally weighted draws. Systematic, so that few are repeated."""
        points = (rng.random() + np.arange(count)) / count
        return rng.permutation(np.searchsorted(np.cumsum(self.shares)[:-1], points))


def smooth_weights(log_ratios: NDArray[np.float64]) -> Weights:
    """Replace the largest ratios by quantiles of a generalized Pareto fitted to them."""
    ratios = np.exp(np.maximum(log_ratios - log_ratios.max(), -300))
    length = int(np.ceil(min(len(ratios) / 5, 3 * np.sqrt(len(ratios)))))
    order = np.argsort(ratios)
    tail, cutoff = order[-length:], ratios[order[-length - 1]]
    shape, scale = _fit_pareto(np.maximum(ratios[tail] - cutoff, 1e-140))
    hazards = -np.log1p(-(np.arange(length) + 0.5) / length)
    ratios[tail] = np.minimum(cutoff + scale * hazards * exprel(shape * hazards), 1)
    return Weights(ratios / ratios.sum(), shape)


def _fit_pareto(excesses: NDArray[np.float64]) -> tuple[float, float]:
    """Zhang and Stephens's (2009) estimate from ascending values, shrunk a little towards 0.5."""
    count = len(excesses)
    points = 30 + int(np.sqrt(count))
    spacing = 1 - np.sqrt(points / (np.arange(points) + 0.5))
    rates = 1 / excesses[-1] + spacing / (3 * excesses[int(count / 4 + 0.5) - 1])
    rates = rates[rates != 0]
    shapes = np.log1p(-np.outer(rates, excesses)).mean(axis=1)
    rate = rates @ softmax(count * (np.log(-rates / shapes) - shapes - 1))
    shape = float(np.log1p(-rate * excesses).mean())
    return (count * shape + 5) / (count + 10), float(-shape / rate)
