"""A generated grid of blocks, and drawings on it that are varied enough to fit."""

import numpy as np
import pandas as pd

from tests.support.blocks import grid_blocks

SIDE = 10


def small_blocks():
    return grid_blocks(SIDE, SIDE, population=10)


def small_drawings(count=60):
    """Rectangles of random reach about random homes."""
    rng = np.random.default_rng(0)
    geoids = small_blocks()["GEOID"].to_numpy().reshape(SIDE, SIDE)
    rows = []
    for number in range(count):
        (row, column), reach = rng.integers(SIDE, size=2), rng.integers(1, 4, size=4)
        drawn = geoids[
            max(row - reach[0], 0) : row + reach[1], max(column - reach[2], 0) : column + reach[3]
        ]
        rows.append((f"generated-{number}", geoids[row, column], ",".join(drawn.ravel())))
    return pd.DataFrame(rows, columns=["id", "home", "neighborhood"])


def create_small_study(client, name):
    """A geography and a study of this name."""
    client.run("geography_import", name=name, file=small_blocks())
    client.create_study(name, name)
    client.import_drawings(name, small_drawings())
