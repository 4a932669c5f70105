import networkx as nx
import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from tests.support.modeling import grid_map
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.graph import BlockGraph
from vicinage.geo.rings import LEAST_DISTANCE, ring_order


def test_order_is_ring_then_distance_then_geoid():
    #  0  1  2  3
    #  4 [5] 6  7     Corners do not touch, so 0, 2, 8 and 10 are in ring 2,
    #  8  9 10 11     where they are nearer than 7.
    blocks, rings, distances = ring_order(grid_map(3, 4), 5)
    assert blocks.tolist() == [5, 1, 4, 6, 9, 0, 2, 8, 10, 7, 3, 11]
    assert rings.tolist() == [0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3]
    assert distances[1:].round().tolist() == [100] * 4 + [141] * 4 + [200, 224, 224]


@given(st.integers(0, 10**6), st.integers(2, 300))
def test_order_matches_a_plain_search(seed, size):
    rng = np.random.default_rng(seed)
    graph = nx.gnm_random_graph(size, 2 * size, seed=seed)
    # Few distinct points, so that there are ties and concentric blocks.
    xy = 50.0 * rng.integers(6, size=(size, 2))
    pairs = BlockGraph.from_pairs(list(graph.edges), size)
    blocks, rings, distances = ring_order(
        BlockMap(np.arange(size).astype(str), xy, pairs, pd.DataFrame()), 0
    )
    steps = nx.single_source_shortest_path_length(graph, 0)
    apart = np.sqrt(((xy - xy[0]) ** 2).sum(axis=1))
    assert blocks.tolist() == sorted(steps, key=lambda block: (steps[block], apart[block], block))
    assert rings.tolist() == [steps[block] for block in blocks]
    assert np.allclose(distances[1:], np.maximum(apart[blocks[1:]], LEAST_DISTANCE))
