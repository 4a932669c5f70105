"""Exports chosen communities of a stored consensus, at any threshold."""

from typing import Annotated, Literal, get_args

import geopandas as gpd
from fastapi import APIRouter, Query, Response

from vicinage.api.dependencies import Database, Researcher
from vicinage.api.downloads import DOWNLOAD_REPLIES, MapFormat, TableFormat, download
from vicinage.api.research.jobs import visible_job
from vicinage.jobs.stored_consensus import StoredConsensus
from vicinage.stats.neighborhoods.community_profiles import agreement_table, community_table
from vicinage.studies import audit
from vicinage.studies.geographies import dissolve

router = APIRouter(prefix="/api/v1/jobs", tags=["jobs"])


@router.get("/{job_id}/communities", response_class=Response, responses=DOWNLOAD_REPLIES)
def export_communities(
    job_id: str,
    session: Database,
    account: Researcher,
    home: Annotated[list[str], Query(min_length=1, max_length=500, description="GEOIDs.")],
    threshold: Annotated[
        float | None, Query(gt=0, le=1, description="Left out, the job's own.")
    ] = None,
    file_format: Annotated[Literal[TableFormat, MapFormat], Query(alias="format")] = "geojson",
) -> Response:
    """The homes' simulated communities: as shapes, or as a table with a row for each block."""
    stored = StoredConsensus.load(session, visible_job(session, account, job_id).id)
    blockmap, threshold = stored.blockmap, threshold or stored.threshold
    agreements = [stored.agreement(block) for block in blockmap.require(dict.fromkeys(home))]
    if file_format in get_args(TableFormat):
        table = agreement_table(blockmap, agreements, threshold)
        table = table[table.pop("community") == 1]
    else:
        members = [agreement.community(threshold) for agreement in agreements]
        table = gpd.GeoDataFrame(
            community_table(blockmap, agreements, threshold),
            geometry=dissolve(session, stored.geography, members),
            crs=4326,
        )
    audit.record(session, account, "export", f"job {job_id}", output="communities")
    return download(table.assign(source="simulated"), "communities", file_format)
