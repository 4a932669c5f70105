"""A model's terms, kept as products of factors so that fitting and simulation read the same ones.

A term is one coefficient's column. It is a sum of parts (nearly always one), and each part is

    (factors of the respondent) × (factors of the block and the home) × (a factor of the drawing
    so far).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vicinage.errors import InvalidInput
from vicinage.stats.formula import Expression, columns_in
from vicinage.stats.neighborhoods.values import Numbers, labels, numbers
from vicinage.stats.neighborhoods.vocabulary import DRAWN_VARIABLES, MATCHES, TRANSFORMS

Scope = Literal["respondent", "block", "pair", "drawn", "match"]


@dataclass(frozen=True)
class Factor:
    """A number, or the indicator of one level."""

    variable: str
    """As the formula has it."""
    scope: Scope
    expression: Expression
    levels: tuple[str, ...] = ()
    """All that the fit saw. They are matched by label, in any letter case."""
    level: str | None = None
    pooled: bool = False
    """The levels are those of a group. A new one is welcome, and has the `level` None."""

    def is_new(self, found: "pd.Series[str]") -> "pd.Series[bool]":
        known = [level.casefold() for level in self.levels]
        return found.notna() & ~found.str.casefold().isin(known)

    def values(self, table: pd.DataFrame) -> Numbers:
        """For a factor of the respondent or the block. A gap is not finite."""
        if not self.levels:
            return numbers(self.expression, table)
        found = labels(self.expression, table)
        keys, unknown = found.str.casefold(), self.is_new(found)
        if unknown.any() and not self.pooled:
            level = found[unknown].iloc[0]
            raise InvalidInput(
                f"{self.expression} has the level {level!r}, which the model does not know."
                f" Use one of: {', '.join(self.levels)}.",
                column=str(self.expression),
                level=level,
            )
        chosen = unknown if self.level is None else keys.isin([self.level.casefold()])
        return np.where(keys.isna(), np.nan, chosen)


@dataclass(frozen=True)
class Term:
    name: str
    factors: tuple[Factor, ...]
    pool: str | None = None
    """The name of the SD that it shares with other levels of a group, if it is pooled."""


@dataclass(frozen=True)
class Part:
    term: int
    respondent: tuple[Factor, ...]
    place: tuple[Factor, ...]
    drawn: int
    """A code for `places.drawn_value`; 0 when the part does not depend on the drawing."""


@dataclass(frozen=True)
class Terms:
    """`intercept` and `log_distance` come first, and the `nearby` columns follow all `products`."""

    products: tuple[Term, ...]
    nearby: tuple[str, ...] = ()
    """Those of `NEARBY_TERMS` that the model has: what other people drew."""

    @property
    def names(self) -> tuple[str, ...]:
        return (*(term.name for term in self.products), *self.nearby)

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return tuple(
            Part(
                index,
                tuple(factor for factor in factors if factor.scope == "respondent"),
                tuple(factor for factor in factors if factor.scope in ("block", "pair")),
                sum(_drawn_code(factor) for factor in factors if factor.scope == "drawn"),
            )
            for index, term in enumerate(self.products)
            for factors in _spelled_out(term.factors)
        )

    @cached_property
    def places(self) -> tuple[tuple[Factor, ...], ...]:
        """The distinct products of block and pair factors."""
        return tuple(dict.fromkeys(part.place for part in self.parts))

    @property
    def term_of_part(self) -> NDArray[np.int32]:
        return np.array([part.term for part in self.parts], dtype=np.int32)

    @property
    def place_of_part(self) -> NDArray[np.int32]:
        return np.array([self.places.index(part.place) for part in self.parts], dtype=np.int32)

    @property
    def drawn_of_part(self) -> NDArray[np.int32]:
        return np.array([part.drawn for part in self.parts], dtype=np.int32)

    @property
    def traits(self) -> tuple[str, ...]:
        """The respondents' columns that the terms read."""
        factors = (factor for part in self.parts for factor in part.respondent)
        return tuple(dict.fromkeys(name for f in factors for name in columns_in(f.expression)))

    def respondent_values(self, respondents: pd.DataFrame) -> Numbers:
        """One row for each respondent and one column for each part."""
        factors = dict.fromkeys(factor for part in self.parts for factor in part.respondent)
        known = {factor: _complete(factor, respondents) for factor in factors}
        values = np.ones((len(respondents), len(self.parts)))
        for column, part in enumerate(self.parts):
            for factor in part.respondent:
                values[:, column] *= known[factor]
        return values


def _complete(factor: Factor, respondents: pd.DataFrame) -> Numbers:
    values = factor.values(respondents)
    if len(gaps := np.flatnonzero(~np.isfinite(values))):
        raise InvalidInput(
            f"{factor.expression} is missing or undefined for {len(gaps):,} of {len(values):,}"
            f" respondents, first in row {gaps[0] + 1}. The model needs it for each.",
            column=str(factor.expression),
        )
    return values


def _drawn_code(factor: Factor) -> int:
    (variable,) = factor.expression.arguments
    transform = TRANSFORMS.index(factor.expression.text)
    return (1 + DRAWN_VARIABLES.index(variable.text)) * len(TRANSFORMS) + transform


def _spelled_out(factors: tuple[Factor, ...]) -> list[tuple[Factor, ...]]:
    """The share of people like the respondent is a sum over levels: is of it × its share."""
    parts: list[tuple[Factor, ...]] = [()]
    for factor in factors:
        choices: list[tuple[Factor, ...]] = [(factor,)]
        if factor.scope == "match":
            trait, shares = MATCHES[factor.expression.text]
            choices = [
                (
                    Factor(trait, "respondent", Expression("column", trait), tuple(shares), level),
                    Factor(factor.variable, "block", share),
                )
                for level, share in shares.items()
                if share
            ]
        parts = [part + choice for part in parts for choice in choices]
    return parts
