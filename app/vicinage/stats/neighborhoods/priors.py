"""The priors that a user can set. The defaults are those of McCartan, Brown and Imai (2024)."""

from pydantic import BaseModel, ConfigDict, Field


class _Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, frozen=True, use_attribute_docstrings=True
    )


class Spread(_Settings):
    """Student's t around 0. For an SD, its positive half."""

    scale: float = Field(2.5, ge=1e-9, le=1e6)
    df: float | None = Field(None, ge=1, le=1e6)
    """Degrees of freedom. Left out, the prior is normal."""


class Prior(Spread):
    """Student's t, or a normal."""

    mean: float = Field(0, ge=-1e6, le=1e6)


class Priors(_Settings):
    """All on the linear predictor's scale."""

    intercept: Prior = Prior(df=3)
    """For the linear predictor where every term is at its mean."""
    coefficients: Spread = Spread(df=2)
    """For each term, once all are centered, made orthogonal and scaled to an SD of 1."""
    respondent_sd: Spread = Spread(df=3)
    group_sd: Spread = Spread(scale=0.5, df=3)
    """For the SD of a pooled term among groups, with the term centered and scaled to an SD of 1."""
    terms: dict[str, Prior] = Field(default_factory=dict, max_length=200)
    """For single terms, by name and in their own units, in place of `coefficients`."""
