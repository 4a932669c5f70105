"""A fit's parameters, on the linear predictor's scale and on the paper's."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from vicinage.stats.neighborhoods.fit import Fit
from vicinage.stats.neighborhoods.values import Numbers
from vicinage.stats.netcdf import posterior_netcdf

_QUANTILES = {"median": 0.5, "lower_50": 0.25, "upper_50": 0.75, "lower_90": 0.05, "upper_90": 0.95}


def summarize(draws: Numbers) -> pd.DataFrame:
    """A row for each column of draws: mean, SD, median, and central 50% and 90% intervals."""
    quantiles = np.quantile(draws, list(_QUANTILES.values()), axis=0)
    moments = {"mean": draws.mean(axis=0), "sd": draws.std(axis=0, ddof=1)}
    return pd.DataFrame(moments | dict(zip(_QUANTILES, quantiles, strict=True)))


def parameter_draws(fit: Fit) -> dict[str, Numbers]:
    coefficients = dict(zip(fit.model.terms.names, fit.model.coefficients.T, strict=True))
    return coefficients | {"respondent_sd": fit.model.respondent_sd, **fit.group_sds}


def coefficient_table(fit: Fit) -> pd.DataFrame:
    """A positive coefficient makes a block less likely to be included."""
    clustered = pd.Series(fit.clustered_sds, index=fit.model.terms.names)
    table = _by_term(parameter_draws(fit))
    return table.assign(clustered_sd=table["term"].map(clustered))


def paper_scale_table(fit: Fit) -> pd.DataFrame:
    """The kernel's sharpness α and length L in meters, and every other parameter over α."""
    draws = parameter_draws(fit)
    intercept, alpha = draws.pop("intercept"), draws.pop("log_distance")
    divided = {name: values / alpha for name, values in draws.items()}
    # Where α can be near 0 the length has no mean, and only its quantiles are of use.
    length = np.exp(np.clip(-intercept / alpha, -300, 300))
    return _by_term({"alpha": alpha, "length": length} | divided)


def _by_term(draws: Mapping[str, Numbers]) -> pd.DataFrame:
    table = summarize(np.column_stack(list(draws.values())))
    table.insert(0, "term", list(draws))
    return table


def arviz_file(fit: Fit) -> bytes:
    """The posterior draws, with nothing about any one respondent."""
    draws = {"coefficients": fit.model.coefficients, "respondent_sd": fit.model.respondent_sd}
    by_chain = {
        name: values.reshape(fit.chains, -1, *values.shape[1:])
        for name, values in (draws | dict(fit.group_sds)).items()
    }
    return posterior_netcdf(by_chain, {"coefficients": ["term"]}, {"term": fit.model.terms.names})


def respondent_table(fit: Fit) -> pd.DataFrame:
    """A respondent with a positive effect draws a smaller neighborhood than others like them."""
    tables = [
        pd.DataFrame(
            {
                "study": frame.sample.study,
                "id": frame.sample.drawings.respondents["id"],
                "blocks": frame.sample.drawings.sizes,
                "rows": np.diff(frame.indptr),
                "unreachable": frame.unreachable,
            }
        )
        for frame in fit.dataset.frames
    ]
    table = pd.concat(tables, ignore_index=True)
    return table.assign(effect_mean=fit.effect_means, effect_sd=fit.effect_sds)
