"""A fitted model, as simulation reads it. It holds nothing about any one respondent."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from vicinage.errors import InvalidInput
from vicinage.stats.neighborhoods.terms import Terms
from vicinage.stats.neighborhoods.values import Numbers


@dataclass(frozen=True, eq=False)
class Model:
    """A block that is considered is included with probability exp(−exp(terms · coefficients + u)).

    The respondent's effect u is normal, with mean 0 and SD `respondent_sd`.
    """

    terms: Terms
    coefficients: Numbers
    """One row for each posterior draw, one column for each of `terms.names`."""
    respondent_sd: Numbers

    @classmethod
    def known(cls, terms: Terms, values: Mapping[str, float], respondent_sd: float) -> "Model":
        """A model of one draw, to simulate from. Terms that are not named are 0."""
        if unknown := sorted(set(values) - set(terms.names)):
            raise InvalidInput(
                f"The model has no term {unknown[0]!r}. Its terms are: {', '.join(terms.names)}."
            )
        coefficients = np.array([[values.get(name, 0.0) for name in terms.names]], dtype=np.float64)
        return cls(terms, coefficients, np.array([respondent_sd], dtype=np.float64))
