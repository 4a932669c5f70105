import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

from vicinage.errors import InvalidInput, TooLarge
from vicinage.stats.voting.density import build_density
from vicinage.stats.voting.design import build_design
from vicinage.stats.voting.fit import Sampling, fit_vote_model
from vicinage.stats.voting.gradient import _correlation_root
from vicinage.stats.voting.poststratify import averaging, poststratify
from vicinage.stats.voting.terms import read_formula, spline

FORMULA = "x + race + (1 + race | state / area) + (1 + x || sex)"


@pytest.fixture(scope="module")
def cells():
    index = pd.MultiIndex.from_product([["W", "B", "H"], ["f", "m"], range(24)])
    frame = index.to_frame(index=False, name=["race", "sex", "area"])[["area", "race", "sex"]]
    frame = frame.assign(state=frame["area"] // 4, x=np.sin(frame["area"]))
    races = pd.CategoricalDtype(["W", "B", "H"])
    return frame.astype({"race": races, "sex": "category", "area": "category", "state": "category"})


def design_of(formula, cells):
    return build_design(read_formula(formula), cells, np.ones(len(cells)))


@pytest.fixture(scope="module")
def observed(cells):
    random = np.random.default_rng(0)
    trials = random.integers(1, 30, len(cells))
    return (
        design_of(FORMULA, cells),
        trials.astype(float),
        random.binomial(trials, 0.3).astype(float),
    )


def pymc_point(design, density, position):
    """The PyMC model's values at a position. A negative scale moves its sign to the effects."""
    point = {"coefficients": density.parameters(position)["coefficients"]}
    jacobian, at, number = 0.0, len(design.terms), 0
    for part in design.varying:
        terms = len(part.terms)
        for factor in part.factors:
            sizes = [terms, terms * part.correlated, terms * (terms - 1) // 2 * part.correlated]
            sizes.append(terms * factor.levels)
            scale, diagonal, below, own = np.split(
                position[at : at + sum(sizes)], np.cumsum(sizes[:3])
            )
            name, signs = f"factor{number}", np.sign(scale)
            point[f"{name}_sd_log__"] = np.log(np.abs(scale))
            point[f"{name}_standardized"] = own.reshape(-1, terms) * signs
            if part.correlated:
                point[f"{name}_diagonal_log__"] = 2 * diagonal
                point[f"{name}_below"] = below * np.outer(signs, signs)[np.tril_indices(terms, -1)]
            jacobian += np.log(np.abs(scale)).sum()
            at, number = at + sum(sizes), number + 1
    return point, jacobian


def test_the_compiled_density_is_the_pymc_models(observed):
    from vicinage.stats.voting.model import vote_model

    model, density = vote_model(*observed), build_density(*observed)
    outputs = [model.logp(), *model.replace_rvs_by_values([model["effects"], model["sd"]])]
    evaluate = model.compile_fn(outputs, inputs=model.value_vars, mode="FAST_COMPILE")
    differences = []
    for position in np.random.default_rng(1).normal(0, 0.8, (6, density.size)):
        point, jacobian = pymc_point(observed[0], density, position)
        log_density, effects, sd = evaluate(point)
        differences.append(log_density - jacobian - density(position)[0])
        assert density.parameters(position)["effects"] == pytest.approx(effects, abs=1e-5)
        assert density.parameters(position)["sd"] == pytest.approx(sd)
    assert np.ptp(differences) < 1e-7


@pytest.mark.parametrize("formula", [FORMULA, "race * x", "(1 | area)"])
def test_the_gradient_matches_finite_differences(cells, observed, formula):
    density = build_density(design_of(formula, cells), *observed[1:])
    position = np.random.default_rng(2).normal(0, 0.7, density.size)
    steps = 1e-5 * np.eye(density.size)
    slopes = [(density(position + step)[0] - density(position - step)[0]) / 2e-5 for step in steps]
    assert density(position)[1] == pytest.approx(slopes, abs=1e-5)


def test_correlations_are_uniform_over_matrices_a_priori():
    random, terms = np.random.default_rng(3), 4
    diagonals = np.log(random.chisquare(terms + 1 - np.arange(terms), (3000, terms))) / 2
    positions = np.hstack([np.ones((3000, terms)), diagonals, random.normal(size=(3000, 6))])
    roots = np.array([_correlation_root(position, 0, terms, 1) for position in positions])
    for correlations in (roots @ roots.mT)[:, *np.tril_indices(terms, -1)].T:
        assert stats.kstest((correlations + 1) / 2, stats.beta(2, 2).cdf).pvalue > 0.001


def test_known_parameters_are_recovered(cells):
    random = np.random.default_rng(4)
    effects = stats.zscore(random.normal(size=24)) * 0.5
    eta = 0.4 + 0.8 * cells["x"] - 1.5 * (cells["race"] == "B") + effects[cells["area"].cat.codes]
    trials = np.full(len(cells), 60.0)
    successes = random.binomial(60, expit(eta)).astype(float)
    design = design_of("x + race + (1 | area)", cells)
    posterior = fit_vote_model(design, trials, successes, Sampling(600, 2, 200, 1))
    table = posterior.coefficients(0.99)
    assert list(table["term"]) == ["intercept", "x", "race[B]", "race[H]", "intercept"]
    assert (table["lower"] < [0.4, 0.8, -1.5, 0, 0.5]).all()
    assert (table["upper"] > [0.4, 0.8, -1.5, 0, 0.5]).all()
    assert (table["sd"] < 0.2).all()


def test_poststratification_is_the_weighted_mean_of_the_cells(cells, observed):
    design, random = observed[0], np.random.default_rng(5)
    density = build_density(*observed)
    draw = density.parameters(random.normal(size=density.size))
    eta, at = design.fixed @ draw["coefficients"], 0
    for part in design.varying:
        effects = draw["effects"][at : (at := at + part.units * len(part.terms))]
        eta = eta + (effects.reshape(part.units, -1)[part.unit_of_row] * part.values).sum(axis=1)
    people = random.gamma(1, size=(24, 6))
    frame = cells.assign(people=people.T.ravel(), yes=people.T.ravel() * expit(eta))
    sums = frame.groupby(["area", "race"], observed=True)[["yes", "people"]].sum()
    weights = averaging(people, np.repeat([0, 1, 2], 2), 3)
    [shares] = poststratify(design, {name: value[None] for name, value in draw.items()}, [weights])
    assert shares[0] == pytest.approx((sums["yes"] / sums["people"]).to_numpy(), abs=1e-5)


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("RACE * sex", ["race[B]", "race[H]", "sex[m]", "race[B]:sex[m]", "race[H]:sex[m]"]),
        ("race:x", ["race[W]:x", "race[B]:x", "race[H]:x"]),
        ("I(race == 'b') + log(x + 2)", ["I(race == 'b')", "log(x + 2)"]),
        ("spline(x, 2)", ["spline(x, 2)[1]", "spline(x, 2)[2]"]),
    ],
)
def test_terms_are_coded_as_in_r(cells, formula, terms):
    assert design_of(formula, cells).terms == ["intercept", *terms]


def test_the_spline_spans_the_natural_cubic_splines():
    from scipy.interpolate import CubicSpline

    x = np.linspace(0, 1, 31)
    curve = CubicSpline([0, 1 / 3, 2 / 3, 1], [0.3, -1, 2, 0.5], bc_type="natural")(x)
    basis = np.column_stack([np.ones(31), spline(x, 3)])
    assert basis @ np.linalg.lstsq(basis, curve)[0] == pytest.approx(curve)


@pytest.mark.parametrize(
    ("formula", "error", "message"),
    [
        ("income", InvalidInput, "'income', which is not known"),
        ("log(x)", InvalidInput, "is not a number for"),
        ("log(race)", InvalidInput, "is not a number for"),
        ("I(race == 'Z')", InvalidInput, "has no level"),
        ("spline(x, 500)", InvalidInput, "from 1 to 20"),
        ("0 + x", InvalidInput, "needs its intercept"),
        ("exec(x)", InvalidInput, "no function"),
        ("(area * race * sex | state)", TooLarge, "correlated terms"),
    ],
)
def test_a_bad_formula_is_explained(cells, formula, error, message):
    with pytest.raises(error, match=message):
        design_of(formula, cells)
