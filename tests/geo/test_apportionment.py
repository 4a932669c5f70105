import numpy as np
import pytest
import shapely
from shapely import box

from vicinage.geo.apportionment import find_overlaps, spread

BLOCKS = np.array([box(x, 0, x + 100, 100) for x in (0, 100, 200)])


def votes(precincts, totals, population):
    overlaps = find_overlaps(np.array(precincts), BLOCKS, np.array(population) > 0)
    return spread(np.array(totals, float), overlaps, np.array(population, float), np.ones(3))


def test_a_split_block_counts_for_its_share_in_each_precinct():
    halves = [box(0, 0, 150, 100), box(150, 0, 300, 100)]
    assert votes(halves, [60, 100], [10, 40, 80]) == pytest.approx([20, 40 + 20, 80])


def test_a_precinct_with_no_residents_is_shared_by_area():
    assert votes([box(0, 0, 150, 100)], [30], [0, 0, 5]) == pytest.approx([20, 10, 0])


def test_a_precinct_smaller_than_a_block_keeps_its_votes():
    assert votes([box(110, 10, 120, 20)], [7], [1, 1, 1]) == pytest.approx([0, 7, 0])


def test_the_next_countys_precinct_is_not_heaped_on_a_sliver():
    assert votes([box(298, 0, 900, 100)], [500], [1, 1, 1]).tolist() == [0, 0, 0]
    assert votes([box(210, 0, 900, 100)], [500], [1, 1, 0]).tolist() == [0, 0, 0]


def test_a_precinct_that_is_mostly_sea_keeps_its_votes():
    assert votes([box(200, 0, 900, 100)], [500], [1, 1, 1]).tolist() == [0, 0, 500]


def test_matches_a_loop_over_every_pair():
    random = np.random.default_rng(0)
    area = box(0, 0, 1000, 1000)
    blocks, precincts = (
        shapely.intersection(
            shapely.get_parts(shapely.voronoi_polygons(sites, extend_to=area)), area
        )
        for sites in (shapely.multipoints(random.uniform(0, 1000, (n, 2))) for n in (120, 9))
    )
    population, totals = random.integers(0, 90, 120).astype(float), random.uniform(0, 900, 9)
    people = (
        np.array([[p.intersection(b).area / b.area for b in blocks] for p in precincts])
        * population
    )
    expected = totals @ (people / people.sum(axis=1, keepdims=True))

    found = spread(
        totals, find_overlaps(precincts, blocks, population > 0), population, shapely.area(blocks)
    )
    assert found == pytest.approx(expected, abs=1e-3)
    assert found.sum() == pytest.approx(totals.sum(), rel=1e-12)
