from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import logsumexp

from tests.support import modeling
from tests.support.modeling import FORMULA, TRUTH, estimates_of, simulated_sample
from vicinage.errors import InvalidInput
from vicinage.progress import silent
from vicinage.stats.neighborhoods import exact
from vicinage.stats.neighborhoods.dataset import build_dataset
from vicinage.stats.neighborhoods.expansion import expand
from vicinage.stats.neighborhoods.fit import fit_model
from vicinage.stats.neighborhoods.laplace import approximate
from vicinage.stats.neighborhoods.marginal import log_posterior
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.posterior import build_posterior
from vicinage.stats.neighborhoods.priors import Priors
from vicinage.stats.neighborhoods.respondents import draw_respondent_effects

EFFECTS = np.linspace(-8, 8, 1601)


@pytest.fixture(scope="module")
def sample():
    return simulated_sample(30, seed=0)


def slow_log_joint(predictor, included, indptr, sd):
    """Each respondent's likelihood times prior, over a fine grid of their effect."""
    hazards = np.exp(predictor[:, None] + EFFECTS)
    by_row = np.where(included[:, None], -hazards, np.log(-np.expm1(-hazards)))
    return np.add.reduceat(by_row, indptr[:-1]) + stats.norm(0, sd).logpdf(EFFECTS)


def slow_log_likelihood(rows, weights, sd):
    joint = slow_log_joint(rows.matrix @ weights, rows.included, rows.indptr, sd)
    return (logsumexp(joint, axis=1) + np.log(0.01)).sum()


def test_the_likelihood_and_its_slope_match_brute_force(sample):
    posterior = build_posterior(build_dataset(FORMULA, [sample]), Priors())
    laplace, rows = approximate(posterior, silent), posterior.rows
    rng = np.random.default_rng(0)
    weights = laplace.expansion.weights + rng.normal(0, 0.05, (4, len(TRUTH)))
    log_sds = np.log([[0.2], [0.5], [0.8], [2]])
    fast = log_posterior(laplace, weights, log_sds, silent) - posterior.log_prior(weights, log_sds)
    slow = [slow_log_likelihood(rows, w, np.exp(s)) for w, s in zip(weights, log_sds, strict=True)]
    assert fast == pytest.approx(slow, abs=0.01)

    step = 1e-4 * rng.normal(size=len(TRUTH))
    ahead, behind = (slow_log_likelihood(rows, weights[1] + s, 0.5) for s in (step, -step))
    scores = expand(rows, weights[1], 0.5).scores
    assert scores.sum(axis=0) @ step == pytest.approx((ahead - behind) / 2, rel=0.01)


def test_the_default_prior_is_the_papers(sample):
    dataset = build_dataset(FORMULA, [sample])
    matrix = dataset.matrix.astype(float)
    posterior = build_posterior(dataset, Priors())
    r = np.linalg.qr(matrix[:, 1:] - matrix[:, 1:].mean(axis=0))[1] / np.sqrt(len(matrix) - 1)
    coefficients, sds = np.random.default_rng(0).normal(size=(3, len(TRUTH))), np.array([1, 2, 5])
    expected = (
        stats.t(2, scale=2.5).logpdf(coefficients[:, 1:] @ r.T).sum(axis=1)
        + stats.t(3, scale=2.5).logpdf(coefficients @ matrix.mean(axis=0))
        + stats.t(3, scale=2.5).logpdf(sds)
        + np.log(sds)
    )
    weights = np.linalg.solve(posterior.to_coefficients, coefficients.T).T
    assert np.ptp(posterior.log_prior(weights, np.log(sds)[:, None]) - expected) < 1e-6


def test_nuts_takes_over_from_a_failed_fast_fit_and_agrees_with_a_good_one(sample, monkeypatch):
    formula = f"{FORMULA} + (0 + same_tract | race)"
    fast = fit_model(formula, [sample], seed=1, draws=4000)
    monkeypatch.setattr(exact, "MOST_PARETO_K", -10)
    monkeypatch.setattr(exact, "_MOST_BATCHES", 1)
    insisted = fit_model(formula, [sample], seed=1, engine="fast")
    assert "pareto_k" in [check.name for check in insisted.diagnostics if not check.passed]

    nuts = fit_model(formula, [sample], seed=1, draws=2000)
    assert (fast.engine, nuts.engine, nuts.chains) == ("fast", "nuts", 4)
    assert "pareto_k" in nuts.diagnostics[0].message
    assert all(check.passed for check in nuts.diagnostics)
    means, sds = modeling.disagreement(estimates_of(fast), estimates_of(nuts))
    assert means < 0.15
    assert sds < 0.15


def test_intervals_cover_known_parameters():
    # The full run, over 200 data sets, is benchmarks/fit_accuracy.py.
    covered = modeling.coverage(data_sets=60, respondents=30)
    assert 0.85 <= covered.mean() <= 0.95
    assert covered.min() >= 0.78


@pytest.mark.parametrize("sd", [0.0, 1.2])
def test_respondents_may_be_alike_or_very_different(sd):
    truth = TRUTH | {"intercept": -9.5}
    fit = fit_model(FORMULA, [simulated_sample(150, 2, truth=truth, sd=sd)], seed=1, engine="fast")
    assert all(check.passed for check in fit.diagnostics)
    assert fit.model.respondent_sd.mean() == pytest.approx(sd, abs=0.15)


