"""Heat, edges and clusters, against slow versions and planted neighborhoods."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from tests.support.clusters import adjusted_rand_index
from tests.support.modeling import grid_map
from vicinage.geo.drawings import Drawings
from vicinage.stats.communities import tallies
from vicinage.stats.communities.clusters import UNCLUSTERED, average_linkage, cluster_drawings

SIDE = 30
GRID = grid_map(SIDE, SIDE)
CELLS = np.arange(SIDE**2).reshape(SIDE, SIDE)


def packed(drawn):
    respondents = pd.DataFrame({"id": range(len(drawn))})
    return Drawings.from_lists(respondents, [blocks[0] for blocks in drawn], drawn)


def around(rng, top, left, height, width, slack):
    """A rectangle whose sides are each up to `slack` blocks off."""
    sides = np.array([top, top + height, left, left + width]) + rng.integers(-slack, slack + 1, 4)
    top, bottom, left, right = sides.clip(0)
    return CELLS[top:bottom, left:right].ravel()


@pytest.fixture
def scattered():
    rng = np.random.default_rng(0)
    return packed([around(rng, *rng.integers(1, 20, 2), 9, 9, 3) for _ in range(150)])


def test_heat_and_edges_match_plain_counting(scattered):
    sets = [set(GRID.geoids[scattered[row]]) for row in range(len(scattered))]
    counts = Counter(geoid for blocks in sets for geoid in blocks)
    heat = tallies.heat(scattered, GRID, 5)
    assert dict(heat[["geoid", "drawings"]].values) == {g: n for g, n in counts.items() if n >= 5}
    assert len(heat) < len(counts)

    expected, sets = [], [{geoid for geoid in blocks if counts[geoid] >= 5} for blocks in sets]
    for one, other in GRID.geoids[GRID.graph.pairs()]:
        stops = sum((one in blocks) != (other in blocks) for blocks in sets)
        if stops >= 5:
            expected.append([one, other, stops, stops / sum(one in b or other in b for b in sets)])
    assert tallies.edges(scattered, GRID, 5).to_numpy().tolist() == expected


@pytest.mark.parametrize("similarity", [0.31, 0.52, 0.73])
def test_linkage_matches_the_textbook_algorithm(scattered, similarity):
    # Weights break the ties that a grid is full of.
    weights = np.random.default_rng(1).uniform(0.5, 1.5, len(GRID))
    rows = tallies.membership(scattered, len(GRID)).multiply(weights).tocsr()
    rows = rows.multiply(1 / np.linalg.norm(rows.toarray(), axis=1)[:, None]).tocsr()
    fast = average_linkage(rows, np.arange(len(scattered)), similarity)
    slow = fcluster(linkage(rows.toarray(), "average", "cosine"), 1 - similarity, "distance")
    assert 1 < len(set(slow)) < len(scattered)
    assert adjusted_rand_index(fast, slow) == pytest.approx(1)


def test_planted_neighborhoods_are_recovered_with_their_shapes():
    rng = np.random.default_rng(2)
    planted = [((2, 2, 12, 12), 300), ((2, 14, 12, 12), 40), ((16, 2, 8, 6), 12)]
    drawn = [around(rng, *box, 1) for box, count in planted for _ in range(count)]
    too_few = [CELLS[20:28, 20:28].ravel()] * 4
    clusters = cluster_drawings(packed(drawn + too_few), GRID, 5)

    assert clusters.labels.tolist() == [1] * 300 + [2] * 40 + [3] * 12 + [UNCLUSTERED] * 4
    assert clusters.shapes.respondents["drawings"].tolist() == [300, 40, 12]
    for row, (box, _) in enumerate(planted):
        truth, found = set(around(rng, *box, 0)), set(clusters.shapes[row])
        assert len(truth & found) / len(truth | found) > 0.8
    sizes = clusters.agreement["cluster"].map({1: 300, 2: 40, 3: 12})
    assert (clusters.agreement["share"] * sizes).round().min() == 5


def test_drawings_that_share_nothing_make_no_cluster():
    clusters = cluster_drawings(packed(list(CELLS[:8])), GRID, 5)
    assert clusters.labels.tolist() == [UNCLUSTERED] * 8
    assert len(clusters.shapes) == len(clusters.agreement) == 0
