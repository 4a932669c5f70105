"""Groups of drawings that show the same place, and the shape that each group agrees on.

Two drawings' similarity is the blocks they share over the geometric mean of their sizes. The mean
similarity of two groups is then the dot product of their mean rows, so average linkage needs no
table of all pairs of drawings.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings
from vicinage.progress import Progress, silent
from vicinage.stats.communities.tallies import membership

Labels = NDArray[np.int64]
Rows = sparse.csr_array

SIMILARITY = 0.4
"""By default, groups join while their drawings share this much of their blocks on average."""
UNCLUSTERED = 0

_NEAR_COPY = 0.8
_LEADERS_AT_ONCE = 256
_REASSIGNMENTS = 3


@dataclass(frozen=True, eq=False)
class Clusters:
    labels: Labels
    """For each drawing: its cluster, from 1 for the largest, or UNCLUSTERED."""
    shapes: Drawings
    """For each cluster, the blocks it agrees on. Its `home` is its most drawn block, not a home."""
    agreement: pd.DataFrame
    """`cluster`, `geoid`, `share` of its drawings, and `community` (1 in its shape)."""


def cluster_drawings(
    drawings: Drawings,
    blockmap: BlockMap,
    fewest: int,
    similarity: float = SIMILARITY,
    progress: Progress = silent,
) -> Clusters:
    """Nothing in the shapes and shares rests on fewer than `fewest` drawings."""
    held = membership(drawings, len(blockmap))
    rows = (sparse.diags_array(drawings.sizes.astype(np.float32) ** -0.5) @ held).tocsr()
    progress(0, "Finding near copies")
    labels = _near_copies(rows, max(_NEAR_COPY, similarity))
    progress(0.5, "Joining similar groups")
    labels = average_linkage(rows, labels, similarity)
    progress(0.8, "Settling each drawing's cluster")
    for _ in range(_REASSIGNMENTS):
        labels = _reassign(rows, labels, fewest, similarity / 2)
    return _describe(held, labels, blockmap, fewest)


def _sums(rows: Rows, labels: Labels) -> Rows:
    """The sum of each label's rows."""
    ones = np.ones(len(labels), dtype=np.float32)
    return Rows(Rows((ones, (labels, np.arange(len(labels))))) @ rows)


def _means(rows: Rows, labels: Labels) -> Rows:
    weights = 1 / np.maximum(np.bincount(labels), 1).astype(np.float32)
    return Rows(sparse.diags_array(weights) @ _sums(rows, labels))


def _best(similarities: Rows) -> tuple[Labels, NDArray[np.float32]]:
    """Each row's greatest entry: its column and its value, which is 0 in an empty row."""
    return np.ravel(similarities.argmax(axis=1)), similarities.max(axis=1).toarray().ravel()


def _near_copies(rows: Rows, alike: float) -> Labels:
    """Gather drawings around leaders. This leaves far fewer groups to link than drawings."""
    labels = np.zeros(rows.shape[0], dtype=np.int64)
    # A fixed shuffle: neighbors in a file often drew the same place, and would all become leaders.
    waiting = np.random.default_rng(0).permutation(rows.shape[0])
    while len(waiting):
        leaders = waiting[:_LEADERS_AT_ONCE]
        nearest, closeness = _best((rows[waiting] @ rows[leaders].T).tocsr())
        labels[waiting] = leaders[nearest]
        closeness[: len(leaders)] = 1
        waiting = waiting[closeness < alike]
    return np.unique(labels, return_inverse=True)[1]


def average_linkage(rows: Rows, labels: Labels, similarity: float) -> Labels:
    """Join groups that are each other's nearest, until no two are `similarity` alike."""
    means = _means(rows, labels)
    between = (means @ means.T).tocsr()
    sizes = np.bincount(labels).astype(np.float32)
    while True:
        # Sums taken in another order can differ in their last digit.
        between = sparse.triu(between, 1, format="csr")
        between = (between + between.T).tocsr()
        nearest, closeness = _best(between)
        groups = np.arange(len(sizes))
        joining = (nearest[nearest] == groups) & (closeness >= similarity)
        if not joining.any():
            return labels
        merged = np.unique(
            np.where(joining, np.minimum(groups, nearest), groups), return_inverse=True
        )[1]
        totals = np.bincount(merged, sizes).astype(np.float32)
        mixing = sparse.csr_array((sizes / totals[merged], (merged, groups)))
        between, sizes, labels = mixing @ between @ mixing.T, totals, merged[labels]


def _reassign(rows: Rows, labels: Labels, fewest: int, least: float) -> Labels:
    """Move each drawing to the cluster it is most like, if that is at least `least`."""
    large = np.flatnonzero(np.bincount(labels) >= fewest)
    if len(large) == 0:
        return labels
    nearest, closeness = _best((rows @ _means(rows, labels)[large].T).tocsr())
    alone = len(large) + np.arange(len(labels))
    return np.unique(np.where(closeness >= least, nearest, alone), return_inverse=True)[1]


def _describe(held: Rows, labels: Labels, blockmap: BlockMap, fewest: int) -> Clusters:
    sizes, counts = np.bincount(labels), _sums(held, labels)
    counts.sort_indices()
    numbers = np.full(len(sizes), UNCLUSTERED)
    centers, shapes, members, tables = [], [], [], []
    for label in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= fewest)]:
        span = slice(counts.indptr[label], counts.indptr[label + 1])
        blocks, votes = counts.indices[span], counts.data[span].astype(np.float64)
        pieces = blockmap.graph.pieces(blocks[votes >= max(sizes[label] / 2, fewest)])
        if not pieces:
            continue
        inside, shown = np.isin(blocks, pieces[0]), votes >= fewest
        shapes.append(pieces[0])
        centers.append(blocks[np.argmax(votes * inside)])
        members.append(sizes[label])
        numbers[label] = len(shapes)
        columns = {
            "cluster": len(shapes),
            "geoid": blockmap.geoids[blocks[shown]],
            "share": votes[shown] / sizes[label],
            "community": inside[shown].astype(np.int8),
        }
        tables.append(pd.DataFrame(columns))
    empty = pd.DataFrame(columns=["cluster", "geoid", "share", "community"])
    table = pd.DataFrame({"cluster": np.arange(1, len(shapes) + 1), "drawings": members}, dtype=int)
    return Clusters(
        numbers[labels],
        Drawings.from_lists(table, centers, shapes),
        pd.concat(tables or [empty], ignore_index=True),
    )
