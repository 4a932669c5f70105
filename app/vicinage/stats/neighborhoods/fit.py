"""Fits the neighborhood model of McCartan, Brown and Imai (2024)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from threadpoolctl import threadpool_limits

from vicinage.diagnostics import Diagnostic
from vicinage.errors import InvalidInput
from vicinage.progress import Progress, silent, within
from vicinage.stats.neighborhoods.dataset import Dataset, build_dataset
from vicinage.stats.neighborhoods.exact import draw_exact
from vicinage.stats.neighborhoods.expansion import expand
from vicinage.stats.neighborhoods.laplace import Laplace, approximate
from vicinage.stats.neighborhoods.leverage import loose_directions
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.posterior import Draws, build_posterior
from vicinage.stats.neighborhoods.priors import Priors
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.stats.neighborhoods.values import Numbers

Engine = Literal["auto", "fast", "nuts"]


@dataclass(frozen=True, eq=False)
class Fit:
    model: Model
    dataset: Dataset
    group_sds: Mapping[str, Numbers]
    """Draws of each pooled term's SD."""
    engine: Literal["fast", "nuts"]
    chains: int
    """The draws are those of one chain after another."""
    diagnostics: Sequence[Diagnostic]
    clustered_sds: Numbers
    """For each coefficient, the sandwich estimate that treats only respondents as independent."""
    effect_means: Numbers
    effect_sds: Numbers
    """Of each respondent's own effect."""
    linear_predictor: Numbers
    """For each row, at the posterior mean and with the respondent's effect."""

    @property
    def samples(self) -> list[Sample]:
        return self.dataset.samples


def fit_model(
    model: str,
    samples: Sequence[Sample],
    *,
    seed: int,
    priors: Priors | None = None,
    engine: Engine = "auto",
    draws: int = 1000,
    progress: Progress = silent,
) -> Fit:
    """Fit a preset or a formula. `auto` is the fast engine, then NUTS if its diagnostics fail."""
    # The matrices are small, so threads go to respondents and not inside the linear algebra.
    with threadpool_limits(1):
        progress(0, "Building the frame")
        dataset = build_dataset(model, samples)
        if dataset.included.all():
            raise InvalidInput("Every drawing holds every block that it could: nothing to model.")
        posterior = build_posterior(dataset, priors or Priors())
        laplace = approximate(posterior, within(progress, 0.1, 0.3))
        used, drawn = _draw(laplace, engine, draws, seed, within(progress, 0.3, 1))

        weights = drawn.weights.reshape(-1, drawn.weights.shape[2])
        scales = drawn.scales.reshape(len(weights), -1) / posterior.scale_units
        mean, respondent_sd = weights.mean(axis=0), scales[:, 0].copy()
        at = expand(posterior.rows, mean, float(respondent_sd.mean()), near=laplace.expansion)
        own_variances = 1 / (at.curvatures + respondent_sd.mean() ** -2)
        covariance = np.cov(weights.T)
        shared = np.sum(at.row_means @ covariance * at.row_means, axis=1)
        influences = at.scores @ covariance @ posterior.to_coefficients.T
        return Fit(
            Model(dataset.terms, weights @ posterior.to_coefficients.T, respondent_sd),
            dataset,
            dict(zip(posterior.scale_names[1:], scales.T[1:], strict=True)),
            used,
            len(drawn.weights),
            drawn.diagnostics + _unbounded_terms(laplace, dataset),
            influences.std(axis=0) * np.sqrt(len(influences)),
            at.effects,
            np.sqrt(own_variances + (own_variances * at.curvatures) ** 2 * shared),
            posterior.rows.matrix @ mean.astype(np.float32)
            + np.repeat(at.effects, np.diff(posterior.rows.indptr)),
        )


def _unbounded_terms(laplace: Laplace, dataset: Dataset) -> list[Diagnostic]:
    """Names the terms whose size the prior decides, as when all their rows have one outcome."""
    _, steps, loose = loose_directions(laplace, least_sd=2)
    variances = (laplace.posterior.to_coefficients @ steps) ** 2
    shares = variances[:, len(steps) - loose :].sum(axis=1) / variances.sum(axis=1)
    names = [name for name, share in zip(dataset.terms.names, shares, strict=True) if share > 0.5]
    message = (
        f"The drawings bound {', '.join(names)} on one side only, so the prior decides the size."
        " Read the sign there, and not the mean."
    )
    return [Diagnostic(name="separation", passed=True, message=message)] if names else []


def _draw(
    laplace: Laplace, engine: Engine, count: int, seed: int, progress: Progress
) -> tuple[Literal["fast", "nuts"], Draws]:
    rng = np.random.default_rng(seed)
    notes = []
    if engine != "nuts":
        fast = draw_exact(laplace, count, rng, progress)
        if fast.passed or engine == "fast":
            return "fast", fast
        failed = next(check for check in fast.diagnostics if not check.passed)
        message = (
            f"The fast engine failed its check of {failed.name} ({failed.value:.2f}),"
            " so NUTS made these draws."
        )
        notes.append(Diagnostic(name="engine", passed=True, message=message))
    # PyMC takes seconds to load, and most fits never need it.
    from vicinage.stats.neighborhoods.nuts import draw_nuts

    drawn = draw_nuts(laplace, count, rng, progress)
    return "nuts", Draws(drawn.weights, drawn.scales, notes + drawn.diagnostics)
