"""The `geography_graph` job."""

from typing import Annotated

from pydantic import Field
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.jobs.context import JobContext
from vicinage.jobs.kind import JobKind, Result
from vicinage.jobs.kinds.geography_add import Change, check_right_to_change
from vicinage.studies import audit
from vicinage.studies.geographies import change_graph, get_geography
from vicinage.studies.geographies.freeze import check_unfrozen
from vicinage.studies.geographies.graph import WaterRule
from vicinage.studies.geographies.health import check_health

Pairs = list[Annotated[list[str], Field(min_length=2, max_length=2)]]


class GraphParameters(Change):
    paint_water: WaterRule | None = None
    """Which water blocks can be painted: "none", "all" or their GEOIDs. At first, none can."""
    link: Pairs = Field(default=[], max_length=10_000)
    """Pairs of GEOIDs to treat as adjacent, such as the two ends of a bridge."""
    unlink: Pairs = Field(default=[], max_length=10_000)
    """Earlier links to remove."""
    link_islands_within: float | None = Field(default=None, gt=0)
    """Link each cut-off component to the nearest block outside it, up to this many meters away."""
    reason: str = Field(default="", max_length=500)
    """Recorded with each new link."""


def _check(parameters: GraphParameters, session: Session, account: Account) -> None:
    check_right_to_change(parameters, session, account)
    check_unfrozen(session, get_geography(session, parameters.geography))


def _run(parameters: GraphParameters, context: JobContext) -> Result:
    session = context.session
    geography = get_geography(session, parameters.geography)
    changes = parameters.model_dump(exclude={"geography"}, exclude_defaults=True)
    change_graph(session, geography, by=context.account.name, **changes)
    audit.record(session, context.account, "change graph", geography.name, **changes)
    return Result(summary=check_health(session, geography).model_dump())


KIND = JobKind(
    name="geography_graph",
    title="Link islands and open water",
    description="Says which water blocks can be painted, and links blocks that do not touch."
    " Refused once a study on the geography has drawings.",
    parameters=GraphParameters,
    example={"geography": "demo", "link_islands_within": 500, "reason": "Bridges"},
    outputs=[],
    run=_run,
    check=_check,
)
