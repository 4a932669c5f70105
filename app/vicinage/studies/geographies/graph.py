"""The researcher's say in the graph: which water can be painted, and which islands are linked."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ARRAY, Integer, any_, cast, literal, update
from sqlalchemy.orm import Session

from vicinage.db.geographies import Block, Geography
from vicinage.errors import InvalidInput
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.graph import Indices
from vicinage.geo.islands import paintable_graph, shortest_links
from vicinage.studies.geographies.derive import derive
from vicinage.studies.geographies.freeze import lock_blocks
from vicinage.studies.geographies.versions import load_snapshot, new_version, unpack_pairs

WaterRule = Literal["none", "all"] | list[str]
"""Which water blocks can be painted."""
Pair = Sequence[str]


def change_graph(
    session: Session,
    geography: Geography,
    *,
    by: str,
    reason: str = "",
    paint_water: WaterRule | None = None,
    link: Sequence[Pair] = (),
    unlink: Sequence[Pair] = (),
    link_islands_within: float | None = None,
) -> None:
    """Apply the changes in the order of these arguments. What is not named stays as it is."""
    lock_blocks(session, geography)
    snapshot = load_snapshot(session, geography.version)
    blockmap = snapshot.blockmap
    paintable = _paintable(blockmap, paint_water)
    borders = unpack_pairs(geography.borders)

    links = {tuple(entry["blocks"]): entry for entry in geography.links}
    for pair in unlink:
        if links.pop(tuple(sorted(pair)), None) is None:
            raise InvalidInput(f"{pair[0]} and {pair[1]} are not linked.")

    def record(pairs: Indices) -> None:
        for pair in np.sort(pairs, axis=1):
            geoids = blockmap.geoids[pair].tolist()
            meters = round(float(np.linalg.norm(np.subtract(*blockmap.xy[pair]))))
            at = datetime.now(UTC).isoformat(timespec="seconds")
            entry = {"blocks": geoids, "meters": meters, "by": by, "at": at, "reason": reason}
            links.setdefault(tuple(geoids), entry)

    def linked() -> Indices:
        return blockmap.require(geoid for pair in links for geoid in pair).reshape(-1, 2)

    record(blockmap.require(geoid for pair in link for geoid in pair).reshape(-1, 2))
    for first, second in linked():
        if first == second or not (paintable[first] and paintable[second]):
            raise InvalidInput(
                f"{blockmap.geoids[first]} cannot be linked to {blockmap.geoids[second]}: a link"
                " joins two different blocks that can be painted."
            )
    if link_islands_within is not None:
        graph = paintable_graph(borders, paintable, linked())
        record(shortest_links(graph, paintable, blockmap.xy, link_islands_within))

    flipped = np.flatnonzero(paintable != blockmap.attributes["paintable"]).tolist()
    session.execute(
        update(Block)
        .where(Block.geography_id == geography.id)
        .where(Block.index == any_(cast(literal(flipped), ARRAY(Integer))))
        .values(paintable=~Block.paintable)
    )
    geography.links, geography.blocks_version = list(links.values()), new_version()
    changed = replace(
        blockmap,
        graph=paintable_graph(borders, paintable, linked()),
        attributes=blockmap.attributes.assign(paintable=paintable),
    )
    derive(session, geography, replace(snapshot, blockmap=changed))


def _paintable(blockmap: BlockMap, rule: WaterRule | None) -> NDArray[np.bool_]:
    if rule is None:
        return blockmap.attributes["paintable"].to_numpy(bool)
    water = blockmap.attributes["water"].to_numpy(bool)
    paintable: NDArray[np.bool_] = ~water | (rule == "all")
    if isinstance(rule, list):
        chosen = blockmap.require(rule)
        if len(land := chosen[~water[chosen]]):
            raise InvalidInput(
                f"Block {blockmap.geoids[land[0]]} is land, and can always be painted."
            )
        paintable[chosen] = True
    return paintable


def as_networkx(session: Session, geography: Geography) -> "nx.Graph[str]":
    """Blocks by GEOID, with their attributes. An edge that a researcher added has `link` true."""
    snapshot = load_snapshot(session, geography.version)
    blockmap = snapshot.blockmap
    nodes = blockmap.attributes.assign(lon=snapshot.points[:, 0], lat=snapshot.points[:, 1])
    graph: nx.Graph[str] = nx.Graph(name=geography.name, version=geography.version)
    for geoid, values in zip(blockmap.geoids.tolist(), nodes.to_dict("records"), strict=True):
        # Neither JSON nor GraphML has a way to say NaN, the one value unequal to itself.
        graph.add_nodes_from(
            [(geoid, {str(key): value for key, value in values.items() if value == value})]
        )
    graph.add_edges_from(blockmap.geoids[blockmap.graph.pairs()].tolist(), link=False)
    graph.add_edges_from((entry["blocks"] for entry in geography.links), link=True)
    return graph
