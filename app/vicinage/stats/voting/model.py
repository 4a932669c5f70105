"""The vote model, stated in PyMC: a logistic regression with correlated varying terms."""

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray

from vicinage.stats.voting.design import Design


def vote_model(
    design: Design, trials: NDArray[np.float64], successes: NDArray[np.float64]
) -> pm.Model:
    """Standard deviations are half-normal(0, 1), and each correlation matrix is LKJ(1)."""
    with pm.Model() as model:
        coefficients = pm.Normal("coefficients", sigma=design.prior_sd)
        eta = pt.dot(design.fixed, coefficients)
        scales: list[pt.TensorVariable] = []
        effects = []
        for part in design.varying:
            terms, of_unit = len(part.terms), 0
            for factor in part.factors:
                name = f"factor{len(scales)}"
                scales.append(pm.HalfNormal(f"{name}_sd", shape=terms))
                own = pm.Normal(f"{name}_standardized", shape=(factor.levels, terms))
                if part.correlated:
                    own = pt.dot(own, _correlation_root(name, terms).T)
                of_unit += (own * scales[-1])[factor.level_of_unit]
            effects.append(pt.flatten(of_unit))
            eta += pt.sum(pt.take(of_unit, part.unit_of_row, axis=0) * part.values, axis=1)
        if effects:
            pm.Deterministic("sd", pt.concatenate(scales))
            pm.Deterministic("effects", pt.concatenate(effects))
        pm.Binomial("votes", n=trials.astype(int), logit_p=eta, observed=successes.astype(int))
    return model


def _correlation_root(name: str, terms: int) -> pt.TensorVariable:
    """The correlations of a Wishart matrix with `terms` + 1 degrees of freedom are LKJ(1)."""
    diagonal = pm.ChiSquared(f"{name}_diagonal", nu=terms + 1 - np.arange(terms))
    below = pm.Normal(f"{name}_below", shape=terms * (terms - 1) // 2)
    bartlett = pt.set_subtensor(pt.diag(pt.sqrt(diagonal))[np.tril_indices(terms, -1)], below)
    return bartlett / pt.sqrt(pt.sum(bartlett**2, axis=1, keepdims=True))