def test_a_term_that_separates_the_rows_is_fitted_and_named(sample):
    rows = build_dataset(FORMULA, [sample]).frames[0]
    always = np.setdiff1d(rows.blocks[rows.included], rows.blocks[~rows.included])[:8]
    attributes = sample.blockmap.attributes.assign(plaza=lambda table: table.index.isin(always))
    marked = replace(sample, blockmap=replace(sample.blockmap, attributes=attributes))
    fit = fit_model(f"{FORMULA} + plaza", [marked], seed=1, engine="fast")
    assert all(check.passed for check in fit.diagnostics)
    assert "bound plaza on one side" in fit.diagnostics[-1].message
    assert np.isnan(estimates_of(fit).loc["plaza", "clustered_sd"])

    # Below the wall, the posterior is the half of the t prior that favors inclusion.
    dataset = build_dataset(f"{FORMULA} + plaza", [marked])
    half_t = -2.5 * stats.t(2).ppf(0.75) / np.sqrt(dataset.covariance[-1, -1])
    assert estimates_of(fit).loc["plaza", "median"] == pytest.approx(half_t, rel=0.15)


def test_a_seed_repeats_and_units_do_not_matter(sample):
    first, again, rescaled = (
        fit_model(f"{age} + ({age} | race)", [sample], seed=5, engine="fast")
        for age in ("age", "age", "I(12 * age + 1000)")
    )
    assert np.array_equal(first.model.coefficients, again.model.coefficients)
    in_years, in_months = (fit.model.coefficients[:, 2] for fit in (first, rescaled))
    assert 12 * in_months.mean() == pytest.approx(in_years.mean(), abs=0.1 * in_years.std())
    years_sd, months_sd = (np.median([*fit.group_sds.values()][1]) for fit in (first, rescaled))
    assert 12 * months_sd == pytest.approx(years_sd, rel=0.1)


def test_priors_can_be_set(sample):
    priors = Priors(terms={"homeowner": {"mean": 1, "scale": 0.01}}, respondent_sd={"scale": 0.05})
    free, held = (fit_model(FORMULA, [sample], seed=1, priors=p) for p in (None, priors))
    assert estimates_of(held).loc["homeowner", "mean"] == pytest.approx(1, abs=0.02)
    assert estimates_of(held).loc["homeowner", "sd"] == pytest.approx(0.01, rel=0.1)
    assert held.model.respondent_sd.mean() < 0.8 * free.model.respondent_sd.mean()
    with pytest.raises(InvalidInput, match=r"'owner'.*homeowner"):
        fit_model(FORMULA, [sample], seed=1, priors=Priors(terms={"owner": {}}))


def test_terms_are_pooled_among_cities():
    slopes, sizes = np.array([-1.4, -1.0, -0.6, -0.2, 0.2, -0.6]), [80] * 5 + [2]
    samples = [
        simulated_sample(
            size,
            seed=city,
            blockmap=modeling.generated_city(30, seed=city),
            truth=TRUTH | {"same_race": slope},
            city=f"c{city}",
        )
        for city, (slope, size) in enumerate(zip(slopes, sizes, strict=True))
    ]
    fit = fit_model(f"{FORMULA} + (same_race | city)", samples, seed=1, engine="fast")
    assert all(check.passed for check in fit.diagnostics)
    draws = pd.DataFrame(fit.model.coefficients, columns=fit.model.terms.names)
    by_city = draws.filter(like="same_race_by_city").add(draws["same_race"], axis=0)
    means, sds = by_city.mean().to_numpy(), by_city.std().to_numpy()
    assert np.all(np.abs(means[:6] - slopes) < 3 * sds[:6])
    alone = estimates_of(fit_model("same_tract + has_park + same_race", samples[5:], seed=1))
    assert sds[:5].max() < sds[5] < min(alone.loc["same_race", "sd"], sds[6])

    new_city = samples[0].traits.head(1).assign(city="elsewhere")
    active = fit.model.terms.term_of_part[fit.model.terms.respondent_values(new_city)[0] > 0]
    assert [name for name in draws.columns[active] if "_by_" in name] == [
        "intercept_by_city_new",
        "same_race_by_city_new",
    ]


def test_respondent_effects_follow_their_exact_posterior(sample):
    dataset = build_dataset(FORMULA, [sample])
    model = Model.known(dataset.terms, TRUTH, 0.6)
    predictor = dataset.matrix @ model.coefficients[0]
    joint = slow_log_joint(predictor, dataset.included, dataset.indptr, 0.6)
    shares = np.exp(joint - logsumexp(joint, axis=1, keepdims=True))
    means = shares @ EFFECTS
    sds = np.sqrt(shares @ EFFECTS**2 - means**2)
    rng = np.random.default_rng(0)
    drawn = draw_respondent_effects(model, dataset.samples[0], np.zeros(4000, int), rng)
    assert np.abs((drawn.mean(axis=0) - means) / sds).max() < 0.06
    assert drawn.std(axis=0) == pytest.approx(sds, rel=0.05)
