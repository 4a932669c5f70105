"""The model stated in PyMC, with every respondent's effect in it, and sampled by NUTS."""

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor.linalg import cholesky, solve_triangular

from vicinage.progress import Progress
from vicinage.stats.convergence import sampler_diagnostics
from vicinage.stats.neighborhoods.laplace import Laplace
from vicinage.stats.neighborhoods.posterior import Draws
from vicinage.stats.sampling import sample

CHAINS = 4
_WARM_UP = 300
_KEEP_ONE_IN = 2


def pymc_model(laplace: Laplace) -> pm.Model:
    posterior, rows = laplace.posterior, laplace.posterior.rows
    own, pooled = np.flatnonzero(posterior.pool_of == 0), np.flatnonzero(posterior.pool_of)
    owners = np.repeat(np.arange(len(rows.indptr) - 1), np.diff(rows.indptr))
    with pm.Model() as model:
        sds = posterior.scale_prior
        scales = pm.HalfStudentT("scales", nu=sds.df, sigma=sds.scale)
        weights, effects = _standardized_parameters(laplace, scales)
        pm.Deterministic("weights", weights)

        prior = posterior.weight_prior
        student = pm.StudentT.dist(nu=prior.df, mu=prior.mean, sigma=prior.scale)
        pm.Potential("weight_prior", pm.logp(student, weights[own]))
        if len(pooled):
            pools = pm.Normal.dist(0, scales[posterior.pool_of[pooled]])
            pm.Potential("pooling", pm.logp(pools, weights[pooled]))
        pm.Potential("effect_prior", pm.logp(pm.Normal.dist(0, scales[0]), effects))

        # The complementary log-log link: a block is included with probability exp(−hazard).
        for outcome, chosen in (("included", rows.included), ("excluded", ~rows.included)):
            matrix = pm.Data(f"{outcome}_terms", rows.matrix[chosen].astype(np.float64))
            respondents = pm.Data(f"{outcome}_respondents", owners[chosen])
            hazards = pt.exp(matrix @ weights + effects[respondents])
            log_probabilities = -hazards if outcome == "included" else pt.log1mexp(-hazards)
            pm.Potential(outcome, log_probabilities.sum())
    return model


def _standardized_parameters(
    laplace: Laplace, scales: pt.TensorVariable
) -> tuple[pt.TensorVariable, pt.TensorVariable]:
    """Weights and effects, sampled in units of the Laplace approximation at these scales.

    This change of variables leaves the posterior as it is, whatever the approximation's quality,
    and gives NUTS something close to a standard normal.
    """
    at, pool_of = laplace.expansion, laplace.posterior.pool_of
    row_means, pulls, curvatures = (
        pm.Data(name, getattr(at, name)) for name in ("row_means", "pulls", "curvatures")
    )
    own_precisions, offsets = laplace.prior_terms(laplace.log_scales)
    priors = pt.switch(pool_of > 0, scales[pool_of] ** -2, own_precisions)
    kept = 1 / (1 + scales[0] ** 2 * curvatures)
    precision = at.within + (row_means.T * (kept * curvatures)) @ row_means + pt.diag(priors)
    slope = at.gradient + (kept * pulls) @ row_means - priors * offsets

    factor = cholesky(precision, on_error="nan")
    shifted = solve_triangular(factor, slope, lower=True) + pm.Flat("noise", shape=len(pool_of))
    step = solve_triangular(factor.T, shifted, lower=False)
    variances = scales[0] ** 2 * kept
    effects = variances * (pulls - curvatures * (row_means @ step))
    effects += pt.sqrt(variances) * pm.Flat("effect_noise", shape=len(at.pulls))
    pm.Potential("jacobian", pt.log(variances).sum() / 2 - pt.log(pt.diag(factor)).sum())
    return at.weights + step, effects


def draw_nuts(laplace: Laplace, count: int, rng: np.random.Generator, progress: Progress) -> Draws:
    trace = sample(
        pymc_model(laplace),
        draws=_KEEP_ONE_IN * -(-count // CHAINS),
        tune=_WARM_UP,
        chains=CHAINS,
        seed=int(rng.integers(2**31)),
        target_accept=0.95,
        progress=progress,
    )
    weights, scales = (trace.draws[name][:, ::_KEEP_ONE_IN] for name in ("weights", "scales"))
    reported = np.concatenate([weights @ laplace.posterior.to_coefficients.T, scales], axis=2)
    return Draws(weights, scales, sampler_diagnostics(reported, trace.divergences))
