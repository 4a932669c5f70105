"""From a model's text and some drawings to the rows and columns that it is fitted to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vicinage.errors import InvalidInput
from vicinage.stats.neighborhoods.design import Matrix, design_matrix
from vicinage.stats.neighborhoods.frame import Frame, build_frame, usable
from vicinage.stats.neighborhoods.presets import preset_name
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.stats.neighborhoods.specification import specify
from vicinage.stats.neighborhoods.terms import Terms
from vicinage.stats.neighborhoods.values import Numbers

CHUNK_ROWS = 4096
_COLLINEAR_SHARE = 1e-8
"""Of a column's variance. Well above the rounding of single precision."""


@dataclass(frozen=True, eq=False)
class Dataset:
    terms: Terms
    frames: Sequence[Frame]
    matrix: Matrix
    means: Numbers
    covariance: Numbers
    terms_left_out: dict[str, str]
    """By name, with the reason."""
    drawings_left_out: dict[str, int]
    """Counts by reason."""

    @property
    def samples(self) -> list[Sample]:
        return [frame.sample for frame in self.frames]

    @property
    def included(self) -> NDArray[np.bool_]:
        return np.concatenate([frame.included for frame in self.frames])

    @property
    def indptr(self) -> NDArray[np.int64]:
        """Where each respondent's rows start in the matrix."""
        counts = [np.diff(frame.indptr) for frame in self.frames]
        return np.cumsum(np.concatenate([[0], *counts]))

    def report(self, left_out_earlier: Counter[str]) -> dict[str, object]:
        """What went in and what did not, for a result's summary."""
        unreachable = np.concatenate([frame.unreachable for frame in self.frames])
        return {
            "respondents": len(unreachable),
            "rows": len(self.matrix),
            "unreachable_blocks": int(unreachable.sum()),
            "drawings_with_unreachable_blocks": int(np.count_nonzero(unreachable)),
            "left_out": dict(left_out_earlier + Counter(self.drawings_left_out)),
            "terms_left_out": self.terms_left_out,
        }


def build_dataset(model: str, samples: Sequence[Sample]) -> Dataset:
    """A preset drops the terms that cannot be estimated; in a formula each is an error."""
    dropped: Counter[str] = Counter()
    terms, left_out = specify(model, _with_drawings(samples, dropped))
    kept = []
    for sample in samples:
        if len(sample.drawings):
            sample, counts = usable(sample, terms)
            kept.append(sample)
            dropped.update(counts)
    kept = _with_drawings(kept, dropped)
    if dropped:
        # A level may have been theirs alone.
        terms, left_out = specify(model, kept)
    frames = [build_frame(sample) for sample in kept]
    matrix = design_matrix(terms, frames)
    means, covariance = _moments(matrix, terms)
    redundant = _redundant(terms, means, covariance)
    for name, reason in redundant.items():
        if not preset_name(model) or name == "log_distance":
            raise InvalidInput(
                f"The term {name} is {reason} in these drawings, so it cannot be estimated."
                " Take it out of the formula, or add drawings in which it varies.",
                term=name,
            )
    if redundant:
        columns = [column for column, name in enumerate(terms.names) if name not in redundant]
        matrix = np.ascontiguousarray(matrix.take(columns, axis=1))
        means, covariance = means[columns], covariance[np.ix_(columns, columns)]
        terms = Terms(
            tuple(term for term in terms.products if term.name not in redundant),
            tuple(name for name in terms.nearby if name not in redundant),
        )
    return Dataset(terms, frames, matrix, means, covariance, left_out | redundant, dict(dropped))


def _with_drawings(samples: Sequence[Sample], dropped: Counter[str]) -> list[Sample]:
    if found := [sample for sample in samples if len(sample.drawings)]:
        return found
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in dropped.items())
    raise InvalidInput(
        f"No drawing can be used ({reasons})."
        if dropped
        else "There are no drawings to model. Collect or import some, or widen `where`.",
        left_out=dict(dropped),
    )


def _moments(matrix: Matrix, terms: Terms) -> tuple[Numbers, Numbers]:
    # Measured from the first row, a constant column is exactly 0.
    origin = matrix[0].astype(np.float64)
    sums, squares = np.zeros_like(origin), np.zeros((len(origin), len(origin)))
    with np.errstate(all="ignore"):
        for start in range(0, len(matrix), CHUNK_ROWS):
            shifted = matrix[start : start + CHUNK_ROWS] - origin
            sums += np.ones(len(shifted)) @ shifted
            squares += shifted.T @ shifted
    if not np.isfinite(sums).all():
        name = terms.names[np.argmin(np.isfinite(sums))]
        raise InvalidInput(f"The term {name} is too large or undefined in some rows.", term=name)
    covariance = (squares - np.outer(sums, sums) / len(matrix)) / max(len(matrix) - 1, 1)
    return origin + sums / len(matrix), covariance


def _redundant(terms: Terms, means: Numbers, covariance: Numbers) -> dict[str, str]:
    """The terms that add nothing to those before them. Pooled terms are held by their prior."""
    pooled = {term.name for term in terms.products if term.pool}
    sds = np.sqrt(np.maximum(np.diag(covariance), 0))
    kept: list[int] = []
    redundant = {}
    for column, name in enumerate(terms.names):
        if column == 0 or name in pooled:
            continue
        if sds[column] <= 1e-6 * abs(means[column]):
            redundant[name] = "constant"
            continue
        both = [*kept, column]
        correlation = covariance[np.ix_(both, both)] / np.outer(sds[both], sds[both])
        weights = np.linalg.solve(correlation[:-1, :-1], correlation[:-1, -1])
        if 1 - weights @ correlation[:-1, -1] < _COLLINEAR_SHARE:
            others = [terms.names[k] for k, w in zip(kept, weights, strict=True) if abs(w) > 1e-3]
            redundant[name] = f"collinear with {' and '.join(others)}"
        else:
            kept.append(column)
    return redundant


def frame_table(dataset: Dataset) -> pd.DataFrame:
    """The rows as other tools take them: `x_…` for each term but intercept and log distance."""
    table = pd.concat(
        [
            pd.DataFrame(
                {
                    "id": frame.sample.drawings.respondents["id"].array.take(frame.owners),
                    "geoid": pd.array(frame.sample.blockmap.geoids, dtype="str").take(frame.blocks),
                    "ring": frame.rings,
                    "dist": frame.distances,
                    "incl": frame.included.astype(np.int8),
                }
                | ({"study": frame.sample.study} if len(dataset.frames) > 1 else {})
            )
            for frame in dataset.frames
        ],
        ignore_index=True,
    )
    names = [f"x_{name}" for name in dataset.terms.names[2:]]
    return pd.concat([table, pd.DataFrame(dataset.matrix[:, 2:], columns=names)], axis=1)
