"""The `mrp` job, from files to summaries, and `mrp_check`, which only compares the files."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.diagnostics import Diagnostic
from vicinage.jobs.context import JobContext
from vicinage.jobs.kind import JobKind, Output, Result
from vicinage.jobs.kinds import population
from vicinage.jobs.voting import results
from vicinage.jobs.voting.parameters import MrpParameters
from vicinage.jobs.voting.reading import read_inputs
from vicinage.pickers import find_picked
from vicinage.progress import within
from vicinage.stats.voting.checks import (
    check_predictors,
    find_mismatches,
    findings_table,
    refuse_errors,
)
from vicinage.stats.voting.inputs import Inputs
from vicinage.stats.voting.presets import PRESETS, preset_formula
from vicinage.stats.voting.terms import read_formula
from vicinage.studies.uploads import get_upload, save_upload

_BYTES_CHECKED_AT_SUBMISSION = 5_000_000

EXAMPLE = population.EXAMPLE | {
    "outcome": "vote",
    "yes": ["Republican"],
    "no": ["Democrat"],
    "result": "republican_share",
    "levels": ["state"],
    "group_targets": {"values": {"White": 0.58, "Black": 0.08, "Hispanic": 0.3}},
}


def _plan(parameters: MrpParameters, inputs: Inputs) -> tuple[str, str]:
    """The formula and the kind of calibration."""
    nesting = results.chosen_levels("nesting", parameters.nesting, inputs.levels)
    results.chosen_levels("variance_levels", parameters.variance_levels, inputs.levels)
    formula = parameters.model.strip()
    if formula.lower() in PRESETS:
        formula = preset_formula(formula.lower(), inputs, nesting)
    check_predictors(read_formula(formula), inputs)
    return formula, results.calibration_of(
        parameters, inputs.used_results, bool(inputs.group_targets)
    )


def check(parameters: MrpParameters, session: Session, account: Account) -> None:
    """Small files are compared at once, so that a mismatch does not wait its turn in the queue."""
    for formula in filter(None, (parameters.synthesis, parameters.turnout_formula)):
        read_formula(formula)
    read_formula(parameters.model, parameters.outcome)
    picked = find_picked(KIND.schema, parameters.model_dump(mode="json"))
    uploads = {
        id_: get_upload(session, id_) for picker, id_ in picked if picker["x-picker"] == "file"
    }
    if sum(upload.size for upload in uploads.values()) <= _BYTES_CHECKED_AT_SUBMISSION:
        with TemporaryDirectory() as folder:
            inputs = read_inputs(
                parameters, lambda id_: save_upload(session, uploads[id_], Path(folder))
            )
        refuse_errors(find_mismatches(inputs))
        _plan(parameters, inputs)


def run(parameters: MrpParameters, context: JobContext) -> Result:
    from vicinage.stats.voting.fit import Sampling
    from vicinage.stats.voting.mrp import estimate_shares
    from vicinage.stats.voting.report import build_report

    context.progress(0, "Reading the files")
    inputs = read_inputs(parameters, context.upload)
    people, built = population.build(parameters, inputs, context)
    formula, calibration = _plan(parameters, inputs)
    context.log(f"The model is {parameters.outcome} ~ {formula.rpartition('~')[2].strip()}")
    estimate = estimate_shares(
        inputs,
        people,
        read_formula(formula, parameters.outcome),
        Sampling(**parameters.model_dump(include=set(Sampling.__dataclass_fields__))),
        [[name.strip() for name in names.split(":")] for names in parameters.breakdowns],
        within(context.progress, 0.05, 0.9),
    )
    shares, posterior = estimate.shares, estimate.posterior
    options = results.report_options(
        parameters, calibration, shares.results, inputs.group_targets, inputs.levels
    )
    report = build_report(shares, options, posterior.divergences, within(context.progress, 0.9, 1))
    return Result(
        outputs={
            **report.tables,
            "coefficients": posterior.coefficients(parameters.interval).assign(
                converged=report.summary["converged"]
            ),
            **built.outputs,
            "draws": shares.to_bytes(),
        },
        summary={
            **built.summary,
            **report.summary,
            "calibration": calibration,
            "formula": formula,
            "respondents": int(np.rint(shares.tallies[0].sum())),
            "group_targets": dict(inputs.group_targets),
        },
        diagnostics=[*report.diagnostics, *built.diagnostics],
    )


def run_check(parameters: MrpParameters, context: JobContext) -> Result:
    inputs = read_inputs(parameters, context.upload)
    findings = find_mismatches(inputs)
    if not (errors := sum(finding.severity == "error" for finding in findings)):
        _plan(parameters, inputs)
    message = "The files do not line up." if errors else "Every label and area code lines up."
    verdict = Diagnostic(name="mismatches", passed=not errors, value=errors, message=message)
    diagnostics = [verdict, *results.check_diagnostics(findings)]
    return Result({"checks": findings_table(findings)}, {"errors": errors}, diagnostics)


KIND = JobKind(
    name="mrp",
    title="Estimate vote by group",
    description="Each group's vote in each area, from a survey, census tables and results.",
    parameters=MrpParameters,
    example=EXAMPLE,
    outputs=[
        *results.REPORT_OUTPUTS,
        Output("coefficients", "The model's fixed terms, and the spread of its varying ones."),
        *results.POPULATION_OUTPUTS,
        Output("draws", "Every share's draws before calibration.", form="file", suffix=".npz"),
    ],
    run=run,
    check=check,
    is_long=lambda parameters, session: True,
    methods=(
        "Shares were estimated by multilevel regression and poststratification, following "
        f"{results.CITATION}. An unweighted logistic regression with varying terms was sampled by "
        "the No-U-Turn sampler, and its predictions were averaged over a population table built "
        "from census margins and the survey. Where targets were given, each draw was shifted on "
        "the logit scale to meet them by weighted least squares."
    ),
)

CHECK_KIND = JobKind(
    name="mrp_check",
    title="Check the files for vote by group",
    description="Takes the parameters of `mrp`, and lists each label and code that differs.",
    parameters=MrpParameters,
    example=EXAMPLE,
    outputs=[results.CHECKS],
    run=run_check,
)
