"""The `geography_report` job."""

import geopandas as gpd
import pandas as pd

from vicinage.jobs.context import JobContext
from vicinage.jobs.kind import JobKind, Output, Parameters, Result
from vicinage.jobs.references import GeographyName
from vicinage.studies.geographies import get_geography, load_blockmap, load_shapes
from vicinage.studies.geographies.health import block_health, check_health


class ReportParameters(Parameters):
    geography: GeographyName


def _run(parameters: ReportParameters, context: JobContext) -> Result:
    # Matplotlib is slow to load, and the web process has no use for it.
    from vicinage.studies.geographies.health_map import draw_health

    session = context.session
    geography = get_geography(session, parameters.geography)
    blockmap = load_blockmap(session, geography)
    health, blocks = check_health(session, geography), block_health(session, geography)

    context.progress(0.3, "Drawing the map")
    shapes = load_shapes(session, geography)
    links = blockmap.require(geoid for link in health.links for geoid in link.blocks).reshape(-1, 2)
    in_meters = shapes.to_crs(geography.projection)
    flagged = (blocks["component"] != 0) | blocks[["island", "water", "repaired"]].any(axis=1)
    joins = pd.DataFrame(
        {"kind": layer.kind, "source": layer.source, **layer.report} for layer in health.layers
    )
    shown = ["kind", "source", "level", "rows", "rows_matched", "blocks_matched"]
    return Result(
        outputs={
            "map": draw_health(geography.name, blocks, in_meters, blockmap.xy, links),
            "blocks": blocks,
            "flagged": gpd.GeoDataFrame(blocks, geometry=shapes)[flagged],
            "attributes": pd.DataFrame(map(dict, health.attributes)),
            "layers": joins.reindex(columns=shown),
        },
        summary=health.model_dump(),
    )


KIND = JobKind(
    name="geography_report",
    title="Health report",
    description="Reports and maps a geography's components, islands, water and empty blocks,"
    " repaired shapes, gaps in each attribute, and the share of each join that matched.",
    parameters=ReportParameters,
    example={"geography": "demo"},
    outputs=[
        Output("map", "Components, islands, water, repairs and links.", "file", ".png"),
        Output("blocks", "Each block's component, and what is unusual about it."),
        Output("flagged", "The blocks that are cut off, water or repaired.", "map"),
        Output("attributes", "For each attribute, how many blocks no layer gave a value."),
        Output("layers", "Each layer's rows, and the shares of rows and blocks that matched."),
    ],
    run=_run,
)
