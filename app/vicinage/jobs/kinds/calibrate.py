"""The `calibrate` job: an `mrp` result under other targets, from its stored draws."""

from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from vicinage.files.tables import find_column, read_table, require_column, require_filled
from vicinage.files.tables.columns import refuse_cells, source_of
from vicinage.jobs.context import JobContext
from vicinage.jobs.kind import JobKind, Result
from vicinage.jobs.lifecycle import get_job
from vicinage.jobs.outputs import load_file
from vicinage.jobs.references import FileId, result_of
from vicinage.jobs.voting import results
from vicinage.jobs.voting.parameters import AreaColumn, MrpParameters, ReportParameters, require
from vicinage.jobs.voting.reading import read_group_values, read_results, recoded, selected
from vicinage.stats.voting.checks import refuse_errors, unknown_labels
from vicinage.stats.voting.labels import label_key, respell, spellings
from vicinage.stats.voting.shares import Shares

_INHERITED = ("variance_levels", "yes_label", "no_label")


class CalibrateParameters(ReportParameters):
    """Results, `group_targets`, levels and labels come from the `mrp` job unless they are given.

    New `group_targets` replace all of the old.
    """

    mrp: Annotated[str, result_of("mrp")]
    """The `mrp` job whose draws are calibrated."""
    areas: FileId | None = None
    """New results for some or all of the areas. If left out, the `mrp` job's are used."""
    result: AreaColumn | None = None
    """Each area's share, from 0 to 1; or its count of votes, with `result_against`."""
    result_against: AreaColumn | None = None
    """The other side's votes, or its share."""

    @model_validator(mode="after")
    def _needs_are_met(self) -> Self:
        require(self, [("areas", "result"), ("result", "areas"), ("result_against", "result")])
        return self


def run(parameters: CalibrateParameters, context: JobContext) -> Result:
    from vicinage.stats.voting.report import build_report

    job = get_job(context.session, parameters.mrp)
    first = MrpParameters.model_validate(job.parameters)
    shares = Shares.from_bytes(load_file(context.session, job.id, "draws"))
    area, *levels = shares.areas.columns

    def read(file: str) -> pd.DataFrame:
        return recoded(read_table(context.upload(file)), first)

    known = pd.Series(shares.results, pd.Index(shares.areas[area]), copy=True)
    if parameters.areas and parameters.result:
        table = read(parameters.areas)
        where = {
            name: value for name, value in first.areas_where.items() if find_column(table, name)
        }
        table = selected(table, where)
        column = require_column(table, area, "area")
        require_filled(table, column)
        codes = respell(table[column], spellings(known.index))
        refuse_cells(table, column, codes.duplicated(), "is given twice. Keep one row for each.")
        refuse_errors(
            unknown_labels(source_of(table), column, codes, list(known.index), "Correct it.")
        )
        known[codes] = read_results(table, parameters.result, parameters.result_against).to_numpy()

    targets = job.summary["group_targets"]
    if parameters.group_targets:
        spelling = spellings(shares.groups)
        given = read_group_values(parameters.group_targets, first.group or "group", read)
        targets = {spelling.get(label_key(label), label): share for label, share in given.items()}
        refuse_errors(
            unknown_labels("The group targets", "group", targets, shares.groups, "Correct it.")
        )

    inherited = [name for name in _INHERITED if getattr(parameters, name) is None]
    parameters = parameters.model_copy(update={name: getattr(first, name) for name in inherited})
    calibration = results.calibration_of(parameters, known, bool(targets))
    options = results.report_options(
        parameters, calibration, np.asarray(known, float), targets, levels
    )
    report = build_report(shares, options, job.summary["divergences"], context.progress)
    summary = {
        **job.summary,
        **report.summary,
        "calibration": calibration,
        "group_targets": targets,
    }
    return Result(report.tables, summary, report.diagnostics)


KIND = JobKind(
    name="calibrate",
    title="Change the targets of an estimate",
    description="Calibrates an `mrp` result again and rebuilds its summaries, with no new fit.",
    parameters=CalibrateParameters,
    example={
        "mrp": "JOB_ID",
        "group_targets": {"values": {"White": 0.57, "Black": 0.1, "Hispanic": 0.3}},
    },
    outputs=results.REPORT_OUTPUTS,
    run=run,
    rechecks=("calibration", "untargeted_groups", "target_side", "calibrated_spread"),
    methods=(
        "Each posterior draw of an earlier estimate was shifted on the logit scale, by area and by "
        f"group, to meet the targets by weighted least squares, following {results.CITATION}."
    ),
)
