"""How many drawings hold each block, and how many stop at each border between blocks."""

import numpy as np
import pandas as pd
from scipy import sparse

from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings

_DRAWINGS_AT_ONCE = 4000


def membership(drawings: Drawings, size: int) -> "sparse.csr_array[np.float32]":
    """A row for each drawing and a column for each of the geography's blocks."""
    ones = np.ones(len(drawings.blocks), dtype=np.float32)
    return sparse.csr_array((ones, drawings.blocks, drawings.indptr), shape=(len(drawings), size))


def heat(drawings: Drawings, blockmap: BlockMap, fewest: int) -> pd.DataFrame:
    """The blocks that at least `fewest` drawings hold."""
    counts = np.bincount(drawings.blocks, minlength=len(blockmap))
    shown = counts >= fewest
    return pd.DataFrame(
        {
            "geoid": blockmap.geoids[shown],
            "drawings": counts[shown],
            "share": counts[shown] / len(drawings),
        }
    )


def edges(drawings: Drawings, blockmap: BlockMap, fewest: int) -> pd.DataFrame:
    """The borders at which at least `fewest` drawings stop: they hold one side and not the other.

    `share` is of the drawings that hold either side. A block that too few hold counts as undrawn.
    """
    left, right = blockmap.graph.pairs().T
    held = membership(drawings, len(blockmap))
    across = np.zeros(len(left), dtype=np.int64)
    for start in range(0, len(drawings), _DRAWINGS_AT_ONCE):
        by_block = held[start : start + _DRAWINGS_AT_ONCE].T.tocsr()
        across += np.diff(by_block[left].multiply(by_block[right]).tocsr().indptr)
    counts = np.bincount(drawings.blocks, minlength=len(blockmap))
    # A border's figures would otherwise give away the count of a block that `heat` leaves out.
    counts[counts < fewest] = 0
    across[np.minimum(counts[left], counts[right]) == 0] = 0
    stops = counts[left] + counts[right] - 2 * across
    shown = stops >= fewest
    return pd.DataFrame(
        {
            "block": blockmap.geoids[left[shown]],
            "neighbor": blockmap.geoids[right[shown]],
            "stops": stops[shown],
            "share": stops[shown] / (stops + across)[shown],
        }
    )
