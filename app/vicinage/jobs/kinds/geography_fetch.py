"""The `geography_fetch` job."""

from typing import Annotated

from pydantic import ConfigDict, Field
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.diagnostics import Diagnostic
from vicinage.files.census.places import find_state
from vicinage.jobs.context import JobContext
from vicinage.jobs.kind import JobKind, Parameters, Result
from vicinage.progress import within
from vicinage.studies import access, audit
from vicinage.studies.census import build_geography, choose_acs_year, download_files
from vicinage.studies.geographies.catalog import NAME_PATTERN
from vicinage.studies.geographies.health import check_health
from vicinage.studies.geographies.importing import check_name

Place = Annotated[str, Field(min_length=1, max_length=100)]


class FetchParameters(Parameters):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: str = Field(pattern=NAME_PATTERN)
    """What to call the geography."""
    state: Place
    """Its name, postal code or FIPS code."""
    counties: list[Place] = Field(min_length=1, max_length=300)
    """Each by name or FIPS code, as of 2020."""
    tiger_year: int = Field(default=2020, ge=2020, le=2099)
    """The edition of the shapes and address ranges. Later ones know newer streets."""
    acs: bool = True
    """Add education, tenure and income, if the server has a key in VICINAGE_CENSUS_KEY."""
    acs_year: int | None = Field(default=None, ge=2020, le=2029)
    """The last of the ACS's five years. If left out, 2023 (2021 in Connecticut)."""
    replace: bool = False
    """Start a geography of this name over, dropping its layers. Refused once it has drawings."""


def _check(parameters: FetchParameters, session: Session, account: Account) -> None:
    choose_acs_year(find_state(parameters.state), parameters.acs_year)
    if check_name(session, parameters.name, parameters.replace):
        access.require(session, account, "geography", parameters.name)


def _run(parameters: FetchParameters, context: JobContext) -> Result:
    session, state = context.session, find_state(parameters.state)
    files = download_files(
        state,
        parameters.counties,
        parameters.tiger_year,
        choose_acs_year(state, parameters.acs_year) if parameters.acs else None,
        within(context.progress, 0, 0.6),
    )
    # Someone else may have taken the name during the downloads.
    _check(parameters, session, context.account)
    geography = build_geography(
        session, parameters.name, files, parameters.replace, within(context.progress, 0.6, 0.98)
    )
    access.grant(session, context.account, "geography", geography.name)
    if parameters.replace:
        audit.record(session, context.account, "replace geography", geography.name)

    health = check_health(session, geography)
    if parameters.acs and not files.acs_year:
        health.notes.append(
            "Education, tenure and income were left out. To get them, start the server with a"
            " Census API key in VICINAGE_CENSUS_KEY."
        )
    summary = health.model_dump() | {
        "counties": {county.fips: county.name for county in files.counties},
        "acs_year": files.acs_year,
        "files": [path.name for paths in files.paths.values() for path in paths],
    }
    complete = Diagnostic(
        name="downloads",
        passed=not files.missing,
        message=f"The Bureau has no {', '.join(files.missing)}. Add your own with geography add."
        if files.missing
        else "Every file arrived whole.",
    )
    return Result(summary=summary, diagnostics=[complete])


KIND = JobKind(
    name="geography_fetch",
    title="Fetch counties",
    description="Makes a geography from the Census Bureau's 2020 blocks, with their counts, roads,"
    " rails, water, landmarks and address ranges, and the ACS if the server has a key.",
    parameters=FetchParameters,
    example={"name": "brooklyn", "state": "NY", "counties": ["Kings"]},
    outputs=[],
    run=_run,
    check=_check,
    is_long=lambda parameters, session: True,
)
