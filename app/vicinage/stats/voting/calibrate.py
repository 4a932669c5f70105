"""Shifts shares on the logit scale until they add up to known totals by area and by group."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vicinage.compilation import njit

Array = NDArray[np.float64]

# A share of exactly 0 or 1 has no logit.
_EDGE = 1e-9
_TOLERANCE = 1e-10
_MOST_STEPS = 100


@dataclass(frozen=True)
class Calibrated:
    shares: Array
    area_shifts: Array
    group_shifts: Array


def calibrate(
    shares: Array,
    sizes: Array,
    area_targets: Array,
    group_targets: Array,
    group_of_cell: NDArray[np.intp] | None = None,
) -> Calibrated:
    """Calibrate every draw of `shares` (draws × areas × cells). A missing target is NaN.

    Cells are groups, unless `group_of_cell` says otherwise. The shifts minimize the squared
    misses, each weighted by its share of `sizes`. When every area has a target, the two sets of
    shifts share a free constant, fixed here so that the group shifts average zero.
    """
    cells = np.arange(shares.shape[2]) if group_of_cell is None else group_of_cell
    weights = sizes / sizes.sum()
    area_weights = weights.sum(axis=1)
    group_weights = np.bincount(cells, weights.sum(axis=0), len(group_targets)).astype(float)
    area_goals = np.where(area_weights > 0, area_targets, np.nan)
    group_goals = np.where(group_weights > 0, group_targets, np.nan)
    free_constant = not np.isnan(area_goals[area_weights > 0]).any()
    if free_constant:
        area_goals, group_goals = _closest_consistent(
            area_goals, area_weights, group_goals, group_weights
        )
        if not np.isnan(group_goals[group_weights > 0]).any():
            group_goals[np.argmax(group_weights)] = np.nan  # The other targets imply this one.
    calibrated, area_shifts, group_shifts = _solve_draws(
        np.ascontiguousarray(shares, float),
        np.ascontiguousarray(weights),
        cells.astype(np.intp),
        np.clip(area_goals, _EDGE, 1 - _EDGE),
        np.clip(group_goals, _EDGE, 1 - _EDGE),
    )
    constant = (group_shifts @ group_weights)[:, None] * free_constant
    return Calibrated(calibrated, area_shifts + constant, group_shifts - constant)


def _closest_consistent(
    areas: Array, area_weights: Array, groups: Array, group_weights: Array
) -> tuple[Array, Array]:
    """Least squares spreads a conflict between the totals evenly over all the targets.

    Groups without a target take up as much of it as shares between 0 and 1 allow.
    """
    targeted = group_weights[~np.isnan(groups)].sum()
    rest = np.nansum(areas * area_weights) - np.nansum(groups * group_weights)
    conflict = rest - np.clip(rest, 0, 1 - targeted)
    return areas - conflict / (1 + targeted), groups + conflict / (1 + targeted)


@njit(cache=True, nogil=True, error_model="numpy")
def _solve_draws(
    shares: Array, weights: Array, cells: NDArray[np.intp], area_goals: Array, group_goals: Array
) -> tuple[Array, Array, Array]:
    draws, areas, _ = shares.shape
    calibrated = np.empty_like(shares)
    area_shifts, group_shifts = np.zeros((draws, areas)), np.zeros((draws, len(group_goals)))
    for draw in range(draws):
        bounded = np.minimum(np.maximum(shares[draw], _EDGE), 1 - _EDGE)
        odds = bounded / (1 - bounded)
        fitted, area_shift, group_shift = calibrated[draw], area_shifts[draw], group_shifts[draw]
        for step in range(_MOST_STEPS):
            _meet_areas(odds, weights, np.exp(group_shift)[cells], area_goals, area_shift, fitted)
            move, miss = _group_step(fitted, weights, cells, area_goals, group_goals)
            if miss < _TOLERANCE or step == _MOST_STEPS - 1:
                break
            # The cap tightens slowly, so that steps cannot cycle around the answer.
            group_shift += move / max(1.0, np.abs(move).max() * (1 + step / 10))
    return calibrated, area_shifts, group_shifts


@njit(cache=True, nogil=True, error_model="numpy")
def _meet_areas(
    odds: Array, weights: Array, factors: Array, goals: Array, shifts: Array, fitted: Array
) -> None:
    """Newton's method on each area's odds ratio, in which the area's share is concave."""
    for area in range(len(odds)):
        ratio = np.exp(shifts[area])
        for _ in range(_MOST_STEPS):
            total = above = slope = 0.0
            for cell in range(odds.shape[1]):
                against = 1 / (1 + odds[area, cell] * factors[cell] * ratio)
                fitted[area, cell] = 1 - against
                total += weights[area, cell]
                above += weights[area, cell] * (1 - against - goals[area])
                slope += weights[area, cell] * against * (1 - against)
            if not abs(above) > total * _TOLERANCE / 100:  # Also true with no target.
                break
            ratio *= min(max(1 - above / slope, 0.2), 5.0)
        shifts[area] = np.log(ratio)


@njit(cache=True, nogil=True, error_model="numpy")
def _group_step(
    fitted: Array, weights: Array, cells: NDArray[np.intp], area_goals: Array, goals: Array
) -> tuple[Array, float]:
    """The Newton step for the group shifts, given that areas keep meeting their targets."""
    groups = len(goals)
    short, totals, slopes = np.zeros(groups), np.zeros(groups), np.zeros(groups)
    schur = np.zeros((groups, groups))
    for area in range(len(fitted)):
        slopes[:] = 0.0
        for cell in range(fitted.shape[1]):
            group, share, weight = cells[cell], fitted[area, cell], weights[area, cell]
            totals[group] += weight
            short[group] += weight * (goals[group] - share)
            slopes[group] += weight * share * (1 - share)
        slope = slopes.sum()
        undone = 0.0 if np.isnan(area_goals[area]) or slope == 0 else 1 / slope
        for group in range(groups):
            schur[group, group] += slopes[group]
            for other in range(groups):
                schur[group, other] -= slopes[group] * slopes[other] * undone
    miss = 0.0
    for group in range(groups):
        if np.isnan(goals[group]):
            schur[group, :] = schur[:, group] = short[group] = 0.0
        else:
            miss = max(miss, abs(short[group]) / totals[group])
        schur[group, group] += 1e-14
    return np.linalg.solve(schur, short).astype(np.float64), miss
