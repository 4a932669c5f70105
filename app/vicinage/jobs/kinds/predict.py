"""The `predict` job: people's likely neighborhoods, and how they would change."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal, Self

import geopandas as gpd
import numpy as np
import pandas as pd
from pydantic import Field, model_validator
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.db.uploads import Upload
from vicinage.errors import InvalidInput, TooLarge
from vicinage.jobs.context import JobContext
from vicinage.jobs.fits import StoredFit, load_fit
from vicinage.jobs.fitted import SimulationParameters, check_blocks, chosen_sample
from vicinage.jobs.homes import read_homes
from vicinage.jobs.inputs import read_drawings
from vicinage.jobs.kind import JobKind, Output, Result
from vicinage.jobs.lifecycle import get_job
from vicinage.jobs.references import FileId, FitId, Where
from vicinage.progress import within
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.studies import access
from vicinage.studies.geographies import dissolve, get_geography
from vicinage.studies.studies import get_study
from vicinage.studies.traits import derive_traits, matching

if TYPE_CHECKING:
    from vicinage.stats.neighborhoods.forecast import People, WhatIf

MAX_SIMULATIONS = 5_000_000
"""For all homes together."""
_QUICK_SIMULATIONS = 1_000_000
_LEAST_BYTES_A_HOME = 16

Values = Annotated[dict[str, str | float], Field(max_length=100)]


class PredictParameters(SimulationParameters):
    homes: FileId | None = None
    """A table of `id`, `home` (a GEOID, or `lon` and `lat`) and traits. Left out, the fit's own
    respondents."""
    where: Where = Field(default={})
    simulations: int = Field(default=100, ge=10, le=5000)
    """For each home."""
    keep: int = Field(default=1, ge=1, le=5000)
    """How many of each home's simulated neighborhoods to list."""
    min_probability: float = Field(default=0.05, ge=0, le=1)
    """Less likely blocks are not listed. 0 lists each that any simulation holds."""
    own_effects: bool = True
    """Whether respondents of the fit keep what it learned of how large they draw."""
    shapes: bool = False
    """Also outline each best map."""
    traits: Values = Field(default={}, examples=[{"race": "Black"}])
    """What if everybody had these traits?"""
    changes: dict[str, Values] = Field(default={}, max_length=5000)
    """What if these blocks, by GEOID, had these attributes?"""
    given: dict[str, Literal["in", "out"]] = Field(default={}, max_length=20)
    """What if these blocks, by GEOID, are known to be in or out?"""
    against: FitId | None = None
    """Another fit, whose probabilities are subtracted."""

    @model_validator(mode="after")
    def _keeps_no_more_than_it_has(self) -> Self:
        if self.keep > self.simulations:
            raise ValueError("keep cannot be more than simulations")
        return self


def run(parameters: PredictParameters, context: JobContext) -> Result:
    from vicinage.stats.neighborhoods.forecast import Forecast
    from vicinage.stats.neighborhoods.predict import predict

    context.progress(0, "Reading the fit and the homes")
    fit = load_fit(context, parameters.fit)
    sample = chosen_sample(fit, parameters.study)
    other = load_fit(context, parameters.against) if parameters.against else None
    people = _people(parameters, context, sample, other.model.terms.traits if other else ())
    what_if = _what_if(parameters, sample)
    what_if.require_effect(fit.model.terms, sample.blockmap)

    def forecast(fit: StoredFit, sample: Sample, what_if: "WhatIf | None") -> Forecast:
        return Forecast(
            fit.model,
            sample,
            people,
            simulations=parameters.simulations,
            seed=parameters.seed,
            own_effects=parameters.own_effects,
            what_if=what_if,
        )

    main, reference = forecast(fit, sample, what_if), None
    if other:
        reference = forecast(other, _counterpart(other, sample), what_if)
    elif what_if:
        reference = forecast(fit, sample, None)
    prediction = predict(
        main,
        reference,
        keep=parameters.keep,
        min_probability=parameters.min_probability,
        progress=within(context.progress, 0.05, 0.9),
    )
    outputs = {
        "inclusion": prediction.inclusion,
        "sizes": prediction.sizes,
        "neighborhoods": prediction.neighborhoods,
    }
    if prediction.difference is not None:
        outputs["difference"] = prediction.difference
    if parameters.shapes:
        geography = get_geography(context.session, sample.city)
        outlines = dissolve(context.session, geography, prediction.best_maps)
        homes = prediction.sizes[["id", "home"]]
        outputs["best_maps"] = gpd.GeoDataFrame(homes, geometry=outlines, crs=4326)
    summary = {
        "geography": sample.city,
        "homes": len(people),
        "with_own_effect": int(main.has_own_effect.sum()),
        "simulations": parameters.simulations,
        "min_probability": parameters.min_probability,
    }
    return Result(outputs, summary)


