"""How well a fit follows its own rows: binned residuals, and the area under the ROC curve."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vicinage.stats.neighborhoods.fit import Fit
from vicinage.stats.neighborhoods.values import Numbers

_MOST_BINS = 40
_LEAST_BIN_ROWS = 50


def residual_table(fit: Fit) -> pd.DataFrame:
    """Inclusion observed and expected, in bins of fitted probability and in bins of distance.

    If the model is right, about 95% of the residuals lie within their `bound`.
    """
    included = fit.dataset.included
    expected = np.exp(-np.exp(np.minimum(fit.linear_predictor, 10)))
    distances = np.concatenate([frame.distances for frame in fit.dataset.frames])
    tables = [
        _binned(values, included, expected).assign(by=by)
        for by, values in (("probability", expected), ("distance", distances))
    ]
    columns = ["by", "value", "rows", "observed", "expected", "residual", "bound"]
    return pd.concat(tables, ignore_index=True)[columns]


def _binned(values: Numbers, included: NDArray[np.bool_], expected: Numbers) -> pd.DataFrame:
    count = np.clip(len(values) // _LEAST_BIN_ROWS, 1, _MOST_BINS)
    edges = np.sort(values)[np.arange(1, count) * len(values) // count]
    bins = np.searchsorted(edges, values)
    sums = {
        "value": values,
        "observed": included,
        "expected": expected,
        "variance": expected * (1 - expected),
    }
    rows = np.bincount(bins)
    table = pd.DataFrame({name: np.bincount(bins, column) for name, column in sums.items()})
    table, rows = table[rows > 0], rows[rows > 0]
    table = table.div(rows, axis=0)
    return table.assign(
        rows=rows,
        residual=table["observed"] - table["expected"],
        bound=2 * np.sqrt(table["variance"] / rows),
    )


def area_under_curve(fit: Fit) -> float:
    """The chance that an included row is rated likelier to be included than an excluded one."""
    included = fit.dataset.included
    inside, outside = (np.sort(fit.linear_predictor[rows]) for rows in (included, ~included))
    below = np.searchsorted(inside, outside, "left") + np.searchsorted(inside, outside, "right")
    return float(below.mean() / 2 / len(inside))
