"""The generated town's blocks, and the tracts, block groups and precincts that they form."""

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster.vq import kmeans2, vq
from scipy.sparse.csgraph import dijkstra

from vicinage.demo.town_streets import StreetPlan, enclosed
from vicinage.geo.graph import Indices
from vicinage.geo.shapes import Shapes

COUNTY = "99001"
"""No state has the code 99, so these ids cannot be mistaken for real ones."""
SMALLEST_BLOCK = 2500
BLOCKS_IN_A_TRACT, BLOCKS_IN_A_GROUP, BLOCKS_IN_A_PRECINCT = 100, 30, 45


def cut_blocks(plan: StreetPlan) -> tuple[Shapes, Indices]:
    """The blocks and the quarter of each, which is -1 in the river."""
    barriers = [plan.outline.boundary, plan.river.boundary, plan.highway, plan.railway]
    faces = enclosed([*barriers, *plan.streets.geometry], plan.outline)
    quarter = np.full(len(faces), -1, dtype=np.int32)
    holder, held = shapely.STRtree(shapely.point_on_surface(faces)).query(plan.quarters, "contains")
    quarter[held] = holder

    # A sliver joins the face with which it shares most boundary, in its own quarter if it can.
    tree, kept = shapely.STRtree(faces.copy()), np.arange(len(faces))
    for sliver in np.argsort(shapely.area(faces)):
        if shapely.area(faces[sliver]) > SMALLEST_BLOCK:
            continue
        others = np.setdiff1d(kept[tree.query(faces[sliver])], sliver)
        shared = shapely.length(shapely.intersection(faces[others], faces[sliver]))
        host = others[np.argmax(shared * np.where(quarter[others] == quarter[sliver], 1, 0.001))]
        faces[host] = shapely.union(faces[host], faces[sliver])
        kept[kept == sliver] = host
    blocks = np.unique(kept)
    return faces[blocks], quarter[blocks]


def number_blocks(
    xy: NDArray[np.float64], pairs: Indices, quarter: Indices, random: np.random.Generator
) -> pd.DataFrame:
    """Each block's `GEOID20` and `precinct`. Their boundaries favor main roads and the river."""
    left, right = pairs.T
    length = np.hypot(*(xy[left] - xy[right]).T) + 400 * (quarter[left] != quarter[right])
    steps = sparse.csr_array((length, (left, right)), shape=(len(xy), len(xy)))

    def divide(blocks: NDArray[np.intp], size: int) -> NDArray[np.intp]:
        """Number connected parts of about `size` blocks, from 1."""
        count = max(round(len(blocks) / size), 1)
        start = xy[random.choice(blocks, count, replace=False)]
        seeds = np.unique(vq(kmeans2(xy[blocks], start, minit="matrix")[0], xy[blocks])[0])
        distances = dijkstra(steps[blocks][:, blocks], directed=False, indices=seeds)
        return np.asarray(distances.argmin(axis=0) + 1)

    everything = np.arange(len(xy))
    tract, group = divide(everything, BLOCKS_IN_A_TRACT), np.zeros(len(xy), dtype=np.intp)
    for number in np.unique(tract):
        group[tract == number] = divide(everything[tract == number], BLOCKS_IN_A_GROUP)
    serial = pd.Series(-xy[:, 1]).groupby([tract, group]).rank(method="first").astype(int) - 1
    return pd.DataFrame(
        {
            "GEOID20": [
                f"{COUNTY}{t:04}00{g}{s:03}" for t, g, s in zip(tract, group, serial, strict=True)
            ],
            "precinct": [f"P{number:03}" for number in divide(everything, BLOCKS_IN_A_PRECINCT)],
        }
    )
