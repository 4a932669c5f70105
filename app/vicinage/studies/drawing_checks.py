"""What the server checks again about a drawing, whatever the browser has checked."""

import numpy as np

from vicinage.errors import InvalidInput
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.graph import Indices

_PIECES_NAMED = 5


def known_blocks(block_count: int, blocks: list[int]) -> Indices:
    """The blocks in ascending order, each once."""
    members = np.unique(np.asarray(blocks, dtype=np.int32))
    if unknown := members[members >= block_count][:20].tolist():
        raise InvalidInput(
            f"The map has no block number {unknown[0]}. Reload the page.",
            reason="unknown_blocks",
            blocks=unknown,
        )
    return members


def check_drawing(blockmap: BlockMap, home: int, blocks: list[int]) -> Indices:
    members = known_blocks(len(blockmap), blocks)
    if home not in members:
        raise InvalidInput("The drawing must include the home block.", reason="home_missing")
    barred = members[~blockmap.attributes["paintable"].to_numpy()[members]]
    if len(barred):
        raise InvalidInput(
            f"Block {blockmap.geoids[barred[0]]} cannot be part of a neighborhood. Erase it.",
            reason="not_paintable",
            blocks=barred.tolist(),
        )
    pieces = blockmap.graph.pieces(members)
    if len(pieces) > 1:
        pieces.sort(key=lambda piece: home not in piece)
        geoids = [blockmap.geoids[piece].tolist() for piece in pieces]
        strays = [
            f"{piece[0]} and {len(piece) - 1} more" if len(piece) > 1 else piece[0]
            for piece in geoids[1 : 1 + _PIECES_NAMED]
        ]
        raise InvalidInput(
            f"The drawing is in {len(pieces)} pieces. Join or erase those that do not hold the"
            f" home: {'; '.join(strays)}{'; …' if len(pieces) > 1 + _PIECES_NAMED else '.'}",
            reason="not_contiguous",
            pieces=[piece.tolist() for piece in pieces],
            geoids=geoids,
        )
    return members
