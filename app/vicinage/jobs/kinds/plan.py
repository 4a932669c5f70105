"""The `plan` job: the communities that district plans split, and whose neighborhoods they cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

import geopandas as gpd
import numpy as np
import pandas as pd
from pydantic import Field, model_validator
from sqlalchemy.orm import Session

from vicinage.db.geographies import Geography
from vicinage.errors import InvalidInput
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings
from vicinage.jobs.context import JobContext
from vicinage.jobs.fits import load_fit
from vicinage.jobs.fitted import chosen_sample
from vicinage.jobs.kind import JobKind, Output, Parameters, Result
from vicinage.jobs.kinds import drawn
from vicinage.jobs.lifecycle import get_job
from vicinage.jobs.references import FileId, StudyName, result_of, seed_field
from vicinage.jobs.stored_consensus import StoredConsensus
from vicinage.progress import within
from vicinage.stats.communities import plans as scoring
from vicinage.stats.communities.clusters import cluster_drawings
from vicinage.stats.communities.plans import Plan, Retention
from vicinage.studies.geographies import dissolve, get_geography
from vicinage.studies.plans import load_plan
from vicinage.studies.uploads import get_upload

MAX_PLANS = 20

_Name = Annotated[str, Field(min_length=1, max_length=100)]
_Some = Field(min_length=1, max_length=MAX_PLANS)


class _Plans(Parameters):
    plans: Annotated[list[FileId], _Some] | Annotated[dict[_Name, FileId], _Some]
    """Block assignment files or district shapes: a list, or an object that names each."""
    study: StudyName | None = None
    """Score the plans on this study's drawings, and their clusters."""
    consensus: Annotated[str, result_of("consensus")] | None = None
    """Or score them on this result's simulated communities and residents."""
    district_column: _Name | None = None
    """Needed only where a file has several columns and none is plainly the district."""
    threshold: float | None = Field(default=None, gt=0, le=1)
    """The agreement that makes a simulated community. Left out, the consensus job's own."""
    seed: int = seed_field()


class PlanParameters(drawn.Clustering, _Plans):
    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.study is None) == (self.consensus is None):
            raise ValueError("give either study or consensus")
        if self.consensus and self.where:
            raise ValueError("where selects drawings, so it goes with study")
        return self


@dataclass(frozen=True, eq=False)
class _Scored:
    source: str
    geography: Geography
    blockmap: BlockMap
    plans: list[Plan]
    communities: Drawings
    retention: Retention
    groups_from: str


def _read_plans(
    parameters: PlanParameters, context: JobContext, geography: Geography, blockmap: BlockMap
) -> list[Plan]:
    context.progress(0.1, "Reading the plans")
    files = parameters.plans
    if isinstance(files, list):
        names = [Path(get_upload(context.session, file).name).stem for file in files]
        if len(set(names)) < len(names):
            raise InvalidInput("Two plans' files have the same name. Rename one.")
        files = dict(zip(names, files, strict=True))
    column = parameters.district_column
    return [
        load_plan(context.session, geography, blockmap, name, context.upload(files[name]), column)
        for name in sorted(files)
    ]


def _on_drawings(parameters: PlanParameters, study: str, context: JobContext) -> _Scored:
    sample, _ = drawn.read_drawn(context, study, parameters)
    drawings, blockmap = sample.drawings, sample.blockmap
    geography = get_geography(context.session, sample.city)
    plans = _read_plans(parameters, context, geography, blockmap)
    progress = within(context.progress, 0.3, 0.8)
    clusters = cluster_drawings(
        drawings, blockmap, parameters.fewest, parameters.similarity, progress
    )
    retention = scoring.drawn_retention(drawings, blockmap, plans)
    groups_from = "respondents" if "race" in drawings.respondents else "home blocks"
    return _Scored(
        drawn.SOURCE, geography, blockmap, plans, clusters.shapes, retention, groups_from
    )


