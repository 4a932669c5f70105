"""The `describe` job: how large the drawn neighborhoods are, and who lives in them."""

from typing import Annotated

import pandas as pd
from pydantic import Field

from vicinage.errors import InvalidInput
from vicinage.jobs.context import JobContext
from vicinage.jobs.inputs import read_samples
from vicinage.jobs.kind import JobKind, Output, Result
from vicinage.jobs.modeling import DrawingsParameters
from vicinage.stats.neighborhoods.describe import measure_drawings, summarize_groups

_USUAL_GROUPS = ("city", "study", "arm", "race", "party", "education", "homeowner")


class DescribeParameters(DrawingsParameters):
    by: list[Annotated[str, Field(max_length=200)]] = Field(default=[], max_length=50)
    """Traits to group by, beside city, study, arm, race, party, education and homeowner."""


def run(parameters: DescribeParameters, context: JobContext) -> Result:
    context.progress(0, "Reading the drawings")
    samples, left_out = read_samples(context, parameters.studies, parameters.where)
    # The home is painted from the start, so one block may mean that nothing was drawn.
    left_out["one_block"] = sum(int((one.drawings.sizes < 2).sum()) for one in samples)
    samples = [one.select(one.drawings.sizes > 1) for one in samples]
    samples = [one for one in samples if len(one.drawings)]
    if not samples:
        raise InvalidInput("There is no drawing of two blocks or more. Collect or import some.")

    context.progress(0.5, "Measuring the drawings")
    measures = pd.concat([measure_drawings(one) for one in samples], ignore_index=True)
    traits = pd.concat([one.traits for one in samples], ignore_index=True)
    varying = [name for name in _USUAL_GROUPS if name in traits and traits[name].nunique() > 1]
    groups = summarize_groups(measures, traits, list(dict.fromkeys(varying + parameters.by)))
    studies = [one.study for one in samples for _ in range(len(one.drawings))]
    whose = pd.DataFrame({"study": studies, "id": traits["id"]})
    overall = groups[groups["by"] == "all"].set_index("measure")["median"].dropna()
    return Result(
        {"summary": groups, "neighborhoods": pd.concat([whose, measures], axis=1)},
        {"respondents": len(measures), "left_out": dict(+left_out), "medians": overall.to_dict()},
    )


KIND = JobKind(
    name="describe",
    title="Describe the drawings",
    description="The population, area, race and party of the drawn neighborhoods, by city, arm"
    " and trait.",
    parameters=DescribeParameters,
    example={"study": "demo"},
    outputs=[
        Output("summary", "Each measure's mean and quantiles, in groups of five or more."),
        Output("neighborhoods", "The measures of each respondent's drawing.", personal=True),
    ],
    run=run,
    methods="The population, area, racial composition and two-party share of each drawn"
    " neighborhood were summed over its census blocks. As in McCartan, Brown and Imai (2024),"
    " drawings of a single block were left out.",
)
