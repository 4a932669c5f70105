"""The graph that people paint on: shared boundaries, less water, plus links to islands."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from vicinage.geo.graph import BlockGraph, Indices


def paintable_graph(borders: Indices, paintable: NDArray[np.bool_], links: ArrayLike) -> BlockGraph:
    """The graph of these pairs and links, in which an unpaintable block has no edges."""
    pairs = np.concatenate([borders, np.asarray(links, dtype=np.int32).reshape(-1, 2)])
    return BlockGraph.from_pairs(pairs[paintable[pairs].all(axis=1)], len(paintable))


def label_components(graph: BlockGraph, paintable: NDArray[np.bool_]) -> Indices:
    """Each block's component, numbered from 0 by falling size, or -1 if it cannot be painted."""
    _, labels = connected_components(graph.matrix.astype(np.int32), directed=False)
    sizes = np.bincount(labels, paintable)
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.where(paintable, ranks[labels], -1).astype(np.int32)


def shortest_links(
    graph: BlockGraph, paintable: NDArray[np.bool_], xy: NDArray[np.float64], longest: float
) -> Indices:
    """Links that join components, each between their closest centroids and at most `longest`.

    In each round every component but the largest takes its shortest way out (Borůvka's method).
    """
    links = np.empty((0, 2), dtype=np.int32)
    while True:
        labels = label_components(paintable_graph(graph.pairs(), paintable, links), paintable)
        ways_out = _ways_out(labels, xy)
        ways_out = ways_out[ways_out["meters"] <= longest].sort_values(["meters", "start"])
        best = ways_out.groupby("component").head(1)[["start", "end"]].to_numpy(np.int32)
        if len(best) == 0:
            return links
        # Two islands that choose each other get one link, even when two crossings tie.
        _, distinct = np.unique(np.sort(labels[best], axis=1), axis=0, return_index=True)
        links = np.concatenate([links, np.sort(best[distinct], axis=1)])


def _ways_out(labels: Indices, xy: NDArray[np.float64]) -> pd.DataFrame:
    """For each island block, the nearest block of another component, among other candidates.

    Any two labels differ in some bit, so one search for each side of each bit finds it.
    """
    found = [pd.DataFrame(np.empty((0, 4)), columns=["component", "start", "end", "meters"])]
    for bit in range(int(labels.max()).bit_length()):
        for side in (0, 1):
            on_side = (labels >> bit) & 1 == side
            starts = np.flatnonzero(on_side & (labels > 0))
            ends = np.flatnonzero(~on_side & (labels >= 0))
            meters, nearest = KDTree(xy[ends]).query(xy[starts])
            way = {"component": labels[starts], "start": starts, "end": ends[nearest]}
            found.append(pd.DataFrame(way | {"meters": meters}))
    return pd.concat(found)
