"""The posterior that both engines draw from, in coordinates where the priors are independent.

Its `weights` are a linear map of the coefficients: the centered intercept, the QR-transformed
terms, and the pooled ones. Its `scales` are the respondent SD, then the SD of each pool.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vicinage.diagnostics import Diagnostic
from vicinage.errors import InvalidInput
from vicinage.stats.neighborhoods.dataset import CHUNK_ROWS, Dataset
from vicinage.stats.neighborhoods.likelihood import Rows
from vicinage.stats.neighborhoods.priors import Prior, Priors, Spread
from vicinage.stats.neighborhoods.values import Numbers

_NORMAL_DF = 1e8


@dataclass(frozen=True, eq=False)
class StudentT:
    """Independent priors, one for each entry of the last axis."""

    df: Numbers
    mean: Numbers
    scale: Numbers

    @classmethod
    def of(cls, priors: list[Spread]) -> "StudentT":
        return cls(
            np.array([prior.df or _NORMAL_DF for prior in priors], dtype=np.float64),
            np.array([prior.mean if isinstance(prior, Prior) else 0.0 for prior in priors]),
            np.array([prior.scale for prior in priors], dtype=np.float64),
        )

    def log_density(self, values: Numbers) -> Numbers:
        """Up to a constant."""
        squares = ((values - self.mean) / self.scale) ** 2
        total: Numbers = -np.sum((self.df + 1) / 2 * np.log1p(squares / self.df), axis=-1)
        return total

    def precision(self, values: Numbers) -> Numbers:
        """That of the normal with the same mean and the same slope at these values."""
        return (self.df + 1) / (self.df * self.scale**2 + (values - self.mean) ** 2)


@dataclass(frozen=True, eq=False)
class Posterior:
    rows: Rows
    to_coefficients: Numbers
    """`coefficients = weights @ to_coefficients.T`."""
    pool_of: NDArray[np.int64]
    """For each weight, the position of its SD among the scales, or 0 if it is not pooled."""
    weight_prior: StudentT
    """For those that are not pooled."""
    scale_prior: StudentT
    scale_names: tuple[str, ...]
    scale_units: Numbers
    """Dividing a scale by this gives it in its term's own units."""

    def log_scale_prior(self, log_scales: Numbers) -> Numbers:
        density: Numbers = self.scale_prior.log_density(np.exp(log_scales)) + log_scales.sum(-1)
        return density

    def log_prior(self, weights: Numbers, log_scales: Numbers) -> Numbers:
        """Up to a constant, with one row for each draw."""
        pooled = self.pool_of > 0
        log_sds = log_scales[:, self.pool_of[pooled]]
        pooling = -(0.5 * (weights[:, pooled] / np.exp(log_sds)) ** 2 + log_sds).sum(axis=1)
        own = self.weight_prior.log_density(weights[:, ~pooled])
        density: Numbers = own + pooling + self.log_scale_prior(log_scales)
        return density


def build_posterior(dataset: Dataset, priors: Priors) -> Posterior:
    """Overwrites the dataset's matrix, which is too large to keep twice."""
    terms, names = dataset.terms, dataset.terms.names
    pools = [term.pool for term in terms.products] + [None] * len(terms.nearby)
    scale_names = ("respondent_sd", *dict.fromkeys(filter(None, pools)))
    pool_of = np.array([scale_names.index(pool) if pool else 0 for pool in pools])
    fixed = np.flatnonzero(pool_of == 0)[1:]
    settable = [names[column] for column in fixed]
    if unknown := sorted(set(priors.terms) - set(settable) - set(dataset.terms_left_out)):
        raise InvalidInput(
            f"A prior is set for {unknown[0]!r}, which is not among: {', '.join(settable)}.",
            term=unknown[0],
        )

    to_weights = np.eye(len(names))
    to_weights[0, fixed] = dataset.means[fixed]
    # The Cholesky factor of the covariance is the R of the centered terms, over √(n − 1).
    rotated = [column for column in fixed if names[column] not in priors.terms]
    among = np.ix_(rotated, rotated)
    to_weights[among] = np.linalg.cholesky(dataset.covariance[among]).T
    units = _standardize_pools(to_weights, dataset, pool_of)
    to_coefficients = np.linalg.inv(to_weights).astype(np.float64)

    matrix = dataset.matrix
    for start in range(0, len(matrix), CHUNK_ROWS):
        chunk = matrix[start : start + CHUNK_ROWS]
        chunk[:] = chunk @ to_coefficients
    own = [priors.terms.get(name, priors.coefficients) for name in settable]
    return Posterior(
        Rows(matrix, dataset.included, dataset.indptr),
        to_coefficients,
        pool_of,
        StudentT.of([priors.intercept, *own]),
        StudentT.of([priors.respondent_sd, *[priors.group_sd] * (len(scale_names) - 1)]),
        scale_names,
        units,
    )


def _standardize_pools(
    to_weights: Numbers, dataset: Dataset, pool_of: NDArray[np.int64]
) -> Numbers:
    """Pool slopes per SD, and intercepts at the slopes' means, so that no unit matters."""
    products = dataset.terms.products
    intercepts = {
        term.factors[0]: column
        for column, term in enumerate(products)
        if term.pool and len(term.factors) == 1
    }
    units = np.ones(pool_of.max() + 1)
    for pool in range(1, len(units)):
        columns = np.flatnonzero(pool_of == pool)
        first = products[columns[0]]
        if len(first.factors) == 1:
            continue
        # Each row is in one group, so a pool's columns add up to the term that varies.
        mean = dataset.means[columns].sum()
        units[pool] = np.sqrt(max(dataset.covariance[np.ix_(columns, columns)].sum(), 0))
        if units[pool] <= 1e-5 * abs(mean):
            raise InvalidInput(
                f"The term of {first.pool} is constant in these drawings. Take it out.",
                term=first.pool,
            )
        for column in columns:
            to_weights[column, column] = units[pool]
            if (intercept := intercepts.get(products[column].factors[-1])) is not None:
                to_weights[intercept, column] = mean
    return units


@dataclass(frozen=True, eq=False)
class Draws:
    """What an engine returns. The first two axes are chain and draw."""

    weights: Numbers
    scales: Numbers
    diagnostics: list[Diagnostic]

    @property
    def passed(self) -> bool:
        return all(diagnostic.passed for diagnostic in self.diagnostics)
