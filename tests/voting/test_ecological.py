from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import gammaln

from tests.support.voting import run_in, write_tables
from vicinage.errors import InvalidInput
from vicinage.jobs.kinds import ei
from vicinage.stats.voting.ecological_sampler import PRIOR_SCALE, PRIOR_SHAPE, run_chain
from vicinage.stats.voting.precincts import largest_remainder, share_bounds, whole_counts

PEOPLE = np.array([[30, 3], [4, 14], [25, 2]])
VOTES = np.array([[26, 2, 5], [2, 12, 4], [20, 4, 3]])


def all_tables(people, votes):
    rows = [row for row in product(*(range(count + 1) for count in votes)) if sum(row) == people[0]]
    return np.array([[row, votes - row] for row in rows])


def test_the_sampler_matches_the_exact_posterior():
    """Every table is listed, and the parameters are integrated by sampling their prior."""
    random = np.random.default_rng(0)
    alpha = random.gamma(PRIOR_SHAPE, PRIOR_SCALE, (60_000, 1, 2, 3))
    weights, expected = np.ones(len(alpha)), np.zeros((len(alpha), 2, 3))
    listed = [all_tables(*margins) for margins in zip(PEOPLE, VOTES, strict=True)]
    for tables in listed:
        cells = (gammaln(tables + alpha) - gammaln(alpha) - gammaln(tables + 1)).sum(axis=3)
        rows = gammaln(alpha.sum(axis=3)) - gammaln(alpha.sum(axis=3) + tables.sum(axis=2))
        chances = np.exp((cells + rows).sum(axis=2) + 60)
        weights *= chances.sum(axis=1)
        expected += np.tensordot(chances / chances.sum(axis=1, keepdims=True), tables, 1)

    state, parameters = np.array([tables[0] for tables in listed]), np.ones((2, 3))
    totals, visited = [], []
    for _ in range(20_000):
        totals.append(run_chain(state, parameters, 1, 5, random)[0])
        visited.append(parameters.copy())
    assert (state.sum(axis=2) == PEOPLE).all()
    assert (state.sum(axis=1) == VOTES).all()
    assert np.mean(totals, 0) == pytest.approx(np.average(expected, 0, weights), abs=0.15)
    assert np.mean(visited, 0) == pytest.approx(np.average(alpha[:, 0], 0, weights), rel=0.04)


@pytest.mark.parametrize("among", [[0, 1], [0, 1, 2]])
def test_the_bounds_are_the_extremes_over_all_tables(among):
    listed = [all_tables(*margins) for margins in zip(PEOPLE, VOTES, strict=True)]
    totals = np.array([sum(tables) for tables in product(*listed)])[:, :, among]
    shares = totals / totals.sum(axis=2, keepdims=True)
    least, most = share_bounds(PEOPLE, VOTES, among)
    assert least == pytest.approx(shares.min(axis=0))
    assert most == pytest.approx(shares.max(axis=0))


@given(st.lists(st.floats(0.01, 1e5), min_size=1, max_size=6), st.integers(0, 10**6))
def test_rounding_keeps_the_total_and_stays_within_one(amounts, total):
    [whole] = largest_remainder(np.array([amounts]), np.array([total]))
    assert whole.sum() == total
    assert np.abs(whole - np.array(amounts) * total / sum(amounts)).max() < 1


def test_people_are_scaled_up_where_votes_exceed_them():
    precincts = whole_counts(
        np.array([[60.0, 20], [30, 10]]), np.array([[70.4, 29.6], [10.2, 9.9]])
    )
    assert precincts.people.tolist() == [[75, 25], [30, 10]]
    assert precincts.votes.tolist() == [[70, 30, 0], [10, 10, 20]]
    assert precincts.scaled.tolist() == [True, False]


def test_generated_precincts_give_back_their_truth(electorate, folder):
    where = {"district": ["S01-01", "S02-01"]}
    result = run_in(
        folder, ei.KIND, electorate.ei_parameters() | {"where": where, "most_sweeps": 3000}
    )
    rows = result.outputs["estimates"].merge(
        result.outputs["comparison"][["area", "group", "choice", "other"]]
    )
    assert set(rows["area"]) == {"S01-01", "S02-01", "All"}
    for column in ("lower", "upper", "other"):
        assert rows[column].between(rows["lower_bound"] - 1e-9, rows["upper_bound"] + 1e-9).all()
    truth = electorate.truth.set_index(["district", "race"])["share"]
    assert rows["other"].iloc[0] == pytest.approx(truth["S01-01", "White"])
    scores = result.outputs["scores"].query("choice == 'Gold'").set_index("group")
    assert scores.loc["White", "rmse"] < 0.04
    assert scores.loc["All", "rmse"] < 0.1


def test_a_short_run_fails_its_diagnostics(electorate, folder):
    result = run_in(
        folder,
        ei.KIND,
        electorate.ei_parameters() | {"area": None, "draws": 40, "most_sweeps": 100},
    )
    assert not result.diagnostics[0].passed
    assert not result.outputs["estimates"]["converged"].any()


def test_a_row_of_totals_is_refused(electorate, folder):
    table = electorate.precincts.copy()
    table.loc[len(table)] = {**table.sum(numeric_only=True), "district": "Statewide"}
    write_tables(folder, {"precincts.csv": table})
    with pytest.raises(InvalidInput, match="sum of all the others"):
        run_in(folder, ei.KIND, electorate.ei_parameters())


def test_columns_of_one_name_are_added_up(electorate, folder):
    table = electorate.precincts.assign(Rest=lambda rows: rows["Hispanic"] + rows["Other"])
    write_tables(folder, {"precincts.csv": table})
    given = electorate.ei_parameters() | {"truth": [], "draws": 40, "most_sweeps": 100}
    larger = [{"column": "White"}, {"column": "Black"}]
    parts = [{"name": "Rest", "column": "Hispanic"}, {"name": "rest", "column": "Other"}]
    merged, summed = (
        run_in(folder, ei.KIND, given | {"groups": larger + rest}).outputs["estimates"]
        for rest in (parts, [{"column": "Rest"}])
    )
    assert merged.equals(summed)
    with pytest.raises(ValueError, match="different names"):
        ei.EiParameters.model_validate(given | {"groups": parts})
