"""The size and people of consensus communities, and how they vary with racial diversity."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from vicinage.geo.blockmap import BlockMap
from vicinage.geo.drawings import Drawings
from vicinage.geo.graph import Indices
from vicinage.stats.neighborhoods.agreement import Agreement
from vicinage.stats.neighborhoods.describe import measure_drawings
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.stats.neighborhoods.values import Numbers

_MEASURES = {"people": "population", "area": "area"}
_RACES = ("white", "black", "hispanic", "asian")
_RELATED = ("overlap", "blocks", "population", "square_km")
_DIVERSITY_STEP = 0.1


def size_measures(blockmap: BlockMap) -> dict[str, Numbers]:
    """What each block adds to a neighborhood's blocks, people and area (in square meters)."""
    return {"blocks": np.ones(len(blockmap))} | {
        name: blockmap.attributes[column].to_numpy(dtype=np.float64)
        for name, column in _MEASURES.items()
        if column in blockmap.attributes
    }


def curve_table(blockmap: BlockMap, agreements: Sequence[Agreement], steps: int) -> pd.DataFrame:
    """The size of each home's community at evenly spaced thresholds, up to full agreement."""
    thresholds, measures = np.arange(1, steps + 1) / steps, size_measures(blockmap)
    curves = [agreement.curve(thresholds, measures) for agreement in agreements]
    return pd.DataFrame(
        {
            "home": blockmap.geoids[[agreement.home for agreement in agreements]].repeat(steps),
            "agreement": np.tile(thresholds, len(agreements)),
            **{name: np.concatenate([curve[name] for curve in curves]) for name in measures},
        }
    ).astype({"blocks": "int64"})


def agreement_table(
    blockmap: BlockMap, agreements: Sequence[Agreement], threshold: float
) -> pd.DataFrame:
    """A row for each home and each block that any of its residents counts for."""
    geoids, sizes = pd.array(blockmap.geoids, dtype=str), [len(each.blocks) for each in agreements]
    inside = np.concatenate([each.in_community(threshold) for each in agreements])
    return pd.DataFrame(
        {
            "home": geoids[np.repeat([each.home for each in agreements], sizes)],
            "geoid": geoids[np.concatenate([each.blocks for each in agreements])],
            "share": np.concatenate([each.shares for each in agreements]),
            "community": inside.astype(np.int8),
        }
    )


def community_table(
    blockmap: BlockMap, agreements: Sequence[Agreement], threshold: float
) -> pd.DataFrame:
    """A row for each home. `geoid` and `diversity` are the home block's."""
    homes = np.array([agreement.home for agreement in agreements], dtype=np.int32)
    communities = [agreement.community(threshold) for agreement in agreements]
    table = pd.DataFrame(
        {
            "geoid": blockmap.geoids[homes],
            "threshold": threshold,
            "overlap": [agreement.overlap for agreement in agreements],
            "diversity": diversity(blockmap, homes),
        }
    )
    # Residents of a wide area may agree on nothing, not even on one of its blocks.
    found = np.flatnonzero([len(blocks) for blocks in communities])
    drawings = Drawings.from_lists(table.iloc[found], homes[found], [communities[i] for i in found])
    table = table.join(measure_drawings(Sample(blockmap, drawings)).set_axis(found))
    return table.fillna({"blocks": 0}).astype({"blocks": "int64"})


def diversity(blockmap: BlockMap, blocks: Indices) -> Numbers:
    """The chance that two of a block's people differ in race; not a number without the counts."""
    attributes = blockmap.attributes.iloc[blocks]
    races = [race for race in _RACES if race in attributes]
    if not races or "population" not in attributes:
        return np.full(len(blocks), np.nan)
    counts = attributes[races]
    counts = counts.assign(other=(attributes["population"] - counts.sum(axis=1)).clip(lower=0))
    return (1 - (counts**2).sum(axis=1) / counts.sum(axis=1) ** 2).to_numpy(dtype=np.float64)


def _related(communities: pd.DataFrame) -> Iterable[str]:
    return (column for column in _RELATED if column in communities)


def diversity_table(communities: pd.DataFrame) -> pd.DataFrame:
    """Medians among homes of like diversity."""
    lower = (communities["diversity"] / _DIVERSITY_STEP + 1e-9) // 1 * _DIVERSITY_STEP
    groups = communities.groupby(lower.round(1).rename("lower"))
    table = groups[list(_related(communities))].median().reset_index()
    table.insert(1, "upper", (table["lower"] + _DIVERSITY_STEP).round(1))
    table.insert(2, "homes", groups.size().to_numpy())
    return table


def diversity_correlations(communities: pd.DataFrame) -> dict[str, float]:
    """Spearman's, of the home's diversity with each measure that varies."""
    columns = ["diversity", *_related(communities)]
    found = communities[columns].corr("spearman", min_periods=3)["diversity"].iloc[1:].dropna()
    return {str(name): float(value) for name, value in found.items()}
