"""Synthetic residents of a block, with the traits that a model reads."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from vicinage.errors import InvalidInput
from vicinage.geo.graph import Indices
from vicinage.stats.formula import Expression
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.stats.neighborhoods.terms import Terms
from vicinage.stats.neighborhoods.values import Numbers, labels

_RACES = {"White": "white", "Black": "black", "Hispanic": "hispanic"}
_WIDER_AREAS = ("block_group", "tract", "county")


class Residents:
    """Race, party, tenure and education come from the block, each independently.

    Every other trait, and any of those four that the geography or the model cannot supply, comes
    from one of the study's respondents.
    """

    def __init__(self, terms: Terms, fitted: Sample) -> None:
        self._respondents = fitted.traits[list(terms.traits)]
        self._from_blocks: dict[str, tuple[pd.Index, Numbers]] = {}
        for trait in terms.traits:
            counts = _counts(trait, fitted)
            counts = counts.loc[:, _known(terms, trait, counts.columns)]
            if counts.to_numpy().sum() > 0 and counts.shape[1] > 1:
                shares = _shares(counts, fitted.blockmap.attributes)
                self._from_blocks[trait] = counts.columns, shares.cumsum(axis=1)[:, :-1]
        self.sources = {
            trait: "blocks" if trait in self._from_blocks else "respondents"
            for trait in terms.traits
        }
        if self._respondents.empty and "respondents" in self.sources.values():
            raise InvalidInput("The fit has no respondents left to take traits from. Fit again.")

    def levels(self, trait: str) -> pd.Index:
        """Those that are drawn, of a trait that comes from the blocks."""
        return self._from_blocks[trait][0]

    def chances(self, count: int, rng: np.random.Generator) -> Numbers:
        """The random numbers that `draw` needs for so many residents."""
        return rng.random((count, 1 + len(self._from_blocks)))

    def draw(self, homes: Indices, chances: Numbers) -> pd.DataFrame:
        """One resident for each entry of `homes`."""
        residents = pd.DataFrame(index=pd.RangeIndex(len(homes)))
        if borrowed := [trait for trait in self.sources if trait not in self._from_blocks]:
            donors = (chances[:, 0] * len(self._respondents)).astype(np.int64)
            residents = self._respondents[borrowed].iloc[donors].reset_index(drop=True)
        for column, (trait, (levels, bounds)) in enumerate(self._from_blocks.items(), start=1):
            residents[trait] = levels[np.sum(chances[:, column, None] >= bounds[homes], axis=1)]
        return residents


def _counts(trait: str, fitted: Sample) -> pd.DataFrame:
    """Each block's people at each level of the trait. No columns where that is not known."""
    blocks = fitted.blockmap.attributes
    if trait == "race":
        for total, prefix in (("adults", "adults_"), ("population", "")):
            columns = {prefix + column: race for race, column in _RACES.items()}
            if {total, *columns} <= set(blocks):
                counts = blocks[list(columns)].rename(columns=columns)
                return counts.assign(Other=(blocks[total] - counts.sum(axis=1)).clip(lower=0))
    if trait == "party" and {"democratic", "republican"} <= set(blocks):
        # Election results do not count independents, so their share is the study's.
        parties = labels(Expression("column", trait), fitted.traits).str.casefold()
        independent = (parties == "independent").sum() / max(len(parties), 1)
        return pd.DataFrame(
            {
                "Democrat": blocks["democratic"] * (1 - independent),
                "Republican": blocks["republican"] * (1 - independent),
                "Independent": (blocks["democratic"] + blocks["republican"]) * independent,
            }
        )
    people = blocks.get("population", 1)
    if trait == "homeowner" and "homeowner_share" in blocks:
        share = blocks["homeowner_share"]
        return pd.DataFrame({1: people * share, 0: people * (1 - share)}).fillna(0)
    if trait == "education" and "college_share" in blocks:
        share = blocks["college_share"]
        return pd.DataFrame({"College": people * share, "No college": people * (1 - share)}).fillna(
            0
        )
    return pd.DataFrame(index=blocks.index)


def _known(terms: Terms, trait: str, levels: pd.Index) -> Sequence[bool]:
    """A level that no respondent had has no coefficient."""
    allowed = [
        {level.casefold() for level in factor.levels}
        for part in terms.parts
        for factor in part.respondent
        if factor.levels and not factor.pooled and str(factor.expression) in (trait, f"C({trait})")
    ]
    return [all(str(level).casefold() in each for each in allowed) for level in levels]


def _shares(counts: pd.DataFrame, attributes: pd.DataFrame) -> Numbers:
    """A block with nobody counted borrows from its block group, and failing that from farther."""
    filled = counts.to_numpy(dtype=np.float64, copy=True)
    areas = [attributes[area] for area in _WIDER_AREAS if area in attributes]
    for area in (*areas, pd.Series(0, index=attributes.index)):
        empty = filled.sum(axis=1) == 0
        filled[empty] = counts.groupby(area, dropna=False).transform("sum").to_numpy()[empty]
    shares: Numbers = filled / filled.sum(axis=1, keepdims=True)
    return shares
