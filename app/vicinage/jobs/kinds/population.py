"""The `population` job: the table of adults and voters that `mrp` weights its estimates to."""

from typing import TYPE_CHECKING

from vicinage.jobs.context import JobContext
from vicinage.jobs.kind import JobKind, Result
from vicinage.jobs.voting.parameters import PopulationParameters
from vicinage.jobs.voting.reading import read_inputs
from vicinage.jobs.voting.results import CITATION, POPULATION_OUTPUTS, check_diagnostics
from vicinage.stats.voting.checks import find_mismatches, findings_table, refuse_errors
from vicinage.stats.voting.inputs import Inputs

if TYPE_CHECKING:
    from vicinage.stats.voting.population import Population

EXAMPLE = {
    "survey": "survey.csv",
    "tables": ["age_sex_race.csv", "education.csv"],
    "area": "district",
    "group": "race",
    "demographics": ["educ", "age", "female"],
    "synthesis": "educ ~ race * age + female",
    "areas": "results.csv",
    "votes": "votes",
    "turnout": "voted",
}


def build(
    parameters: PopulationParameters, inputs: Inputs, context: JobContext
) -> tuple["Population", Result]:
    """Refuses inputs that do not line up."""
    from vicinage.stats.voting.population import build_population

    findings = find_mismatches(inputs)
    refuse_errors(findings)
    context.progress(0.02, "Building the population")
    population = build_population(inputs, parameters.synthesis, parameters.turnout_formula)
    return population, Result(
        outputs={
            "population": population.table(),
            "totals": population.totals,
            "constraints": population.constraints,
            "checks": findings_table(findings),
        },
        summary={
            "areas": len(population.adults),
            "cells": population.adults.size,
            "adults": float(population.adults.sum()),
            "voters": float(population.voters.sum()),
        },
        diagnostics=population.diagnostics() + check_diagnostics(findings),
    )


def run(parameters: PopulationParameters, context: JobContext) -> Result:
    context.progress(0, "Reading the files")
    return build(parameters, read_inputs(parameters, context.upload), context)[1]


KIND = JobKind(
    name="population",
    title="Build a population table",
    description="Joins census tables with a survey's help, and adjusts them for turnout.",
    parameters=PopulationParameters,
    example=EXAMPLE,
    outputs=POPULATION_OUTPUTS,
    run=run,
    methods=(
        "Population tables were scaled to the totals of the first, and joined by raking the "
        "survey's joint distribution to them in each area. Where a synthesis or turnout model was "
        "given, it was a logit fitted to the survey for each area, constrained to reproduce that "
        f"area's margin, following {CITATION}."
    ),
)
