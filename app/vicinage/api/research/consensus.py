"""Opens one home's map from a stored consensus."""

from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict

from vicinage.api.dependencies import Database, Researcher
from vicinage.api.research.jobs import visible_job
from vicinage.errors import NotFound
from vicinage.jobs.stored_consensus import StoredConsensus
from vicinage.stats.neighborhoods.community_profiles import community_table, curve_table

router = APIRouter(prefix="/api/v1/jobs", tags=["jobs"])


class ConsensusMap(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    source: Literal["simulated"] = "simulated"
    geography: str
    home: str
    residents: int
    threshold: float
    geoids: list[str]
    """The blocks that any resident counts for. The next three lists follow this one."""
    indices: list[int]
    """Their feature ids in the map tiles."""
    shares: list[float]
    """The share of residents who count for each."""
    joins_at: list[float]
    """The highest threshold at which each is in the community."""
    community: list[str]
    profile: dict[str, float | None]
    """The community's size and people, the residents' overlap and the home's diversity."""
    curve: dict[str, list[float]]
    """Columns: `agreement`, and the community's `blocks`, `people` and `area` at each."""


@router.get("/{job_id}/consensus/{geoid}")
def get_consensus_map(
    job_id: str,
    geoid: str,
    session: Database,
    account: Researcher,
    threshold: Annotated[
        float | None, Query(gt=0, le=1, description="Left out, the job's own.")
    ] = None,
) -> ConsensusMap:
    """A home block's agreement map, its curve, and its community at any threshold."""
    stored = StoredConsensus.load(session, visible_job(session, account, job_id).id)
    blockmap, threshold = stored.blockmap, threshold or stored.threshold
    (home,) = blockmap.find([geoid]).tolist()
    if home < 0:
        raise NotFound(f"{stored.geography.name} has no block {geoid}.")
    agreement = stored.agreement(home)
    profile = community_table(blockmap, [agreement], threshold).drop(columns=["geoid", "threshold"])
    curve = curve_table(blockmap, [agreement], stored.residents).drop(columns="home")
    return ConsensusMap(
        geography=stored.geography.name,
        home=geoid,
        residents=stored.residents,
        threshold=threshold,
        geoids=blockmap.geoids[agreement.blocks].tolist(),
        indices=agreement.blocks.tolist(),
        shares=agreement.shares.tolist(),
        joins_at=(agreement.joined / stored.residents).tolist(),
        community=blockmap.geoids[agreement.community(threshold)].tolist(),
        profile={str(k): v if np.isfinite(v) else None for k, v in profile.iloc[0].items()},
        curve={str(name): values.tolist() for name, values in curve.items()},
    )
