"""What a reader should know about a fit, even when its draws are sound."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vicinage.diagnostics import Diagnostic
from vicinage.stats.neighborhoods.laplace import Laplace
from vicinage.stats.neighborhoods.leverage import loose_directions
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.values import Numbers

_NOTABLE_RATIO = 1.5


def separating_terms(laplace: Laplace) -> NDArray[np.bool_]:
    """Which coefficients the drawings bound on one side only."""
    _, steps, loose = loose_directions(laplace, least_sd=2)
    variances = (laplace.posterior.to_coefficients @ steps) ** 2
    return np.asarray(variances[:, len(steps) - loose :].sum(axis=1) > variances.sum(axis=1) / 2)


def caveats(
    model: Model, separating: NDArray[np.bool_], clustered_sds: Numbers
) -> Iterator[Diagnostic]:
    names = np.array(model.terms.names)
    if separating.any():
        yield Diagnostic(
            name="separation",
            passed=True,
            message=f"The drawings bound {', '.join(names[separating])} on one side only, so the"
            " prior decides the size. Read the sign there, and not the mean.",
        )

    ratios = np.nan_to_num(clustered_sds / model.coefficients.std(axis=0))
    if ratios.max() > _NOTABLE_RATIO:
        yield Diagnostic(
            name="clustering",
            passed=True,
            value=ratios.max(),
            message="A respondent's blocks are less independent than the model assumes, so its"
            f" intervals are too narrow: by a factor of {ratios.max():.1f} for"
            f" {names[ratios.argmax()]}. Judge each term by its clustered_sd.",
        )
