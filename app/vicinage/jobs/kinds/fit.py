"""The `fit` job: the posterior of the neighborhood model, and the tables that explain it."""

from typing import TYPE_CHECKING, Literal

import pandas as pd
from pydantic import Field
from sqlalchemy.orm import Session

from vicinage.jobs.context import JobContext
from vicinage.jobs.fits import STORED_OUTPUTS, stored_outputs
from vicinage.jobs.inputs import read_samples
from vicinage.jobs.kind import JobKind, Output, Result
from vicinage.jobs.modeling import ModelParameters, check_model, has_many_respondents
from vicinage.jobs.references import seed_field
from vicinage.progress import within
from vicinage.stats.neighborhoods.priors import Priors

if TYPE_CHECKING:
    from vicinage.stats.neighborhoods.fit import Fit


class FitParameters(ModelParameters):
    priors: Priors = Priors()
    """Left out, they are the paper's."""
    engine: Literal["auto", "fast", "nuts"] = "auto"
    """`auto` is the fast exact engine, and NUTS if that fails its checks."""
    draws: int = Field(default=1000, ge=400, le=20_000)
    """Posterior draws to keep."""
    seed: int = seed_field()


def run(parameters: FitParameters, context: JobContext) -> Result:
    from vicinage.stats.neighborhoods.fit import fit_model
    from vicinage.stats.neighborhoods.residuals import area_under_curve

    context.progress(0, "Reading the drawings")
    samples, left_out = read_samples(context, parameters.studies, parameters.where)
    fit = fit_model(
        parameters.model,
        samples,
        seed=parameters.seed,
        priors=parameters.priors,
        engine=parameters.engine,
        draws=parameters.draws,
        progress=within(context.progress, 0.05, 0.9),
    )
    context.progress(0.9, "Summarizing the draws")
    summary = {
        "engine": fit.engine,
        "draws": len(fit.model.respondent_sd),
        "auc": area_under_curve(fit),
        **fit.dataset.report(left_out),
    }
    outputs = _readable_outputs(fit) | stored_outputs(context, fit.model, fit.samples)
    return Result(outputs, summary, fit.diagnostics)


def _readable_outputs(fit: "Fit") -> dict[str, pd.DataFrame | bytes]:
    from vicinage.stats.neighborhoods import effects, estimates, residuals

    return {
        "coefficients": estimates.coefficient_table(fit),
        "effects": effects.effect_table(fit),
        "paper_scale": estimates.paper_scale_table(fit),
        "kernel": effects.kernel_table(fit),
        "residuals": residuals.residual_table(fit),
        "respondents": estimates.respondent_table(fit),
        "posterior": estimates.arviz_file(fit),
    }


def _is_long(parameters: FitParameters, session: Session) -> bool:
    return parameters.engine == "nuts" or has_many_respondents(parameters, session)


def warm_up() -> None:
    from vicinage.stats.neighborhoods.warm_up import fit_a_street

    _readable_outputs(fit_a_street())


KIND = JobKind(
    name="fit",
    title="Fit the neighborhood model",
    description="Estimates what makes people include a block in their neighborhood.",
    parameters=FitParameters,
    example={"study": "demo", "model": "baseline"},
    outputs=[
        Output("coefficients", "On the linear predictor's scale: positive means less inclusion."),
        Output("effects", "Percentage points of inclusion gained at the margin, for each group."),
        Output("paper_scale", "The kernel's alpha and length, and the coefficients over alpha."),
        Output("kernel", "The probability of inclusion by distance, in meters."),
        Output("residuals", "Observed and expected inclusion, by probability and by distance."),
        Output("respondents", "Each respondent's rows and own effect.", personal=True),
        Output("posterior", "The posterior draws, for ArviZ.", "file", ".nc"),
        *STORED_OUTPUTS,
    ],
    run=run,
    check=check_model,
    is_long=_is_long,
    warm_up=warm_up,
    methods="We fitted the model of McCartan, Brown and Imai (2024): a complementary log-log"
    " regression of each considered block's exclusion on its log distance from the home, other"
    " terms, and a normal effect for each respondent. Under the fast engine, these effects were"
    " integrated out by adaptive Gauss-Hermite quadrature, and draws from a Laplace approximation"
    " were resampled with Pareto-smoothed importance weights (Vehtari et al. 2024). Under NUTS,"
    " the model was stated in PyMC and sampled with nutpie. Effects are changes in the probability"
    " of inclusion, starting from 50%.",
)
