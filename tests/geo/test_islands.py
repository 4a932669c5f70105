import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

from vicinage.geo.graph import BlockGraph
from vicinage.geo.islands import label_components, paintable_graph, shortest_links

ROW = np.array([(0, 1), (1, 2), (2, 3)], dtype=np.int32)


def test_water_cuts_the_graph_and_a_link_mends_it():
    paintable = np.array([True, False, True, True])
    cut = paintable_graph(ROW, paintable, [])
    assert label_components(cut, paintable).tolist() == [1, -1, 0, 0]
    assert paintable_graph(ROW, paintable, [(0, 2)]).pairs().tolist() == [[0, 2], [2, 3]]


def test_links_stop_at_the_longest_and_avoid_water():
    xy = np.array([(0.0, 0), (100, 0), (200, 0), (300, 0), (5000, 0)])
    paintable = np.array([True, False, True, True, True])
    graph = paintable_graph(ROW, paintable, [])
    assert shortest_links(graph, paintable, xy, 1000).tolist() == [[0, 2]]


def test_links_between_lone_blocks_are_a_minimum_spanning_tree():
    xy = np.random.default_rng(1).uniform(0, 1000, (60, 2))
    links = shortest_links(BlockGraph.from_pairs([], 60), np.ones(60, bool), xy, np.inf)
    tree = np.sort(np.column_stack(minimum_spanning_tree(cdist(xy, xy)).nonzero()), axis=1)
    assert sorted(links.tolist()) == sorted(tree.tolist())
