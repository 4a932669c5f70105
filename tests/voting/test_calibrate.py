import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import least_squares
from scipy.special import expit, logit

from vicinage.stats.voting.calibrate import calibrate

NONE = np.full(3, np.nan)


def problem(seed=0, areas=7, spread=1.0):
    random = np.random.default_rng(seed)
    sizes = random.gamma(1, 1000, (areas, 3))
    truth = expit(random.normal(0, spread, (areas, 3)))
    draws = expit(random.normal(0, spread, (4, areas, 3)))
    return draws, sizes, np.average(truth, 1, sizes), np.average(truth, 0, sizes)


def by_least_squares(draw, sizes, areas, groups):
    """The objective as published, handed to a general optimizer."""

    def shifted(shifts):
        return expit(logit(draw) + shifts[3:, None] + shifts[:3] * ~np.isnan(groups))

    def misses(shifts):
        by_area = np.sqrt(sizes.sum(1) / sizes.sum()) * (
            np.average(shifted(shifts), 1, sizes) - areas
        )
        by_group = np.sqrt(sizes.sum(0) / sizes.sum()) * (
            np.average(shifted(shifts), 0, sizes) - groups
        )
        return np.nan_to_num(np.concatenate([by_area, by_group]))

    return shifted(
        least_squares(misses, np.zeros(3 + len(draw)), xtol=1e-15, ftol=1e-15, gtol=1e-15).x
    )


@pytest.mark.parametrize("error", [[0, 0, 0], [0.05, -0.01, 0.02], [0.03, 0, np.nan], NONE])
def test_agrees_with_a_general_optimizer(error):
    draws, sizes, areas, groups = problem()
    found = calibrate(draws, sizes, areas, groups + error)
    for draw, shares in zip(draws, found.shares, strict=True):
        assert shares == pytest.approx(
            by_least_squares(draw, sizes, areas, groups + error), abs=1e-6
        )
    shifts = found.area_shifts[:, :, None] + found.group_shifts[:, None, :]
    assert expit(logit(draws) + shifts) == pytest.approx(found.shares)


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.integers(1, 30), st.floats(0.1, 3))
def test_consistent_targets_are_met_in_every_draw(seed, count, spread):
    draws, sizes, areas, groups = problem(seed, count, spread)
    for shares in calibrate(draws, sizes, areas, groups).shares:
        assert np.average(shares, 1, sizes) == pytest.approx(areas, abs=1e-8)
        assert np.average(shares, 0, sizes) == pytest.approx(groups, abs=1e-8)


def test_an_area_with_no_target_keeps_its_level_and_a_unanimous_one_is_met():
    draws, sizes, areas, _ = problem()
    areas[:2] = np.nan, 1.0
    found = calibrate(draws, sizes, areas, NONE)
    assert found.shares[:, 0] == pytest.approx(draws[:, 0])
    assert np.average(found.shares[0], 1, sizes)[1:] == pytest.approx(areas[1:], abs=1e-8)


def test_impossible_targets_still_give_shares():
    draws, sizes, areas, _ = problem()
    sizes[0, 1] = 0
    shares = calibrate(draws, sizes, areas, np.array([1.0, 1.0, np.nan])).shares
    assert ((shares >= 0) & (shares <= 1)).all()
