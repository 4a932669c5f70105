"""The `evaluate` job: how well a fit predicts drawings that it did and did not see."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.errors import InvalidInput
from vicinage.geo.drawings import Drawings
from vicinage.jobs.context import JobContext
from vicinage.jobs.fits import StoredFit, load_fit
from vicinage.jobs.inputs import read_samples
from vicinage.jobs.kind import JobKind, Output, Parameters, Result
from vicinage.jobs.kinds.fit import FitParameters
from vicinage.jobs.lifecycle import get_job
from vicinage.jobs.modeling import DrawingsParameters, has_many_respondents
from vicinage.jobs.references import FitId, StudyName, Where, seed_field
from vicinage.progress import within
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.studies import access

_USUAL_UNITS = ("tract", "zip", "zcta")


class EvaluateParameters(Parameters):
    fit: FitId
    """The fit whose predictions are scored."""
    study: StudyName | None = None
    """The study whose drawings to predict, on any geography. Left out, the fit's own."""
    where: Where = Field(default={})
    folds: int | None = Field(default=None, ge=2, le=20)
    """Cross-validate instead: split the fit's respondents so many ways, and refit without each."""
    units: list[str] | None = Field(default=None, max_length=20)
    """Block attributes whose areas are scored too. Left out: tract, and any zip or zcta."""
    simulations: int = Field(default=100, ge=10, le=2000)
    """For each respondent."""
    seed: int = seed_field()

    @model_validator(mode="after")
    def _folds_stand_alone(self) -> Self:
        if self.folds and (self.where or self.study):
            raise ValueError("folds splits the fit's own respondents: leave out where and study")
        return self


class _Trial(NamedTuple):
    model: Model
    fitted: Sample
    drawings: Drawings
    teacher: Sample
    """Whose drawings choose the fixed circle's radius: never those that were held out."""


def run(parameters: EvaluateParameters, context: JobContext) -> Result:
    from vicinage.stats.neighborhoods.evaluate import best_radius, evaluate
    from vicinage.stats.neighborhoods.scorecard import scorecard

    context.progress(0, "Reading the fit and the drawings")
    fit, left_out = load_fit(context, parameters.fit), Counter[str]()
    if parameters.folds:
        trials = list(_cross_validation(fit, parameters.folds, parameters.seed, context, left_out))
    else:
        trials = list(_as_fitted(fit, parameters, context, left_out))
    trials = [trial for trial in trials if len(trial.drawings) and len(trial.teacher.drawings)]
    if not trials:
        reasons = "".join(f" {reason}: {count:,}." for reason, count in left_out.items())
        raise InvalidInput(f"No drawing is left to score.{reasons}")

    evaluations, radii = [], []
    for done, (model, fitted, drawings, teacher) in enumerate(trials):
        usual = [unit for unit in fitted.blockmap.attributes if str(unit).lower() in _USUAL_UNITS]
        units = usual if parameters.units is None else parameters.units
        radii.append(best_radius(teacher.blockmap, teacher.drawings))
        span = 0.3 + 0.65 * np.array([done, done + 1]) / len(trials)
        evaluations.append(
            evaluate(
                model,
                fitted,
                drawings,
                seed=parameters.seed + done,
                radius=radii[-1],
                units=list(dict.fromkeys(map(str, units))),
                simulations=parameters.simulations,
                progress=within(context.progress, *span.tolist()),
            )
        )

    def by_study(tables: Iterator[pd.DataFrame]) -> pd.DataFrame:
        studies = [trial.fitted.study for trial in trials]
        return pd.concat(tables, keys=studies, names=["study"]).reset_index("study")

    card = scorecard(evaluations)
    outputs = {
        "comparison": card.comparison,
        "calibration": card.calibration,
        "scores": by_study(each.scores for each in evaluations),
        "checks": by_study(each.checks for each in evaluations),
    }
    summary = {f"{sample}_sample": figures for sample, figures in card.headlines.items()}
    circle = {"fixed_circle_meters": float(np.median(radii))}
    return Result(outputs, {**summary, **circle, "left_out": dict(left_out)})


