"""The `frame` job: the rows of the neighborhood model, for other tools to fit."""

from vicinage.jobs.context import JobContext
from vicinage.jobs.inputs import read_samples
from vicinage.jobs.kind import JobKind, Output, Result
from vicinage.jobs.kinds.fit import warm_up
from vicinage.jobs.modeling import ModelParameters, check_model, has_many_respondents


class FrameParameters(ModelParameters):
    pass


def run(parameters: FrameParameters, context: JobContext) -> Result:
    from vicinage.stats.neighborhoods.dataset import build_dataset, frame_table

    context.progress(0, "Reading the drawings")
    samples, left_out = read_samples(context, parameters.studies, parameters.where)
    context.progress(0.3, "Building the frame")
    dataset = build_dataset(parameters.model, samples)
    return Result({"frame": frame_table(dataset)}, dataset.report(left_out))


KIND = JobKind(
    name="frame",
    title="Model frame",
    description="The rows that the neighborhood model is fitted to: one for each respondent and"
    " block that was considered, with the value of every term.",
    parameters=FrameParameters,
    example={"study": "demo", "model": "baseline"},
    outputs=[
        Output(
            "frame",
            "id, geoid, ring, dist (meters), incl, and an x_ column for each other term.",
            personal=True,
        )
    ],
    run=run,
    check=check_model,
    is_long=has_many_respondents,
    warm_up=warm_up,
    methods="Following McCartan, Brown and Imai (2024), blocks were ordered by graph distance from"
    " the respondent's home block, then by the distance between centroids. Each block with an"
    " earlier neighbor in the drawing contributed one row. One-block drawings were left out.",
)
