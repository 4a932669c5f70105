"""The outputs of the voting kinds, and the step from stored draws to a result."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from vicinage.diagnostics import Diagnostic
from vicinage.errors import InvalidInput
from vicinage.jobs.kind import Output
from vicinage.jobs.voting.parameters import ReportParameters
from vicinage.stats.voting.checks import Finding
from vicinage.stats.voting.labels import label_key, listed, spellings
from vicinage.stats.voting.shares import Array

if TYPE_CHECKING:
    from vicinage.stats.voting.report import Options

CHECKS = Output("checks", "Each label or area code that does not line up, and what was done.")
POPULATION_OUTPUTS = [
    Output("population", "Adults and voters in each cell of each area."),
    Output("totals", "How each table was scaled, in each area, to agree with those before it."),
    Output("constraints", "The population's largest miss of each table and turnout figure."),
    CHECKS,
]
REPORT_OUTPUTS = [
    Output("estimates", "Each group's share in each area, with its interval and flags."),
    Output("shares", "The same for every level of area, and for minorities and all voters."),
    Output(
        "gaps", "The reference group's share less each other's, and the chance of polarization."
    ),
    Output("calibration", "Each target, with the estimate before and after, and the shift."),
    Output("cohesion", "How far from an even split each group votes, over the areas."),
    Output("variance", "The shares of variation due to groups, places and uncertainty."),
    Output("majorities", "For each pair of groups, the areas where their majorities agree."),
    Output("coalitions", "Each area's winner, and whose votes for them make a majority."),
    Output("coalition_counts", "The number of areas with each winner and coalition."),
    Output("breakdowns", "Each group's share, split by other variables."),
    Output("areas", "The larger areas that hold each area."),
]
CITATION = "Kuriwaki, Ansolabehere, Dagonel and Yamauchi (2024, American Political Science Review)"


def check_diagnostics(findings: Iterable[Finding]) -> list[Diagnostic]:
    return [
        Diagnostic(name="inputs", passed=finding.severity == "note", message=str(finding))
        for finding in findings
    ]


def chosen_levels(parameter: str, wanted: Sequence[str] | None, levels: Sequence[str]) -> list[str]:
    if wanted is None:
        return list(levels)
    known = spellings(levels)
    if unknown := [name for name in wanted if label_key(name) not in known]:
        raise InvalidInput(f"`{parameter}` names {listed(unknown)}. List it under `levels` too.")
    return list(dict.fromkeys(known[label_key(name)] for name in wanted))


def calibration_of(parameters: ReportParameters, results: pd.Series, has_targets: bool) -> str:
    has_results = bool(results.notna().any())
    chosen = (
        parameters.calibration or ("none", "one-way", "two-way")[max(has_results, 2 * has_targets)]
    )
    if chosen != "none" and not has_results:
        raise InvalidInput("Calibration needs each area's result. Give `areas` and `result`.")
    if chosen == "two-way" and not has_targets:
        raise InvalidInput("Two-way calibration needs a share for some group in `group_targets`.")
    if chosen == "two-way" and results.isna().any():
        raise InvalidInput(
            "Two-way calibration needs every area's result, or "
            f"{listed(results.index[results.isna()])} "
            "would take up all the error in the targets. Fill it in, or calibrate one-way."
        )
    return chosen


def report_options(
    parameters: ReportParameters,
    calibration: str,
    results: Array,
    group_targets: Mapping[str, float],
    levels: Sequence[str],
) -> "Options":
    from vicinage.stats.voting.report import Options

    return Options(
        area_targets=np.full_like(results, np.nan) if calibration == "none" else results,
        group_targets=group_targets if calibration == "two-way" else {},
        interval=parameters.interval,
        cohesion_threshold=parameters.cohesion_threshold,
        variance_levels=chosen_levels("variance_levels", parameters.variance_levels, levels),
        sides=(parameters.yes_label or "yes", parameters.no_label or "no"),
    )
