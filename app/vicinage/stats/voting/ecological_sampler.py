"""Samples each precinct's table of groups by choices, given its two margins.

A group's row in a precinct is multinomial with Dirichlet chances, which are integrated out. Every
table that the chain visits has the precinct's margins, so no draw breaks the bounds. Each
Dirichlet parameter has a gamma prior, the same as PyEI's default.
"""

from math import lgamma

import numpy as np
from numpy.typing import NDArray

from vicinage.compilation import njit

Counts = NDArray[np.int64]
Array = NDArray[np.float64]

PRIOR_SHAPE = 4.0
PRIOR_SCALE = 2.0


@njit(cache=True, nogil=True, error_model="numpy")
def run_chain(
    tables: Counts, alpha: Array, draws: int, sweeps: int, random: np.random.Generator
) -> Counts:
    """Advance `tables` (precincts × groups × choices) and `alpha` in place, and return the sum
    of the tables after every `sweeps` sweeps."""
    sizes = tables.sum(axis=2)
    log_factorials = np.array([lgamma(count + 1.0) for count in range(sizes.max() + 1)])
    totals = np.empty((draws, *alpha.shape), np.int64)
    # Each cell's log Γ(count + α), kept in step with both.
    gammas = np.empty(tables.shape)
    for precinct, group, choice in np.ndindex(tables.shape):
        gammas[precinct, group, choice] = lgamma(
            tables[precinct, group, choice] + alpha[group, choice]
        )
    for draw in range(draws):
        for _ in range(sweeps):
            for precinct in range(len(tables)):
                _swap(tables[precinct], gammas[precinct], alpha, log_factorials, random)
            for group in range(len(alpha)):
                _resize(tables, gammas, sizes, alpha, group, random)
                for _ in range(alpha.shape[1]):
                    _transfer(tables, gammas, sizes, alpha, group, log_factorials, random)
        totals[draw] = tables.sum(axis=0)
    return totals


@njit(cache=True, nogil=True, inline="always")
def _another(taken: int, count: int, random: np.random.Generator) -> int:
    return (taken + 1 + int(random.random() * (count - 1))) % count


@njit(cache=True, nogil=True, error_model="numpy", inline="always")
def _swap(
    table: Counts, gammas: Array, alpha: Array, log_factorials: Array, random: np.random.Generator
) -> None:
    """Metropolis moves around the corners of 2 × 2 parts of one table, which keep its margins."""
    groups, choices = table.shape
    for top in range(groups):
        for left in range(choices):
            bottom, right = _another(top, groups, random), _another(left, choices, random)
            a, b, c, d = (
                table[top, left],
                table[top, right],
                table[bottom, left],
                table[bottom, right],
            )
            least, most = -min(a, d), min(b, c)
            if least == most:
                continue
            # Half the moves go anywhere in the range, and half take a step of any order of size.
            pick = 4 * random.random()
            if pick < 2:
                move = least + int(pick / 2 * (most - least + 1))
            else:
                move = int((most - least + 1.0) ** (pick % 1)) * (1 if pick < 3 else -1)
            if move == 0 or move < least or move > most:
                continue
            new_a, new_b = lgamma(a + move + alpha[top, left]), lgamma(b - move + alpha[top, right])
            new_c = lgamma(c - move + alpha[bottom, left])
            new_d = lgamma(d + move + alpha[bottom, right])
            gain = new_a + new_b + new_c + new_d
            gain -= (
                gammas[top, left]
                + gammas[top, right]
                + gammas[bottom, left]
                + gammas[bottom, right]
            )
            gain += log_factorials[a] + log_factorials[b] + log_factorials[c] + log_factorials[d]
            gain -= log_factorials[a + move] + log_factorials[b - move]
            gain -= log_factorials[c - move] + log_factorials[d + move]
            if gain > -random.standard_exponential():
                table[top, left], table[top, right] = a + move, b - move
                table[bottom, left], table[bottom, right] = c - move, d + move
                gammas[top, left], gammas[top, right] = new_a, new_b
                gammas[bottom, left], gammas[bottom, right] = new_c, new_d


@njit(cache=True, nogil=True, error_model="numpy")
def _resize(
    tables: Counts,
    gammas: Array,
    sizes: Counts,
    alpha: Array,
    group: int,
    random: np.random.Generator,
) -> None:
    """A Metropolis move that scales all of one group's parameters, and leaves the tables alone."""
    precincts, _, choices = tables.shape
    stretch = random.standard_normal() * 2 / np.sqrt(precincts)
    old, new = alpha[group], alpha[group] * np.exp(stretch)
    old_sum, new_sum = old.sum(), new.sum()
    gain = PRIOR_SHAPE * choices * stretch - (new_sum - old_sum) / PRIOR_SCALE
    gain += precincts * (lgamma(new_sum) - lgamma(old_sum))
    for choice in range(choices):
        gain -= precincts * (lgamma(new[choice]) - lgamma(old[choice]))
    moved = np.empty((precincts, choices))
    for precinct in range(precincts):
        gain -= lgamma(sizes[precinct, group] + new_sum) - lgamma(sizes[precinct, group] + old_sum)
        for choice in range(choices):
            moved[precinct, choice] = lgamma(tables[precinct, group, choice] + new[choice])
            gain += moved[precinct, choice] - gammas[precinct, group, choice]
    if gain > -random.standard_exponential():
        alpha[group], gammas[:, group] = new, moved


