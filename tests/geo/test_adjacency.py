from itertools import combinations

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import Polygon, box

from vicinage.files.geodata import read_geodata
from vicinage.geo.adjacency import find_adjacency
from vicinage.geo.shapes import merge, merge_sets, one_meter, outline, repair


def pairs(*shapes):
    return find_adjacency(np.array(shapes, dtype=object)).graph.pairs().tolist()


def slow_pairs(shapes):
    return [
        [left, right]
        for left, right in combinations(range(len(shapes)), 2)
        if shapes[left].intersection(shapes[right]).length > 0
    ]


def test_a_corner_is_not_a_boundary():
    # 2 3
    # 0 1
    squares = [box(x, y, x + 10, y + 10) for y in (0, 10) for x in (0, 10)]
    assert pairs(*squares) == [[0, 1], [0, 2], [1, 3], [2, 3]]


def test_two_corners_are_not_a_boundary():
    notched = Polygon([(10, 0), (20, 0), (20, 10), (10, 10), (15, 5)])
    assert pairs(box(0, 0, 10, 10), notched) == []


def test_edges_that_fan_out_from_a_corner_are_not_a_boundary():
    below, above = box(0, -10, 100, 0), Polygon([(0, 0), (100, 1), (100, 10), (0, 10)])
    assert pairs(below, above) == []


@pytest.mark.parametrize(
    ("x", "y"), [(9.9, 10), (9.99, 10.00001), (10.01, 10.01), (9.5, 9.5), (10 - 1e-9, 10 - 1e-9)]
)
def test_a_misplaced_corner_is_not_a_boundary(x, y):
    assert pairs(box(0, 0, 10, 10), box(x, y, 20, 20)) == []


def test_a_corner_written_twice_is_not_a_boundary():
    corner = [(10, 10 - 1e-6), (10 - 1e-6, 10)]
    below = Polygon([(0, 0), (10, 0), *corner, (0, 10)])
    assert pairs(below, Polygon([*corner, (10, 20), (20, 20), (20, 10)])) == []


def test_a_boundary_of_many_short_edges():
    assert pairs(box(0, 0, 9, 9).segmentize(0.1), box(9, 2, 20, 4).segmentize(0.07)) == [[0, 1]]


def test_a_block_inside_another():
    inner = box(10, 10, 20, 20)
    assert pairs(box(0, 0, 30, 30).difference(inner), inner) == [[0, 1]]


def test_each_part_of_a_block_has_neighbors():
    split = shapely.MultiPolygon([box(0, 0, 10, 10), box(50, 0, 60, 10)])
    assert pairs(split, box(10, 0, 20, 10), box(40, 0, 50, 10)) == [[0, 1], [0, 2]]


@pytest.mark.parametrize(("gap", "expected"), [(0.01, [[0, 1]]), (-2, [[0, 1]]), (1, [])])
def test_hairline_gaps_and_overlaps_are_boundaries(gap, expected):
    assert pairs(box(0, 0, 100, 100), box(100 + gap, 20, 200, 90)) == expected


@settings(max_examples=60)
@given(st.lists(st.integers(0, 7), min_size=25, max_size=25), st.floats(0, 90))
def test_matches_intersecting_every_pair(owners, angle):
    """Ragged blocks with holes, several parts and T-junctions, turned so that rounding bites."""
    cells = np.array(
        [box(x, y, x + 50, y + 50) for x in range(0, 250, 50) for y in range(0, 250, 50)]
    )
    blocks = [
        shapely.union_all(cells[np.equal(owners, owner)]).simplify(0) for owner in set(owners)
    ]
    turned, _ = repair([shapely.affinity.rotate(block, angle, origin=(7, 3)) for block in blocks])
    assert pairs(*turned) == slow_pairs(blocks)


def test_loose_edges_enclose_the_land():
    blocks = np.array(
        [box(0, 0, 20, 10), box(0, 10, 10, 20), box(10, 10, 20, 20), box(50, 0, 60, 10)]
    )
    blocks[3] = box(50, 0, 200, 200).difference(box(100, 50, 150, 150))
    assert outline(blocks, find_adjacency(blocks).loose_edges, 1).equals(shapely.union_all(blocks))


def test_merging_blocks_whose_edges_do_not_match():
    assert merge(np.array([box(0, 0, 20, 10), box(5, 10, 10, 20), box(8, 8, 30, 30)])).area == 690


def test_merging_many_sets_matches_a_plain_union():
    blocks = np.array([box(x, y, x + 10, y + 10) for x in range(0, 50, 10) for y in (0, 10, 20)])
    blocks[4], blocks[10] = box(10, 10, 23, 20), box(30, 12, 40, 17)
    random = np.random.default_rng(0)
    sets = [np.flatnonzero(random.random(15) < share) for share in np.linspace(0.3, 1, 40)]
    for members, merged in zip(sets, merge_sets(blocks, sets), strict=True):
        assert merged.is_valid
        assert merged.equals(shapely.union_all(blocks[members]))


@pytest.mark.parametrize(
    ("file", "expected", "tolerance"),
    [
        ("census/tl_2020_36005_tabblock20.zip", 12_213, 0),
        ("denver/blocks_2020.parquet", 23_039, 0),
        ("providence/blocks_2010.parquet", 7_438, 0),
        ("nyc/blocks_2010.parquet", 88_600, 0.01),
    ],
)
def test_real_counts_in_any_coordinate_system(real_data, file, expected, tolerance):
    blocks = read_geodata(real_data / "geo" / file)
    found = [
        find_adjacency(repair(frame.geometry)[0], one_meter(frame.crs)).graph.pairs()
        for frame in (blocks, blocks.to_crs(3857))
    ]
    assert len(found[0]) == pytest.approx(expected, rel=tolerance)
    assert np.array_equal(*found)