def _people(
    parameters: PredictParameters, context: JobContext, sample: Sample, more_traits: Sequence[str]
) -> "People":
    from vicinage.stats.neighborhoods.forecast import People

    traits, homes = sample.drawings.respondents, sample.drawings.homes
    if parameters.homes:
        traits, homes = read_homes(context.session, context.upload(parameters.homes), sample)
    elif not {*parameters.where, *more_traits} <= set(sample.traits):
        # A fit keeps only the traits that it reads.
        current, _ = read_drawings(context, get_study(context.session, sample.study))
        others = current.respondents.set_index("id").drop(columns=traits.columns, errors="ignore")
        traits = traits.join(others, on="id")
        complete = traits.filter(list(more_traits)).notna().all(axis=1).to_numpy()
        traits, homes = traits[complete], homes[complete]
    chosen = matching(traits, parameters.where).to_numpy()
    if not chosen.any():
        raise InvalidInput("Nobody is left to predict for. Change `where`, or give `homes`.")
    if chosen.sum() * parameters.simulations > MAX_SIMULATIONS:
        raise TooLarge(
            f"{chosen.sum():,} homes with {parameters.simulations:,} simulations each are over"
            f" {MAX_SIMULATIONS:,} in all. Split the homes over several jobs."
        )
    return People(traits[chosen].reset_index(drop=True), homes[chosen])


def _what_if(parameters: PredictParameters, sample: Sample) -> "WhatIf":
    from vicinage.stats.neighborhoods.forecast import WhatIf

    changed = sample.blockmap.require(parameters.changes)
    given = sample.blockmap.require(parameters.given)
    answers = pd.DataFrame([parameters.traits], dtype=str).replace(r"\.0$", "", regex=True)
    return WhatIf(
        {str(trait): values.iloc[0] for trait, values in derive_traits(answers, {}).items()},
        dict(zip(changed.tolist(), parameters.changes.values(), strict=True)),
        {
            block: side == "in"
            for block, side in zip(given.tolist(), parameters.given.values(), strict=True)
        },
    )


def _counterpart(other: StoredFit, sample: Sample) -> Sample:
    """The other fit's sample of the same study or, failing that, of the same geography."""
    for candidate in sorted(other.samples, key=lambda each: each.study != sample.study):
        if np.array_equal(candidate.blockmap.geoids, sample.blockmap.geoids):
            return candidate
    raise InvalidInput(f"The fit in `against` has no study on the blocks of {sample.city}.")


def _check(parameters: PredictParameters, session: Session, account: Account) -> None:
    check_blocks(parameters, session, [*parameters.changes, *parameters.given])
    if not parameters.homes:
        for study in get_job(session, parameters.fit).sources_of("study"):
            access.require(session, account, "study", study)


def _is_long(parameters: PredictParameters, session: Session) -> bool:
    homes: int = get_job(session, parameters.fit).summary["respondents"]
    if parameters.homes:
        homes = session.get_one(Upload, parameters.homes).size // _LEAST_BYTES_A_HOME
    return homes * parameters.simulations * (10 if parameters.given else 1) > _QUICK_SIMULATIONS


def _warm_up() -> None:
    from vicinage.stats.neighborhoods.rehearsal import rehearse

    rehearse()


KIND = JobKind(
    name="predict",
    title="Predict neighborhoods",
    description="Simulates the neighborhoods of respondents or of new homes, with what-ifs.",
    parameters=PredictParameters,
    example={"fit": "0123456789abcdef", "simulations": 100},
    outputs=[
        Output("inclusion", "Each block's probability, and 1 if in the best map.", personal=True),
        Output("sizes", "Each home's likely blocks, people and area.", personal=True),
        Output("neighborhoods", "The blocks of some simulated neighborhoods.", personal=True),
        Output("difference", "What the what-if or the other fit changes.", personal=True),
        Output("best_maps", "The outline of each best map.", "map", personal=True),
    ],
    run=run,
    check=_check,
    is_long=_is_long,
    warm_up=_warm_up,
    methods="We simulated neighborhoods from the posterior predictive distribution of the model of"
    " McCartan, Brown and Imai (2024), each from its own posterior draw. Respondents of the fit"
    " had effects drawn from their posterior, and other people new ones. A block's probability is"
    " the share of simulations that hold it. The best map is the piece around the home above the"
    " threshold that gave the highest mean F1 against the simulations. Conditions on other blocks"
    " were imposed by rejection.",
)