@njit(cache=True, nogil=True, error_model="numpy")
def _transfer(
    tables: Counts,
    gammas: Array,
    sizes: Counts,
    alpha: Array,
    group: int,
    log_factorials: Array,
    random: np.random.Generator,
) -> None:
    """Move part of one of a group's parameters to another, and its people along with it.

    Where a count is small, it and its parameter hold each other in place, and moving either alone
    is slow. There a beta-binomial part of the count moves too, which leaves the group's own
    probability as it was, and another group moves the other way.
    """
    precincts, _, choices = tables.shape
    source = int(random.random() * choices)
    sink = _another(source, choices, random)
    giving, taking = alpha[group, source], alpha[group, sink]
    ratio = np.exp(-3.5 * random.random())
    part = ratio * min(giving / (1 + ratio), taking)
    kept, taken = giving - part, taking + part
    # The move and its reverse have these parameters in common, so they choose the same partners.
    common = alpha.copy()
    common[group, source] = kept
    caution = np.exp(0.7 - 1.7 * random.random())
    partners = _partners(tables, sizes, common, group, source, sink, caution)

    gain = (PRIOR_SHAPE - 1) * np.log(kept * taken / (giving * taking))
    gain += np.log1p(ratio) * np.sign(kept - taking)
    constant = lgamma(giving) + lgamma(taking) - lgamma(kept) - lgamma(taken)
    moves = np.zeros(precincts, np.int64)
    for precinct in range(precincts):
        partner, count = partners[precinct], tables[precinct, group, source]
        if partner == group:
            gain += constant + lgamma(count + kept) + lgamma(tables[precinct, group, sink] + taken)
            gain -= gammas[precinct, group, source] + gammas[precinct, group, sink]
        elif count > 0:
            move = random.binomial(count, random.beta(part, kept))
            if move == 0:
                continue
            if move > tables[precinct, partner, sink]:
                return
            moves[precinct] = move
            for choice, change in ((source, move), (sink, -move)):
                count = tables[precinct, partner, choice]
                gain += lgamma(count + change + alpha[partner, choice])
                gain += log_factorials[count] - log_factorials[count + change]
                gain -= gammas[precinct, partner, choice]
    if not gain > -random.standard_exponential():
        return
    alpha[group, source], alpha[group, sink] = kept, taken
    for precinct in range(precincts):
        move = moves[precinct]
        for row, change in ((group, -move), (partners[precinct], move)):
            tables[precinct, row, source] += change
            tables[precinct, row, sink] -= change
            for choice in (source, sink):
                gammas[precinct, row, choice] = lgamma(
                    tables[precinct, row, choice] + alpha[row, choice]
                )
            if not move:
                break


@njit(cache=True, nogil=True, error_model="numpy")
def _partners(
    tables: Counts, sizes: Counts, alpha: Array, group: int, source: int, sink: int, caution: float
) -> Counts:
    """In each precinct, the group whose two counts are freest to vary, judged from the margins
    alone. It is `group` itself where no other is much freer."""
    groups = len(alpha)
    totals = alpha.sum(axis=1)
    source_means, sink_means = alpha[:, source] / totals, alpha[:, sink] / totals
    # A count's spread is its mean over √α, but under a small α it is nearly always zero.
    source_room = source_means * np.exp(-0.5 / alpha[:, source]) / np.sqrt(alpha[:, source])
    sink_room = sink_means * np.exp(-0.5 / alpha[:, sink]) / np.sqrt(alpha[:, sink])
    own = caution * np.sqrt(min(alpha[group, source], alpha[group, sink])) / totals[group]
    partners = np.full(len(tables), group)
    for precinct in range(len(tables)):
        source_cast = sink_cast = source_expected = sink_expected = 0.0
        for row in range(groups):
            source_cast += tables[precinct, row, source]
            sink_cast += tables[precinct, row, sink]
            source_expected += sizes[precinct, row] * source_means[row]
            sink_expected += sizes[precinct, row] * sink_means[row]
        source_scale, sink_scale = source_cast / source_expected, sink_cast / sink_expected
        most = sizes[precinct, group] * own
        for row in range(groups):
            room = min(source_room[row] * source_scale, sink_room[row] * sink_scale)
            if row != group and sizes[precinct, row] * room > most:
                partners[precinct], most = row, sizes[precinct, row] * room
    return partners