def _as_fitted(
    fit: StoredFit, parameters: EvaluateParameters, context: JobContext, left_out: Counter[str]
) -> Iterator[_Trial]:
    from vicinage.stats.neighborhoods.frame import predictable

    studies = [parameters.study] if parameters.study else [each.study for each in fit.samples]
    samples, unread = read_samples(context, studies, parameters.where)
    left_out.update(unread)
    for sample in samples:
        kept, unusable = predictable(sample, fit.model.terms)
        left_out.update(unusable)
        teacher = max(
            fit.samples, key=lambda each: (each.study == sample.study, each.city == sample.city)
        )
        fitted = replace(teacher, study=sample.study)
        if teacher.city != sample.city:
            fitted = sample.select(np.zeros(len(sample.drawings), dtype=bool))
        # The model sees the geography as it was fitted, but units may have been added since.
        attributes = {**sample.blockmap.attributes, **fitted.blockmap.attributes}
        blockmap = replace(fitted.blockmap, attributes=pd.DataFrame(attributes))
        yield _Trial(fit.model, replace(fitted, blockmap=blockmap), kept.drawings, teacher)


def _cross_validation(
    fit: StoredFit, folds: int, seed: int, context: JobContext, left_out: Counter[str]
) -> Iterator[_Trial]:
    from vicinage.stats.neighborhoods.fit import fit_model
    from vicinage.stats.neighborhoods.frame import predictable

    settings, rng = FitParameters.model_validate(fit.parameters), np.random.default_rng(seed)
    splits = [(each, rng.permutation(len(each.drawings)) % folds) for each in fit.samples]
    for fold in range(folds):
        refit = fit_model(
            settings.model,
            [sample.select(split != fold) for sample, split in splits],
            seed=seed,
            priors=settings.priors,
            engine=settings.engine,
            draws=settings.draws,
            progress=within(context.progress, 0.3 * fold / folds, 0.3 * (fold + 1) / folds),
        )
        if failed := [check for check in refit.diagnostics if not check.passed]:
            raise InvalidInput(f"The fit without fold {fold + 1} failed. {failed[0].message}")
        for sample, split in splits:
            fitted = sample.select(split != fold)
            held_out, unusable = predictable(sample.select(split == fold), refit.model.terms)
            left_out.update(unusable)
            yield _Trial(refit.model, fitted, held_out.drawings, fitted)


def _studies(parameters: EvaluateParameters, session: Session) -> list[str]:
    if parameters.study:
        return [parameters.study]
    return list(get_job(session, parameters.fit).sources_of("study"))


def _check(parameters: EvaluateParameters, session: Session, account: Account) -> None:
    for study in _studies(parameters, session):
        access.require(session, account, "study", study)


def _is_long(parameters: EvaluateParameters, session: Session) -> bool:
    first, *others = _studies(parameters, session)
    many = has_many_respondents(DrawingsParameters(study=first, other_studies=others), session)
    return many or bool(parameters.folds)


KIND = JobKind(
    name="evaluate",
    title="Evaluate predictions",
    description="Scores a fit against real drawings, beside circles, tracts and other units.",
    parameters=EvaluateParameters,
    example={"fit": "0123456789abcdef", "folds": 5},
    outputs=[
        Output("comparison", "Mean precision, recall and F1 of each method, in and out of sample."),
        Output("calibration", "How often blocks were drawn, by their predicted probability."),
        Output("scores", "Precision, recall and F1 for each respondent and method.", personal=True),
        Output("checks", "Each respondent's Brier score and rank in size.", personal=True),
    ],
    run=run,
    check=_check,
    is_long=_is_long,
    methods="Following McCartan, Brown and Imai (2024), we simulated each respondent's neighborhood"
    " many times and took the median precision, recall and F1, counting blocks. Each simulation was"
    " paired with the circle around the home that just reaches its farthest block. We also scored"
    " the best single map, fixed geographic units, and the circle whose radius did best on the"
    " fitted drawings. Respondents were wholly in or wholly out of the fit.",
)
