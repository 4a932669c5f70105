"""Turns a file's rows into drawings, under the same rules that the drawing page enforces."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
import shapely
from sqlalchemy.orm import Session

from vicinage.db.studies import Study
from vicinage.errors import InvalidInput
from vicinage.files.drawings import DrawingFile
from vicinage.files.tables import AMBIGUOUS, ROUNDED, UNKNOWN, match_geoids, split_geoids
from vicinage.files.tables.columns import source_of
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings
from vicinage.geo.graph import Indices
from vicinage.geo.home_piece import HomePieces
from vicinage.geo.shapes import Shapes
from vicinage.progress import Progress
from vicinage.studies.drawing_store import store_drawings
from vicinage.studies.geographies import blocks_within, load_blockmap, locate
from vicinage.studies.import_report import REFUSALS, ImportReport
from vicinage.studies.respondent_schemas import MAX_BLOCKS, MAX_ID_LENGTH
from vicinage.studies.respondents import were_deleted

_ROWS_AT_ONCE = 10_000
_BLOCK_PROBLEMS = {UNKNOWN: "unknown_block", AMBIGUOUS: "ambiguous_block", ROUNDED: "rounded_id"}


@dataclass(frozen=True)
class Imported:
    report: ImportReport
    count: int
    unchanged: int
    """Of `count`, how many the study already had just so."""


def import_drawings(
    session: Session, study: Study, source: DrawingFile, progress: Progress
) -> Imported:
    blockmap, report = load_blockmap(session, study.geography), ImportReport()
    ids = source.respondents["id"]
    _check_ids(session, study, ids, report)
    homes = _given_homes(session, study, blockmap, source, report)
    trim = _Trimmer(blockmap, report)
    kept: dict[int, tuple[int, Indices]] = {}
    seen: set[str] = set()

    for start in range(0, len(ids), _ROWS_AT_ONCE):
        progress(0.8 * start / len(ids), "Finding each drawing's blocks")
        rows = slice(start, start + _ROWS_AT_ONCE)
        if source.lists is not None:
            drawn = _listed(blockmap, source.lists.iloc[rows], start, report)
        elif source.shapes is not None:
            drawn = _enclosed(session, study, source.shapes[rows], start, report)
        for row, (name, blocks) in enumerate(zip(ids.iloc[rows], drawn, strict=True), start):
            if name in seen:
                report.refuse(row, "repeated_id")
            if row in report.refused:
                continue
            home = int(blocks[0] if homes is None else homes[row])
            if (piece := trim(row, home, blocks)) is not None:
                kept[row] = home, piece
                seen.add(name)
    if not kept:
        raise _nothing_imported(source, report)

    progress(0.8, "Storing the drawings")
    drawings = Drawings.from_lists(
        source.respondents.iloc[list(kept)],
        [home for home, _ in kept.values()],
        [piece for _, piece in kept.values()],
    )
    outcomes = store_drawings(session, study, drawings, source.labels)
    for row, outcome in zip(kept, outcomes, strict=True):
        if outcome == "replaced":
            report.change(row, "replaced")
    return Imported(report, len(kept), outcomes.count("unchanged"))


def _check_ids(session: Session, study: Study, ids: pd.Series, report: ImportReport) -> None:
    for reason, faulty in {
        "no_id": ids.isna(),
        "id_too_long": ids.str.len() > MAX_ID_LENGTH,
        "deleted": were_deleted(session, study, ids),
    }.items():
        for row in np.flatnonzero(faulty).tolist():
            report.refuse(row, reason)


def _given_homes(
    session: Session, study: Study, blockmap: BlockMap, source: DrawingFile, report: ImportReport
) -> Indices | None:
    if source.home_ids is not None:
        homes, absent = match_geoids(source.home_ids, blockmap.geoids), source.home_ids.isna()
    elif (points := source.home_points) is not None:
        homes = locate(session, study.geography, points["lon"], points["lat"])
        absent = points.isna().any(axis=1)
    else:
        return None
    empty = shapely.is_missing(source.shapes) if source.lists is None else source.lists.isna()
    for row in np.flatnonzero((homes < 0) & ~np.asarray(empty)).tolist():
        unknown = "unknown_home" if homes[row] == UNKNOWN else _BLOCK_PROBLEMS[homes[row]]
        report.refuse(row, "no_home" if absent.iloc[row] else unknown)
    return homes


def _listed(
    blockmap: BlockMap, lists: pd.Series, start: int, report: ImportReport
) -> Iterator[Indices]:
    ids = split_geoids(lists.reset_index(drop=True))
    blocks = match_geoids(ids, blockmap.geoids)
    shortened = ids.str.len().to_numpy() < np.char.str_len(blockmap.geoids)[np.maximum(blocks, 0)]
    edges = np.searchsorted(ids.index.to_numpy(), np.arange(len(lists) + 1)).tolist()
    for row, (first, last) in enumerate(pairwise(edges), start):
        own = blocks[first:last]
        if first == last:
            report.refuse(row, "no_drawing")
        elif own[worst := int(own.argmin())] < 0:
            report.refuse(row, _BLOCK_PROBLEMS[own[worst]], ids.iloc[first + worst][:40])
        elif shortened[first:last].any():
            report.change(row, "completed_ids")
        yield own


def _enclosed(
    session: Session, study: Study, shapes: Shapes, start: int, report: ImportReport
) -> Iterator[Indices]:
    enclosed = blocks_within(session, study.geography, shapes)
    absent, valid = shapely.is_missing(shapes), shapely.is_valid(shapes)
    for position, blocks in enumerate(enclosed):
        if len(blocks) == 0:
            report.refuse(start + position, "no_drawing" if absent[position] else "no_blocks")
        elif not valid[position]:
            report.change(start + position, "repaired_shape")
        yield blocks


class _Trimmer:
    """Cuts a drawing down to the paintable blocks that are connected to its home."""

    def __init__(self, blockmap: BlockMap, report: ImportReport) -> None:
        self._paintable = blockmap.attributes["paintable"].to_numpy(dtype=bool)
        self._home_piece = HomePieces(blockmap.graph)
        self._report = report

    def __call__(self, row: int, home: int, drawn: Indices) -> Indices | None:
        report = self._report
        if not self._paintable[home]:
            report.refuse(row, "home_not_paintable")
            return None
        has_home = home in drawn
        ordered = np.sort(drawn if has_home else np.append(drawn, np.int32(home)))
        distinct = ordered[np.concatenate(([True], ordered[1:] != ordered[:-1]))]
        blocks = distinct[self._paintable[distinct]]
        piece = self._home_piece(blocks, home)
        if len(piece) > MAX_BLOCKS or (len(piece) == 1 and not has_home):
            report.refuse(row, "home_outside_drawing" if len(piece) == 1 else "too_many_blocks")
            return None
        if not has_home:
            report.change(row, "added_home")
        if len(blocks) < len(distinct):
            report.change(row, "dropped_unpaintable", f"{len(distinct) - len(blocks)} blocks")
        if len(piece) < len(blocks):
            report.change(row, "kept_home_piece", f"{len(piece)} of {len(blocks)} blocks kept")
        return piece


def _nothing_imported(source: DrawingFile, report: ImportReport) -> InvalidInput:
    name, refused = source_of(source.respondents), report.counts()["refused"]
    if not refused:
        return InvalidInput(f"{name} has no rows.", file=name)
    reasons = " ".join(f"{count:,} of them: {REFUSALS[why]}" for why, count in refused.items())
    return InvalidInput(
        f"None of the {len(source.respondents):,} rows of {name} could be imported. {reasons}",
        file=name,
        refused=refused,
    )
