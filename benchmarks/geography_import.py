"""Importing blocks on a real worker: New York, and generated blocks at two sizes."""

import geopandas as gpd
import numpy as np
import shapely

from benchmarks.harness import options, real_data, report, running_stack
from tests.support.blocks import at
from vicinage import Client


def generated_blocks(count: int) -> gpd.GeoDataFrame:
    """A warped grid with 17 points to a block, about as many as the census's, in no order."""
    random = np.random.default_rng(0)
    row, column = np.divmod(random.permutation(count), int(count**0.5))
    squares = shapely.segmentize(shapely.box(column, row, column + 1, row + 1), 0.25)
    warped = shapely.transform(squares, lambda xy: 100 * xy + 15 * np.sin(2.3 * xy[:, ::-1]))
    geoids = [f"36061{r + 1:06}{c + 1000}" for r, c in zip(row, column, strict=True)]
    people = random.poisson(40, count)
    return gpd.GeoDataFrame({"GEOID20": geoids, "TOTPOP": people}, geometry=at(warped).to_crs(4269))


def main() -> None:
    small = 2_000 if options(__doc__).quick else 40_000
    new_york = real_data() / "geo" / "nyc" / "blocks_2010.parquet"
    with running_stack() as stack, Client(stack.url, stack.key, progress=False) as client:

        def seconds(name: str, file: object) -> float:
            return client.run("geography_import", name=name, file=file).record["seconds"]

        seconds("warm-up", generated_blocks(100))
        few = seconds("few", generated_blocks(small))
        city = seconds("nyc", new_york)
        many = seconds("many", generated_blocks(10 * small))

    report(
        "Importing blocks, from the file to committed tiles and graph",
        [
            ("New York, 38,797 blocks", f"{city:.1f} s", "under 30 s", city < 30),
            (f"{small:,} generated blocks", f"{few:.1f} s", "", None),
            (f"{10 * small:,} generated blocks", f"{many:.1f} s", "", None),
            (
                "ten times the blocks",
                f"{many / few:.1f}× the time",
                "12× at most",
                many <= 12 * few,
            ),
        ],
    )


if __name__ == "__main__":
    main()
