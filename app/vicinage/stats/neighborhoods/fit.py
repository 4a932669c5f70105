"""Fits the neighborhood model of McCartan, Brown and Imai (2024)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from threadpoolctl import threadpool_limits

from vicinage.diagnostics import Diagnostic
from vicinage.errors import InvalidInput
from vicinage.progress import Progress, silent, within
from vicinage.stats.neighborhoods.caveats import caveats, separating_terms
from vicinage.stats.neighborhoods.dataset import Dataset, build_dataset
from vicinage.stats.neighborhoods.exact import draw_exact
from vicinage.stats.neighborhoods.expansion import expand
from vicinage.stats.neighborhoods.laplace import Laplace, approximate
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
    """For each row, at the posterior median and with the respondent's effect."""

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
        return _assemble(dataset, laplace, used, drawn)


def _assemble(
    dataset: Dataset, laplace: Laplace, engine: Literal["fast", "nuts"], drawn: Draws
) -> Fit:
    posterior, rows = laplace.posterior, laplace.posterior.rows
    weights = drawn.weights.reshape(-1, drawn.weights.shape[2])
    scales = drawn.scales.reshape(len(weights), -1) / posterior.scale_units
    model = Model(dataset.terms, weights @ posterior.to_coefficients.T, scales[:, 0].copy())

    center, respondent_sd = np.median(weights, axis=0), float(np.median(model.respondent_sd))
    at = expand(rows, center, respondent_sd, near=laplace.expansion)
    # The approximation's covariance, which has none of the draws' chance error.
    covariance = np.linalg.inv(laplace.given(laplace.log_scales)[1])
    own = 1 / (at.curvatures + respondent_sd**-2)
    shared = (own * at.curvatures) ** 2 * np.sum(at.row_means @ covariance * at.row_means, axis=1)
    influences = at.scores @ covariance @ posterior.to_coefficients.T
    separating = separating_terms(laplace)
    # What holds a pooled or a separating term is its prior, which the sandwich leaves out.
    held = (posterior.pool_of > 0) | separating
    clustered_sds = np.where(held, np.nan, influences.std(axis=0) * len(own) ** 0.5)
    return Fit(
        model=model,
        dataset=dataset,
        group_sds=dict(zip(posterior.scale_names[1:], scales.T[1:], strict=True)),
        engine=engine,
        chains=len(drawn.weights),
        diagnostics=[*drawn.diagnostics, *caveats(model, separating, clustered_sds)],
        clustered_sds=clustered_sds,
        effect_means=at.effects,
        effect_sds=np.sqrt(own + shared),
        linear_predictor=(rows.matrix @ center.astype(np.float32)).astype(np.float64)
        + np.repeat(at.effects, np.diff(rows.indptr)),
    )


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