def _on_consensus(parameters: PlanParameters, job_id: str, context: JobContext) -> _Scored:
    from vicinage.stats.communities.simulated_retention import simulated_retention

    stored = StoredConsensus.load(context.session, job_id)
    asked = get_job(context.session, job_id).parameters
    fit = load_fit(context, asked["fit"])
    blockmap, homes = stored.blockmap, stored.homes
    plans = _read_plans(parameters, context, stored.geography, blockmap)
    context.progress(0.2, "Reading the communities")
    threshold = parameters.threshold or stored.threshold
    communities = Drawings.from_lists(
        pd.DataFrame({"home": blockmap.geoids[homes]}),
        homes,
        [agreement.community(threshold) for agreement in stored.agreements()],
    )
    if asked["together"]:
        homes = blockmap.require(dict.fromkeys(asked["blocks"]))
    sample, progress = chosen_sample(fit, asked["study"]), within(context.progress, 0.3, 0.9)
    retention = simulated_retention(fit.model, sample, homes, plans, parameters.seed, progress)
    return _Scored(
        "simulated", stored.geography, blockmap, plans, communities, retention, "home blocks"
    )


def _district_map(
    session: Session, geography: Geography, plans: Sequence[Plan], people: scoring.Numbers
) -> gpd.GeoDataFrame:
    rows = [
        (plan.name, district, np.flatnonzero(plan.assignment == position))
        for plan in plans
        for position, district in enumerate(plan.districts)
    ]
    table = pd.DataFrame(rows, columns=["plan", "district", "blocks"])
    blocks = table.pop("blocks").tolist()
    table["people"] = [people[members].sum() for members in blocks]
    return gpd.GeoDataFrame(table, geometry=dissolve(session, geography, blocks), crs=4326)


def run(parameters: PlanParameters, context: JobContext) -> Result:
    if parameters.study:
        scored, fewest = _on_drawings(parameters, parameters.study, context), parameters.fewest
    else:
        scored, fewest = _on_consensus(parameters, str(parameters.consensus), context), None
    context.progress(0.9, "Scoring the plans")
    plans, people = scored.plans, scoring.people_of(scored.blockmap)
    splits = pd.concat([scoring.splits(scored.communities, plan, people) for plan in plans])
    retained = scoring.retention_table(scored.retention, plans, fewest)
    tables = {
        "comparison": scoring.side_by_side(plans, splits, retained, people),
        "splits": splits,
        "districts": retained,
    }
    return Result(
        {name: table.assign(source=scored.source) for name, table in tables.items()}
        | {"boundaries": _district_map(context.session, scored.geography, plans, people)},
        {
            "source": scored.source,
            "geography": scored.geography.name,
            "plans": [plan.name for plan in plans],
            "communities": len(scored.communities),
            "groups_from": scored.groups_from,
            "counted": "people" if "population" in scored.blockmap.attributes else "blocks",
        },
    )


def _is_long(parameters: PlanParameters, session: Session) -> bool:
    consensus = parameters.consensus
    return bool(consensus and get_job(session, consensus).parameters["blocks"] == "all")


KIND = JobKind(
    name="plan",
    title="Score district plans",
    description="The communities that each plan splits, and how much of a resident's neighborhood"
    " lies in their own district.",
    parameters=PlanParameters,
    example={"plans": ["enacted.csv", "proposed.zip"], "study": "demo"},
    outputs=[
        Output("comparison", "The plans side by side."),
        Output("splits", "Each community's parts, and the share of its people in the largest."),
        Output("districts", "The share of a resident's neighborhood in their district, by race."),
        Output("boundaries", "Each plan's districts, as whole blocks.", "map"),
    ],
    run=run,
    is_long=_is_long,
    methods="Each plan was put on census blocks. A community's parts are the districts that hold"
    " any of its people. For each resident we took the share of the people in their neighborhood"
    " (McCartan, Brown and Imai 2024) who live in the resident's own district, and averaged it by"
    " district and racial group. On a study, the neighborhoods are those that respondents drew and"
    " the communities are clusters of them; on a consensus result, both are simulated.",
)
