import numpy as np
import pandas as pd
import pytest
from shapely import LineString, Point, box

from vicinage.geo.covariates import distance_to_nearest, fill_gaps, find_regions, holds_landmark

BLOCKS = np.array([box(x, 0, x + 100, 100) for x in (0, 100, 200)])
CENTROIDS = np.array([(50.0, 50), (150, 50), (250, 50)])


@pytest.mark.parametrize(
    ("landmark", "expected"),
    [
        (Point(120, 30), [False, True, False]),
        (box(99, 0, 200, 100), [False, True, False]),
        (box(80, 20, 130, 60), [True, True, False]),
        (box(210, 10, 212, 12), [False, False, True]),
    ],
    ids=["point", "a whole block, slightly misdrawn", "across two", "tiny"],
)
def test_blocks_that_hold_a_landmark(landmark, expected):
    assert holds_landmark(BLOCKS, np.array([landmark])).tolist() == expected


def test_distance_is_to_the_nearest_edge():
    landmarks = np.array([box(0, 0, 100, 100), Point(250, 80)])
    assert distance_to_nearest(CENTROIDS, landmarks).tolist() == [0, 50, 30]


@pytest.mark.parametrize(
    ("road", "expected"),
    [
        ([(100, -50), (100, 150)], [0, 1, 1]),
        ([(200, 1), (200, 99)], [0, 0, 1]),
        ([(100, -50), (100, 70)], [0, 0, 0]),
    ],
    ids=["crossing", "stopping just short of the shore", "dead end"],
)
def test_regions(road, expected):
    land, barriers = np.array([box(0, 0, 300, 100)]), np.array([LineString(road)])
    assert find_regions(CENTROIDS, land, barriers).tolist() == expected


def test_a_centroid_off_the_land_joins_the_nearest_region():
    xy = np.array([(50.0, 50), (250, 50), (260, 120)])
    road = np.array([LineString([(100, -50), (100, 150)])])
    assert find_regions(xy, np.array([box(0, 0, 300, 100)]), road).tolist() == [0, 1, 1]


def test_gaps_take_the_tracts_mean_then_the_countys():
    groups = ["a11", "a11", "a12", "a13", "a21", "a31", "b11", "c11"]
    values = pd.Series([1, 1, 3, np.nan, 8, np.nan, 100, np.nan])
    levels = pd.DataFrame({"block_group": groups}).assign(
        tract=[group[:2] for group in groups], county=[group[0] for group in groups]
    )
    assert fill_gaps(values, levels).tolist() == [1, 1, 3, 2, 8, 4, 100, 28]
