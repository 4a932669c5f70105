"""The `drawn` job: what people actually drew, in maps that are fit to publish."""

from typing import Annotated, Literal

import geopandas as gpd
import numpy as np
import pandas as pd
from pydantic import Field

from vicinage.db.geographies import Geography
from vicinage.errors import InvalidInput
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.districts import shared_borders
from vicinage.geo.drawings import Drawings
from vicinage.jobs.context import JobContext
from vicinage.jobs.inputs import read_samples
from vicinage.jobs.kind import JobKind, Output, Parameters, Result
from vicinage.jobs.references import StudyName, Where
from vicinage.progress import within
from vicinage.stats.communities import tallies
from vicinage.stats.communities.clusters import SIMILARITY, UNCLUSTERED, cluster_drawings
from vicinage.stats.neighborhoods.describe import measure_drawings
from vicinage.stats.neighborhoods.sample import FEWEST_RESPONDENTS, Sample
from vicinage.studies.geographies import dissolve, get_geography, load_shapes

SOURCE = "drawn"


class Clustering(Parameters):
    where: Where = Field(default={})
    similarity: float = Field(default=SIMILARITY, ge=0.1, le=0.95)
    """How much of their blocks a cluster's drawings share. Higher gives more, smaller clusters."""
    fewest: int = Field(default=FEWEST_RESPONDENTS, ge=FEWEST_RESPONDENTS, le=10_000)
    """Whatever rests on fewer people than this is left out."""


class _Area(Parameters):
    study: StudyName
    """The study whose drawings are used."""
    area: list[Annotated[str, Field(min_length=1, max_length=40)]] = Field([], max_length=50_000)
    """GEOIDs of blocks, block groups, tracts or counties. Left empty, the whole geography."""
    by: Literal["overlap", "home"] = "overlap"
    """Use the drawings that reach into the area, or those of the people who live in it."""


class DrawnParameters(Clustering, _Area):
    pass


def read_drawn(
    context: JobContext, study: str, clustering: Clustering
) -> tuple[Sample, dict[str, int]]:
    """The drawings of two blocks or more: one block shows a home and little else."""
    context.progress(0, "Reading the drawings")
    [sample], left_out = read_samples(context, [study], clustering.where)
    left_out["one_block"] = int(np.count_nonzero(sample.drawings.sizes < 2))
    sample = sample.select(sample.drawings.sizes > 1)
    _require_enough(sample.drawings, clustering.fewest)
    return sample, dict(+left_out)


def _require_enough(drawings: Drawings, fewest: int) -> None:
    if len(drawings) < fewest:
        raise InvalidInput(
            f"There are fewer than {fewest} drawings here, too few to show without exposing"
            " someone. Widen the selection, or collect more."
        )


def _in_area(parameters: DrawnParameters, sample: Sample) -> Drawings:
    drawings, geoids = sample.drawings, sample.blockmap.geoids
    if not parameters.area:
        return drawings
    inside = np.zeros(len(geoids), dtype=np.float32)
    for prefix in parameters.area:
        # Blocks are in GEOID order, so those that share a prefix stand together.
        start, stop = np.searchsorted(geoids, [prefix, f"{prefix}\U0010ffff"])
        if start == stop:
            raise InvalidInput(f"No block's GEOID starts with {prefix}. Check `area`.")
        inside[start:stop] = 1
    if parameters.by == "home":
        return drawings.select(inside[drawings.homes] > 0)
    return drawings.select(tallies.membership(drawings, len(geoids)) @ inside > 0)


def _edge_map(
    context: JobContext, geography: Geography, blockmap: BlockMap, edges: pd.DataFrame
) -> gpd.GeoDataFrame:
    ends = np.stack([blockmap.find(edges["block"]), blockmap.find(edges["neighbor"])])
    blocks, positions = np.unique(ends, return_inverse=True)
    shapes = load_shapes(context.session, geography, blocks).to_numpy()
    borders = shared_borders(shapes, *positions.reshape(ends.shape).astype(np.int32))
    return gpd.GeoDataFrame(edges, geometry=borders, crs=4326)


def run(parameters: DrawnParameters, context: JobContext) -> Result:
    sample, left_out = read_drawn(context, parameters.study, parameters)
    drawings, blockmap, fewest = _in_area(parameters, sample), sample.blockmap, parameters.fewest
    _require_enough(drawings, fewest)
    geography = get_geography(context.session, sample.city)
    clusters = cluster_drawings(
        drawings, blockmap, fewest, parameters.similarity, within(context.progress, 0.1, 0.6)
    )
    context.progress(0.6, "Tracing the borders")
    shapes = clusters.shapes
    profiles = shapes.respondents.join(measure_drawings(Sample(blockmap, shapes)))
    outlines = dissolve(context.session, geography, [shapes[row] for row in range(len(shapes))])
    published = {
        "heat": tallies.heat(drawings, blockmap, fewest),
        "edges": _edge_map(context, geography, blockmap, tallies.edges(drawings, blockmap, fewest)),
        "clusters": gpd.GeoDataFrame(profiles, geometry=outlines, crs=4326),
        "cluster_blocks": clusters.agreement,
    }
    unclustered = clusters.labels == UNCLUSTERED
    numbers = pd.Series(clusters.labels, dtype="Int64").mask(unclustered)
    members = drawings.respondents[["id"]].assign(cluster=numbers)
    return Result(
        {name: table.assign(source=SOURCE) for name, table in published.items()}
        | {"members": members},
        {
            "source": SOURCE,
            "geography": geography.name,
            "drawings": len(drawings),
            "left_out": left_out,
            "clusters": len(shapes),
            "unclustered": int(unclustered.sum()),
            "fewest": fewest,
        },
    )


_CLUSTER_METHODS = (
    "Drawings were clustered by average linkage on the cosine similarity of their sets of blocks,"
    " and each was then moved to the cluster it was most like. A cluster's shape is the largest"
    " connected piece of the blocks in at least half of its drawings."
)

KIND = JobKind(
    name="drawn",
    title="Map what people drew",
    description="A heat map, the borders where drawings stop, and clusters of similar drawings."
    " They hold no homes, and nothing that rests on fewer than five people.",
    parameters=DrawnParameters,
    example={"study": "demo"},
    outputs=[
        Output("heat", "The number and share of drawings that hold each block."),
        Output("edges", "The drawings that stop at each border between blocks.", "map"),
        Output("clusters", "Each cluster's drawings, consensus shape and people.", "map"),
        Output("cluster_blocks", "The share of each cluster's drawings that hold each block."),
        Output("members", "Each respondent's cluster.", personal=True),
    ],
    run=run,
    methods="Respondents drew their neighborhoods on census blocks, as in McCartan, Brown and Imai"
    f" (2024). {_CLUSTER_METHODS} Figures that rest on too few respondents were suppressed.",
)
