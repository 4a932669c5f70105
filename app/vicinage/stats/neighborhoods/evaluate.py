"""Scores a model's predictions against real drawings, beside circles and fixed units.

Every score counts blocks. Precision is the share of a prediction that was drawn, recall the share
of the drawing that was predicted, and F1 their harmonic mean.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from vicinage.errors import InvalidInput
from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings
from vicinage.geo.graph import Indices
from vicinage.progress import Progress, silent
from vicinage.stats.neighborhoods.forecast import Forecast, People
from vicinage.stats.neighborhoods.model import Model
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.stats.neighborhoods.thresholds import best_map
from vicinage.stats.neighborhoods.values import Numbers
from vicinage.stats.threads import map_on_threads

METHODS = ("one_draw", "best_map", "matched_circle", "fixed_circle")
_SCORES = ("precision", "recall", "f1", "blocks", "gain")
BINS = 10
_RADII = np.geomspace(50, 50_000, 121).round()
_MOST_FOR_RADIUS = 1000


@dataclass(frozen=True, eq=False)
class Evaluation:
    scores: pd.DataFrame
    """For each respondent and method. `gain` is one draw's F1 less this method's."""
    checks: pd.DataFrame
    """For each respondent: the Brier score, and where the drawn size falls among the simulated."""
    bins: pd.DataFrame
    """For each sample and tenth of probability: blocks, and how many were expected and drawn."""


class _Circles:
    """Circles hold the blocks that can be painted, by centroid."""

    def __init__(self, blockmap: BlockMap) -> None:
        self._xy = blockmap.xy
        paintable = blockmap.attributes.get("paintable", np.ones(len(blockmap)))
        self._x, self._y = blockmap.xy[np.asarray(paintable, dtype=bool)].T.copy()

    def distances(self, home: int, blocks: Indices) -> Numbers:
        return self._from(home, self._xy[blocks, 0], self._xy[blocks, 1])

    def _from(self, home: int, x: Numbers, y: Numbers) -> Numbers:
        distances: Numbers = np.sqrt((x - self._xy[home, 0]) ** 2 + (y - self._xy[home, 1]) ** 2)
        return distances

    def scores(self, home: int, drawn: Indices, radii: Numbers) -> Numbers:
        everywhere = self._from(home, self._x, self._y)
        within = np.sort(everywhere[everywhere <= radii.max()])
        hits = np.sort(self.distances(home, drawn)).searchsorted(radii, side="right")
        return _scores(hits, within.searchsorted(radii, side="right"), len(drawn))


def _scores(hits: ArrayLike, sizes: ArrayLike, drawn: int) -> Numbers:
    """Precision, recall, F1 and size, with a column for each prediction."""
    right, predicted = np.atleast_1d(hits), np.maximum(np.atleast_1d(sizes), 1)
    return np.array([right / predicted, right / drawn, 2 * right / (predicted + drawn), predicted])


def best_radius(blockmap: BlockMap, drawings: Drawings) -> float:
    """The radius, in meters, whose circles have the highest mean F1."""
    circles = _Circles(blockmap)
    rows = range(0, len(drawings), -(-len(drawings) // _MOST_FOR_RADIUS))
    f1 = [circles.scores(drawings.homes[row], drawings[row], _RADII)[2] for row in rows]
    return float(_RADII[np.argmax(np.sum(f1, axis=0))])


def evaluate(
    model: Model,
    fitted: Sample,
    drawings: Drawings,
    *,
    seed: int,
    radius: float,
    units: Sequence[str] = (),
    simulations: int = 100,
    progress: Progress = silent,
) -> Evaluation:
    """A drawing is in sample if the fit has its respondent, who then keeps their own effect."""
    blockmap = fitted.blockmap
    people = People(drawings.respondents, drawings.homes)
    forecast = Forecast(model, fitted, people, simulations=simulations, seed=seed)
    circles, unit_codes = _Circles(blockmap), _unit_codes(blockmap, units)

    def score(person: int) -> tuple[Numbers, Numbers, Numbers]:
        simulated, _ = forecast.simulate(person)
        home, drawn = int(drawings.homes[person]), drawings[person]
        truth = np.isin(simulated.blocks, drawn, kind="table")
        misses, hits = simulated.tally(truth.astype(np.int32), 2).astype(np.float64)
        counts = simulated.counts()
        best = best_map(blockmap.graph, simulated, counts)
        reaches = simulated.maxima(circles.distances(home, simulated.blocks))
        by_radius = circles.scores(home, drawn, np.append(reaches, radius))
        methods = [
            _scores(hits, hits + misses, len(drawn)),
            _scores(np.count_nonzero(best & truth), np.count_nonzero(best), len(drawn)),
            by_radius[:, :-1],
            by_radius[:, -1:],
            *(_unit_scores(codes, home, drawn) for codes in unit_codes.values()),
        ]
        paired = np.array([np.broadcast_to(each, methods[0].shape) for each in methods])
        gains = paired[0, 2] - paired[:, 2:3]
        medians = np.median(np.concatenate([paired, gains], axis=1), axis=2)
        return medians, *_calibration(counts, truth, hits + misses, len(drawn))

    results = map_on_threads(score, len(drawings), progress, "Scoring")
    medians, checks, bins = map(np.array, zip(*results, strict=True))
    who = pd.DataFrame(
        {"id": people.traits["id"].to_numpy(), "sample": np.where(forecast.own >= 0, "in", "out")}
    )
    return Evaluation(
        _long(who, "method", [*METHODS, *units], medians, _SCORES),
        who.join(
            pd.DataFrame(checks, columns=["drawn_blocks", "brier", "unforeseen", "size_rank"])
        ),
        _long(who, "bin", range(BINS), bins, ("blocks", "expected", "drawn"))
        .groupby(["sample", "bin"], as_index=False)[["blocks", "expected", "drawn"]]
        .sum(),
    )


def _unit_codes(blockmap: BlockMap, units: Sequence[str]) -> Mapping[str, NDArray[np.intp]]:
    attributes = blockmap.attributes
    if unknown := [unit for unit in units if unit not in attributes or unit in METHODS]:
        raise InvalidInput(
            f"Blocks have no attribute {unknown[0]!r} to use as a unit. Add it to the geography as"
            f" a table, or choose from: {', '.join(attributes.columns)}."
        )
    paintable = attributes.get("paintable", pd.Series(True, index=attributes.index))
    return {unit: pd.factorize(attributes[unit].where(paintable))[0] for unit in units}


def _unit_scores(codes: NDArray[np.intp], home: int, drawn: Indices) -> Numbers:
    if codes[home] < 0:
        return np.full((4, 1), np.nan)
    same = codes == codes[home]
    return _scores(np.count_nonzero(same[drawn]), np.count_nonzero(same), len(drawn))


def _calibration(
    counts: Indices, truth: NDArray[np.bool_], sizes: Numbers, drawn: int
) -> tuple[Numbers, Numbers]:
    """The home is certain, and blocks that no simulation holds are counted apart."""
    foreseen = 1 + np.flatnonzero(counts[1:])
    probabilities, outcomes = counts[foreseen] / len(sizes), truth[foreseen]
    unforeseen = drawn - 1 - np.count_nonzero(outcomes)
    brier = (np.sum((probabilities - outcomes) ** 2) + unforeseen) / drawn
    rank = (np.mean(sizes < drawn) + np.mean(sizes <= drawn)) / 2
    bins = (counts[foreseen] * BINS - 1) // len(sizes)
    totals = [np.bincount(bins, weights, BINS) for weights in (None, probabilities, outcomes)]
    return np.array([drawn, brier, unforeseen / drawn, rank]), np.column_stack(totals)


def _long(
    who: pd.DataFrame, name: str, levels: Sequence[object], values: Numbers, columns: Sequence[str]
) -> pd.DataFrame:
    keys = who.merge(pd.DataFrame({name: levels}), how="cross")
    return keys.join(pd.DataFrame(values.reshape(len(keys), -1), columns=list(columns)))
