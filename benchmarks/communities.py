"""Clustering all of New York's drawings, and scoring plans on them."""

import argparse
from pathlib import Path

import geopandas as gpd
import pandas as pd

from benchmarks.harness import real_data, report, running_stack
from tests.support.cities import import_new_york
from tests.support.clusters import adjusted_rand_index
from vicinage import Client


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="use a tenth of the drawings")
    parser.add_argument("--edges", type=Path, help="save the edge map as this image")
    options = parser.parse_args()
    drawings = gpd.read_parquet(real_data() / "geo" / "nyc" / "drawings.parquet")
    drawings = drawings.iloc[:: 10 if options.quick else 1].astype({"id": str})

    with running_stack() as stack, Client(stack.url, stack.key, progress=False) as client:
        import_new_york(client, real_data(), "nyc")
        client.create_study("nyc", "nyc")
        client.import_drawings("nyc", drawings.drop(columns="name"))
        drawn = client.run("drawn", study="nyc")
        members = drawn.table("members").merge(drawings[["id", "name", "home"]])
        if options.edges:
            drawn.plot("edges").savefig(options.edges, dpi=250)
        geoids = client.blocks("nyc")["geoid"]
        plan = pd.DataFrame({"geoid": geoids, "district": geoids.str[:7]})
        scored = client.run("plan", study="nyc", plans={"tract groups": plan})

    def agreement(rows: pd.DataFrame) -> float:
        return adjusted_rand_index(rows["cluster"], rows["name"])

    seconds, index = drawn.record["seconds"], agreement(members)
    counties = members.groupby(members["home"].str[:5])
    report(
        f"{len(members):,} drawings, {drawn.summary['clusters']} clusters",
        [
            ("whole `drawn` job: heat, edges, clusters", f"{seconds:.1f} s", "60 s", seconds < 60),
            ("adjusted Rand index with the names", f"{index:.3f}", "0.85", index >= 0.85),
            *(
                (f"  in county {name}", f"{agreement(rows):.3f}", "", None)
                for name, rows in counties
            ),
            ("whole `plan` job", f"{scored.record['seconds']:.1f} s", "", None),
        ],
    )


if __name__ == "__main__":
    main()
