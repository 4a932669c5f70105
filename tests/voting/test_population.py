import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

from tests.support.voting import inputs_in, write_tables
from vicinage.stats.voting.margins import Margin, rake, reconcile
from vicinage.stats.voting.population import build_population
from vicinage.stats.voting.synthesis import PRIOR_SD, constrained_logit

KEYS = ["district", "race", "educ", "age", "female"]


def population_of(folder, parameters):
    return build_population(inputs_in(folder, parameters), parameters.get("synthesis"))


def test_the_constrained_logit_agrees_with_a_general_optimizer():
    random = np.random.default_rng(0)
    terms = np.column_stack([np.ones(8), *np.indices((2, 2, 2)).reshape(3, -1)])
    answers, people = random.integers(0, 12, (8, 3)), random.gamma(1, size=(3, 8))
    margins = np.array([[0.2, 0.3, 0.5], [0.9, 0.07, 0.03], [0.01, 0.01, 0.98]])
    found = constrained_logit(terms, answers.astype(float), people, margins)

    def chances(flat):
        return softmax(terms @ np.column_stack([np.zeros(4), flat.reshape(4, 2)]), axis=1)

    def loss(flat):
        return (flat[2:] ** 2).sum() / (2 * PRIOR_SD**2) - (answers * np.log(chances(flat))).sum()

    for weights, margin, fitted in zip(people, margins, found, strict=True):

        def miss(flat, weights=weights, margin=margin):
            return np.log(np.average(chances(flat), 0, weights) / margin)[1:]

        best = minimize(
            loss, np.zeros(8), method="SLSQP", constraints={"type": "eq", "fun": miss}, tol=1e-12
        )
        assert np.average(fitted, 0, weights) == pytest.approx(margin, abs=1e-10)
        assert fitted == pytest.approx(chances(best.x), abs=1e-4)


def test_a_later_table_is_scaled_to_what_it_shares_with_an_earlier():
    # The cells are young and old, by two races. The first table knows age alone.
    age = Margin("age", np.array([0, 0, 1, 1]), np.array([[40.0, 60.0]]))
    both = Margin("both", np.arange(4), np.array([[30.0, 10.0, 50.0, 50.0]]))
    first, second = reconcile([age, both])
    assert first.counts == pytest.approx(age.counts)
    assert second.counts[0] == pytest.approx([30, 10, 30, 30])


def test_raking_keeps_the_seeds_odds_ratio():
    rows = Margin("rows", np.array([0, 0, 1, 1]), np.array([[30.0, 70.0]]))
    columns = Margin("columns", np.array([0, 1, 0, 1]), np.array([[55.0, 45.0]]))
    [[a, b, c, d]] = rake(np.array([[4.0, 1.0, 1.0, 1.0]]), [rows, columns])
    assert (a + b, a + c, a * d / (b * c)) == pytest.approx((30, 55, 4))


@pytest.mark.parametrize("synthesis", ["educ ~ race + age", None])
def test_the_table_meets_its_margins_and_beats_independence(electorate, folder, synthesis):
    population = population_of(folder, electorate.mrp_parameters() | {"synthesis": synthesis})
    table = population.table().astype({"female": int}).set_index(KEYS).sort_index()
    truth = electorate.cells.set_index(KEYS).sort_index()
    for margin in (["district", "educ"], ["district", "race", "age", "female"]):
        assert np.allclose(
            table["adults"].groupby(margin).sum(), truth["adults"].groupby(margin).sum()
        )
    assert np.allclose(table["voters"].groupby("district").sum(), electorate.results["voters"])

    def total(*margin):
        return truth["adults"].groupby(["district", *margin]).transform("sum")

    independent = total("educ") * total("race", "age", "female") / total()
    errors = [(guess - truth["adults"]).abs().sum() for guess in (table["adults"], independent)]
    assert errors[0] < errors[1]


def test_turnout_meets_rates_by_group_once_they_are_scaled_to_the_votes(electorate, folder):
    sums = electorate.cells.groupby("race")[["adults", "voters"]].sum()
    overstated = {"values": (1.1 * sums["voters"] / sums["adults"]).to_dict()}
    population = population_of(folder, electorate.mrp_parameters() | {"turnout_rates": overstated})
    assert np.allclose(
        population.table().groupby("race")["voters"].sum(), sums["voters"], rtol=1e-7
    )
    assert population.constraints["miss"].max() < 1e-8


def test_coarse_tables_and_totals_that_disagree(electorate, folder):
    tables = electorate.tables()
    fine = tables["age_sex_race.csv"]
    coarse = fine.assign(white=np.where(fine["race"] == "White", "White", "Not white"))
    write_tables(
        folder,
        {
            "coarse.csv": coarse.groupby(["district", "age", "female", "white"])["count"]
            .sum()
            .reset_index(),
            "race.csv": (fine.groupby(["district", "race"])["count"].sum() * 1.25).reset_index(),
        },
    )
    levels = dict.fromkeys(["Black", "Hispanic", "Other"], "Not white")
    changes = {
        "tables": ["coarse.csv", "race.csv", "education.csv"],
        "recode": [{"column": "race", "into": "white", "levels": levels}],
    }
    population = population_of(folder, electorate.mrp_parameters() | changes)
    built = population.table().groupby(["district", "race"])["adults"].sum()
    assert np.allclose(built, fine.groupby(["district", "race"])["count"].sum())
    assert np.allclose(population.totals.query("table == 'race.csv'")["factor"], 0.8)
    assert "1.25 to 1.25 times" in population.diagnostics()[1].message


def test_tables_that_cannot_all_hold_fail_a_diagnostic(electorate, folder):
    def table(first, second, agree):
        cells = electorate.cells
        sides = [cells[name] == cells[name].iloc[0] for name in (first, second)]
        counts = cells.assign(count=np.where((sides[0] == sides[1]) == agree, 1000, 1))
        return counts.groupby(["district", first, second])["count"].mean().reset_index()

    tables = {"a.csv": table("race", "age", True), "b.csv": table("age", "female", True)}
    write_tables(folder, tables | {"c.csv": table("race", "female", False)})
    changes = {
        "tables": ["a.csv", "b.csv", "c.csv", "education.csv"],
        "votes": None,
        "turnout": None,
        "turnout_rates": None,
    }
    diagnostic = population_of(folder, electorate.mrp_parameters() | changes).diagnostics()[0]
    assert not diagnostic.passed
    assert "contradict" in diagnostic.message


def test_row_order_and_spelling_do_not_matter(electorate, folder):
    parameters = electorate.mrp_parameters()
    clean = population_of(folder, parameters).table()
    tables = {
        name: table.sample(frac=1, random_state=0) for name, table in electorate.tables().items()
    }
    survey = tables["survey.csv"]
    survey = survey.assign(
        race=survey["race"].str.upper(), female=survey["female"].map("{}.0".format)
    )
    tables["results.csv"]["district"] = tables["results.csv"]["district"].str.lower()
    write_tables(folder, tables)
    (folder / "survey.csv").write_text(
        "Our survey\n\n" + survey.rename(columns=str.title).to_csv(sep=";", index=False)
    )
    pd.testing.assert_frame_equal(population_of(folder, parameters).table(), clean, rtol=1e-5)
