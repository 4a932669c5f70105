"""Every kind of job, in the order in which users meet them."""

from typing import Any

from vicinage.jobs.kind import JobKind
from vicinage.jobs.kinds import (
    calibrate,
    consensus,
    describe,
    drawings_export,
    drawings_import,
    drawn,
    ei,
    evaluate,
    fit,
    frame,
    geography_add,
    geography_fetch,
    geography_graph,
    geography_import,
    geography_report,
    mrp,
    plan,
    population,
    predict,
    survey_import,
)

_ALL: list[JobKind[Any]] = [
    geography_fetch.KIND,
    geography_import.KIND,
    geography_add.KIND,
    geography_add.REMOVE_KIND,
    geography_graph.KIND,
    geography_report.KIND,
    drawings_import.KIND,
    survey_import.KIND,
    drawings_export.KIND,
    describe.KIND,
    frame.KIND,
    fit.KIND,
    predict.KIND,
    evaluate.KIND,
    consensus.KIND,
    drawn.KIND,
    plan.KIND,
    mrp.CHECK_KIND,
    population.KIND,
    mrp.KIND,
    calibrate.KIND,
    ei.KIND,
]

KINDS = {kind.name: kind for kind in _ALL}
