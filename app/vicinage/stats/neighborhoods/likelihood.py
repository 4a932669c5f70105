"""The likelihood with each respondent's effect integrated out, for many draws at once.

With hazards h = exp(terms · weights), a respondent with the effect u has the likelihood

    exp(−eᵘ Σ h over included rows) × Π (1 − exp(−eᵘ h)) over excluded rows,

so the included rows collapse to one sum, and quadrature over u visits only the excluded ones.
The inner loops run across draws, in single precision, so that the compiler vectorizes them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vicinage.compilation import njit
from vicinage.stats.neighborhoods.values import Numbers

Singles = NDArray[np.float32]

_FAST = {"contract", "nnan", "ninf", "nsz"}
_TILE_ROWS = 32
_MOST_NODES = 25


class Rows(NamedTuple):
    """Respondent `i` has the rows `indptr[i]:indptr[i + 1]`."""

    matrix: Singles
    included: NDArray[np.bool_]
    indptr: NDArray[np.int64]


def _quadrature_rules() -> tuple[Numbers, Numbers]:
    """Row n has the n Gauss-Hermite nodes, and log weights that suit any integrand."""
    nodes, log_weights = np.zeros((2, _MOST_NODES + 1, _MOST_NODES))
    for count in range(1, _MOST_NODES + 1):
        points, weights = np.polynomial.hermite_e.hermegauss(count)
        nodes[count, :count] = points
        log_weights[count, :count] = np.log(weights / weights.sum()) + points**2 / 2
    return nodes, log_weights


NODES, LOG_WEIGHTS = _quadrature_rules()


@njit(cache=True, nogil=True)
def node_count(curvature: float) -> int:
    """The more a drawing says about its effect, the nearer to normal that is."""
    return 5 if curvature > 20 else 9 if curvature > 5 else _MOST_NODES


@njit(cache=True, nogil=True, fastmath=_FAST, inline="always")
def _split_exp(x: np.float32) -> tuple[np.float32, np.float32]:
    """eˣ as power × (1 + rest). The C library's exp would keep the loop from vectorizing."""
    single = np.float32
    x = min(max(x, single(-40)), single(40))
    whole = np.floor(x * single(1.442695041) + single(0.5))
    r = x - whole * single(0.693359375) + whole * single(2.12194440e-4)
    series = single(1 / 120) + r * (single(1 / 720) + r * single(1 / 5040))
    series = single(1 / 2) + r * (single(1 / 6) + r * (single(1 / 24) + r * series))
    return np.int32((np.int32(whole) + 127) << 23).view(np.float32), r + r * r * series


@njit(cache=True, nogil=True, fastmath=_FAST, inline="always")
def _exp(x: np.float32) -> np.float32:
    power, rest = _split_exp(x)
    return power + power * rest


@njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")
def log_likelihoods(rows: Rows, respondent: int, weights: Singles, effects: Singles) -> Numbers:
    """One respondent's, for each of `effects[node, draw]`, given `weights[term, draw]`."""
    nodes, draws = effects.shape
    multipliers = np.empty((nodes, draws), np.float32)
    for node in range(nodes):
        for draw in range(draws):
            multipliers[node, draw] = _exp(effects[node, draw])
    # The product over excluded rows is kept as mantissa and exponent: one logarithm serves all.
    mantissas = np.ones((nodes, draws), np.float32)
    exponents = np.zeros((nodes, draws), np.int32)
    included_sum = np.zeros(draws, np.float32)
    tile = np.empty((_TILE_ROWS, draws), np.float32)
    end = rows.indptr[respondent + 1]
    for start in range(rows.indptr[respondent], end, _TILE_ROWS):
        count = min(_TILE_ROWS, end - start)
        np.dot(rows.matrix[start : start + count], weights, tile[:count])
        for row in range(count):
            values = tile[row]
            if rows.included[start + row]:
                for draw in range(draws):
                    included_sum[draw] += _exp(values[draw])
                continue
            for draw in range(draws):
                values[draw] = _exp(values[draw])
            for node in range(nodes):
                multiplier, mantissa, exponent = multipliers[node], mantissas[node], exponents[node]
                for draw in range(draws):
                    power, rest = _split_exp(-values[draw] * multiplier[draw])
                    product = mantissa[draw] * (np.float32(1) - power - power * rest)
                    bits = np.float32(product).view(np.int32)
                    exponent[draw] += np.int32((bits >> 23) - 127)
                    mantissa[draw] = np.int32(bits & 0x7FFFFF | 0x3F800000).view(np.float32)
    result = np.empty((nodes, draws))
    for node in range(nodes):
        for draw in range(draws):
            hazard = np.float64(included_sum[draw]) * multipliers[node, draw]
            excluded = exponents[node, draw] * np.log(2.0) + _log_mantissa(mantissas[node, draw])
            result[node, draw] = excluded - hazard
    return result


@njit(cache=True, nogil=True, fastmath=_FAST, inline="always", error_model="numpy")
def _log_mantissa(mantissa: float) -> float:
    """The logarithm of a number from 1 to 2, by the series of artanh around √2."""
    t = (mantissa - np.sqrt(2.0)) / (mantissa + np.sqrt(2.0))
    s = t * t
    return float(np.log(2.0) / 2 + 2 * t * (1 + s * (1 / 3 + s * (1 / 5 + s * (1 / 7 + s / 9)))))


@njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")
def marginal_log_likelihood(
    rows: Rows,
    first: int,
    weights: Singles,
    respondent_sd: Numbers,
    centers: Numbers,
    spreads: Numbers,
    curvatures: Numbers,
) -> Numbers:
    """For each draw, summed over the respondents from `first` on that the arrays cover.

    `centers[respondent, draw]` and `spreads` say roughly where each effect lies.
    """
    draws = len(respondent_sd)
    total = np.zeros(draws)
    for index in range(len(centers)):
        count = node_count(curvatures[index])
        effects = np.empty((count, draws), np.float32)
        for node in range(count):
            for draw in range(draws):
                offset = spreads[index, draw] * NODES[count, node]
                effects[node, draw] = centers[index, draw] + offset
        terms = log_likelihoods(rows, first + index, weights, effects)
        largest = np.full(draws, -1e300)
        for node in range(count):
            for draw in range(draws):
                standardized = effects[node, draw] / respondent_sd[draw]
                terms[node, draw] += LOG_WEIGHTS[count, node] - standardized**2 / 2
                largest[draw] = max(largest[draw], terms[node, draw])
        sums = np.zeros(draws, np.float32)
        for node in range(count):
            for draw in range(draws):
                sums[draw] += _exp(np.float32(terms[node, draw] - largest[draw]))
        for draw in range(draws):
            width = spreads[index, draw] / respondent_sd[draw]
            total[draw] += largest[draw] + np.log(sums[draw] * width)
    return total
