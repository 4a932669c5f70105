from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from vicinage.stats.voting.coalitions import coalition_table, cohesion_table, majority_table
from vicinage.stats.voting.report import Options, build_report
from vicinage.stats.voting.shares import Breakdown, Shares
from vicinage.stats.voting.variance import variance_table

GROUPS = ["W", "B", "H"]
UNCALIBRATED = Options(np.full(6, np.nan))


@pytest.fixture(scope="module")
def shares():
    random = np.random.default_rng(0)
    voters = random.gamma(2, 100, (6, 3, 2))
    voters[0, 2] = 0.5
    parts = expit(random.normal(0, 1, (6, 3, 2)) + random.normal(0, 0.3, (800, 6, 3, 2)))
    draws = (parts * voters).sum(axis=3) / voters.sum(axis=2)
    return Shares(
        areas=pd.DataFrame({"cd": list("abcdef"), "state": list("xxxyyy")}),
        groups=GROUPS,
        voters=voters.sum(axis=2),
        results=np.linspace(0.3, 0.7, 6),
        tallies=np.array([4.0, 1.0, 8.0, 6.0])[:, None, None] * np.ones((6, 3)),
        draws=draws.astype(np.float32),
        chains=2,
        breakdowns=[Breakdown("sex", ["f", "m"], voters, parts.astype(np.float32))],
    )


def test_shares_and_gaps_come_from_the_draws(shares):
    tables = build_report(shares, UNCALIBRATED).tables
    voters, draws = shares.voters[3:], shares.draws[:, 3:]
    white = draws[:, :, 0] @ voters[:, 0] / voters[:, 0].sum()
    others = (draws * voters)[:, :, 1:].sum(axis=(1, 2)) / voters[:, 1:].sum()

    row = tables["shares"].set_index(["level", "area", "group"]).loc["state", "y", "Non-W"]
    assert [row["mean"], row["lower"], row["upper"]] == pytest.approx(
        [others.mean(), *np.quantile(others, [0.1, 0.9])]
    )
    assert (row["n"], row["raw"], row["weighted"]) == (24, 0.25, 0.75)
    gap = tables["gaps"].set_index(["level", "area", "group"]).loc["state", "y", "Non-W"]
    assert gap["upper"] == pytest.approx(np.quantile(white - others, 0.9), abs=1e-6)
    assert gap["polarized"] == np.mean((white > 0.5) != (others > 0.5))
    assert tables["estimates"].query("small_group")[["area", "group"]].to_numpy().tolist() == [
        ["a", "H"]
    ]


def test_breakdowns_add_up_to_the_calibrated_shares(shares):
    tables = build_report(
        Shares.from_bytes(shares.to_bytes()), Options(shares.results, {"W": 0.6})
    ).tables
    parts, keys = tables["breakdowns"], ["level", "area", "group"]
    sums = parts.assign(yes=parts["mean"] * parts["voters"]).groupby(keys)[["yes", "voters"]].sum()
    expected = tables["shares"].set_index(keys)["mean"].sort_index()
    assert np.allclose(sums["yes"] / sums["voters"], expected, atol=1e-6)


def test_variance_shares_are_those_of_a_regression(shares):
    table = variance_table(shares.draws.astype(float), GROUPS, shares.areas)
    _, area, group = np.indices(shares.draws.shape).reshape(3, -1)
    values, explained, columns = shares.draws.ravel().astype(float), [], []
    for labels in (group, area // 3, area, area * 3 + group):
        columns.append(pd.get_dummies(labels).to_numpy(float))
        terms = np.hstack(columns)
        explained.append((terms @ np.linalg.lstsq(terms, values)[0]).var() / values.var())
    nested = table[table["analysis"] == "groups and nested areas"]
    assert list(nested["component"]) == ["group", "state", "cd", "interaction", "residual"]
    assert list(nested["share"]) == pytest.approx(np.diff([0, *explained, 1]))
    assert np.allclose(table.groupby("analysis")["share"].sum(), 1)


def test_coalitions_cohesion_and_majorities():
    means = np.array([[0.8, 0.1, 0.3], [0.7, 0.05, 0.3], [0.7, 0.1, 0.2], [0.55, 0.3, 0.7]])
    voters = np.array([[80, 10, 10], [30, 60, 10], [30, 35, 35], [70, 10, 20]])
    table = coalition_table(
        means, voters, np.full(4, np.nan), GROUPS, pd.Series(list("abcd")), ("R", "D")
    )
    assert list(table["winner"]) == ["R", "D", "D", "R"]
    assert list(table["majority"]) == ["reference", "minorities", "minorities", "both"]
    assert list(table["coalition"]) == [
        "W alone",
        "B alone",
        "Non-W groups together",
        "W with others",
    ]
    assert list(cohesion_table(means, GROUPS, 0.35)["areas_over"]) == [0, 3, 0]
    assert list(majority_table(means, GROUPS)["same_majority"]) == [0, 1, 3]


def failures(report):
    return {diagnostic.name for diagnostic in report.diagnostics if not diagnostic.passed}


def test_a_failed_fit_is_marked_in_every_table(shares):
    assert build_report(shares, UNCALIBRATED).tables["estimates"]["converged"].all()
    apart = shares.draws.copy()
    apart[:400, 0, 0] /= 2
    report = build_report(replace(shares, draws=apart), UNCALIBRATED)
    assert failures(report) == {"rhat", "effective_draws"}
    assert not any(
        table["converged"].any() for name, table in report.tables.items() if name != "areas"
    )
    assert failures(build_report(shares, UNCALIBRATED, divergences=1)) == {"divergences"}


def test_conflicting_targets_are_reported(shares):
    report = build_report(shares, Options(shares.results, dict.fromkeys(GROUPS, 0.6)))
    assert failures(report) == {"calibration"}
    conflict = 0.6 - np.average(shares.results, weights=shares.voters.sum(axis=1))
    assert np.allclose(report.tables["calibration"]["miss"].abs(), conflict / 2)
    absorbed = build_report(shares, Options(shares.results, {"W": 0.6, "B": 0.6}))
    assert failures(absorbed) == {"untargeted_groups", "target_side"}
