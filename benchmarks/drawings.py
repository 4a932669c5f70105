"""Importing, loading, exporting and submitting drawings in New York."""

import statistics
import time
from functools import partial

import geopandas as gpd
import httpx
import pandas as pd
from sqlalchemy.orm import Session

from benchmarks.harness import options, real_data, report, running_stack, timed
from tests.support.respondents import Visitor, qualtrics_export
from vicinage import Client
from vicinage.db.connection import connect
from vicinage.studies.drawings import get_study, load_drawings

DASHBOARD_ROUTES = (
    "",
    "/respondents",
    "/respondents?order=largest",
    "/funnel",
    "/homes",
    "/traits",
)


def plain_geopandas(blocks: gpd.GeoDataFrame, polygons: gpd.GeoDataFrame) -> None:
    """A researcher's own script: only the blocks in each polygon, with no pieces and no storing."""
    points = gpd.GeoDataFrame(blocks[["geoid"]], geometry=blocks.representative_point())
    repaired = polygons.set_geometry(polygons.make_valid())
    repaired.sjoin(points.to_crs(4326), predicate="contains").groupby("id")["geoid"].agg(",".join)


def submission_times(http: httpx.Client, drawings: list[list[int]]) -> list[float]:
    times = []
    for blocks in drawings:
        visitor = Visitor(http, "live")
        start = time.perf_counter()
        visitor.submit(blocks)
        times.append(time.perf_counter() - start)
    return times


def main() -> None:
    quick = options(__doc__).quick
    folder = real_data() / "geo" / "nyc"
    polygons = gpd.read_parquet(folder / "drawings.parquet").head(2000 if quick else None)
    rows: list[tuple[str, str, str, bool | None]] = []

    def measure(what: str, work: partial[object], target: float | None = None) -> None:
        seconds = timed(work)
        met = None if target is None else seconds < target
        rows.append((what, f"{seconds:.2f} s", f"under {target} s" if target else "", met))

    with running_stack() as stack, Client(stack.url, stack.key, progress=False) as client:
        client.run("geography_import", name="nyc", file=folder / "blocks_2010.parquet")
        for name in ("sample", "all", "copy", "live"):
            client.create_study(name, "nyc")
        saved, count = stack.folder / "all.csv", f"{len(polygons):,}"
        blocks = gpd.read_parquet(folder / "blocks_2010.parquet")
        answers = pd.DataFrame({"ResponseId": polygons["id"], "Q1": polygons["years_lived"]})
        export = qualtrics_export(stack.folder / "answers.csv", answers.to_dict("records"))
        for what, work in {
            "import 1,500 lists": partial(
                client.import_drawings, "sample", folder / "benchmark.csv"
            ),
            f"import {count} polygons": partial(client.import_drawings, "all", polygons),
            "  GeoPandas, the spatial join alone": partial(plain_geopandas, blocks, polygons),
            "export them as CSV": partial(client.export_drawings, "all", saved),
            "import that CSV": partial(client.import_drawings, "copy", saved),
            f"join {count} generated responses": partial(client.import_survey, "copy", export),
            "export 1,500 as a GeoPackage": partial(
                client.export_drawings, "sample", saved.with_suffix(".gpkg")
            ),
        }.items():
            measure(what, work)
        for route in DASHBOARD_ROUTES:
            path = f"/studies/all{route}"
            measure(f"GET {path}", partial(client.content, path), 1)

        with Session(connect(stack.database_url)) as session:
            load = partial(load_drawings, session, get_study(session, "all"))
            measure("load all for an analysis", load)
            drawings, _ = load()
        largest = drawings.sizes.argsort()[-100:]
        times = submission_times(stack.http, [drawings[row].tolist() for row in largest])
        for name, seconds in {
            "median": statistics.median(times),
            "95th percentile": statistics.quantiles(times, n=20)[-1],
        }.items():
            what = f"submit {drawings.sizes[largest].mean():,.0f} blocks, {name}"
            rows.append((what, f"{1000 * seconds:.0f} ms", "under 50 ms", seconds < 0.05))
    report("Drawings in New York", rows)


if __name__ == "__main__":
    main()
