"""What a formula's variable refers to: the respondent, the block, the pair or the drawing."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

import pandas as pd

from vicinage.errors import InvalidInput
from vicinage.stats.formula import Expression, columns_in
from vicinage.stats.neighborhoods import vocabulary as words
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.stats.neighborhoods.terms import Factor, Scope
from vicinage.stats.neighborhoods.values import is_text, labels

MAX_LEVELS = 60
_ARGUMENT_COUNTS = {"max": (2,), "min": (2,), "share": (2,), "C": (1, 2)}


class MissingColumn(InvalidInput):
    """A preset leaves the term out; in a user's formula it is an error."""


@dataclass(frozen=True, eq=False)
class Variables:
    """The columns that every one of the samples has."""

    samples: Sequence[Sample]
    preset: bool
    """A preset's names mean the standard columns, whatever else the user has added."""

    @cached_property
    def tables(self) -> dict[Scope, list[pd.DataFrame]]:
        return {
            "respondent": [sample.traits.drop(columns="id") for sample in self.samples],
            "block": [sample.blockmap.attributes for sample in self.samples],
        }

    def factor(self, variable: Expression) -> Factor:
        """With its levels, if it has any, the reference level first."""
        if variable.kind == "column" and variable.text in words.MATCHES:
            trait, shares = words.MATCHES[variable.text]
            self._column(trait, "respondent")
            for column in (c for share in shares.values() if share for c in columns_in(share)):
                self._column(column, "block")
            return Factor(variable.text, "match", variable)
        reference = None
        named = variable
        if variable.text == "C" and len(variable.arguments) == 2:
            named, reference = variable.arguments[0], variable.arguments[1].text
            variable = Expression("call", "C", (named,))
        expression, scope = self._resolve(variable, None)
        if scope is None:
            raise InvalidInput(f"The term {variable} is constant. Take it out.", term=str(variable))
        if scope in ("pair", "drawn"):
            return Factor(str(variable), scope, _transform_of(expression, variable, scope))
        levels: tuple[str, ...] = ()
        # One stray answer must not turn age into dozens of levels: it is refused by name instead.
        numeric = scope == "respondent" and expression.text in words.NUMERIC_TRAITS
        if not numeric and any(is_text(expression, table) for table in self.tables[scope]):
            levels = self._levels(expression, scope, first=reference)
        return Factor(str(named), scope, expression, levels)

    def group(self, columns: Sequence[str]) -> Factor:
        resolved = [self._resolve(Expression("column", column), None) for column in columns]
        scope, name = resolved[0][1], ":".join(columns)
        if scope not in self.tables or any(other != scope for _, other in resolved):
            raise InvalidInput(f"The group {name} must be of traits alone, or of block columns.")
        expression = Expression("call", "C", tuple(column for column, _ in resolved))
        return Factor(name, scope, expression, self._levels(expression, scope), pooled=True)

    def _found_levels(self, expression: Expression, scope: Scope) -> dict[str, str]:
        found = pd.concat([labels(expression, table) for table in self.tables[scope]])
        spellings = sorted(found.dropna().unique(), reverse=True)
        return dict(sorted({level.casefold(): level for level in spellings}.items()))

    def _levels(
        self, expression: Expression, scope: Scope, first: str | None = None
    ) -> tuple[str, ...]:
        levels = self._found_levels(expression, scope)
        if len(levels) > MAX_LEVELS:
            raise InvalidInput(
                f"{expression} has {len(levels):,} levels, and a term may have {MAX_LEVELS}."
                " Merge some, or import the column as numbers.",
                column=str(expression),
            )
        if first is not None:
            self._require_level(expression, scope, first)
            levels = {first.casefold(): first} | levels
        return tuple(levels.values())

    def _require_level(self, expression: Expression, scope: Scope, level: str) -> None:
        levels = self._found_levels(expression, scope)
        if level.casefold() not in levels:
            known = ", ".join(list(levels.values())[:MAX_LEVELS])
            raise InvalidInput(
                f"{expression} has no level {level!r}. Its levels are: {known}.", level=level
            )

    def _has(self, name: str, scope: Scope) -> bool:
        return all(name in table and table[name].notna().any() for table in self.tables[scope])

    def _scopes(self, name: str, within: Scope | None) -> list[Scope]:
        if self.preset and within is None:
            within = "respondent" if name in words.STANDARD_TRAITS else "block"
        return [s for s in self.tables if within in (None, s) and self._has(name, s)]

    def _column(self, name: str, within: Scope | None) -> Scope:
        scopes = self._scopes(name, within)
        if len(scopes) > 1:
            raise InvalidInput(
                f"{name!r} is both a trait and a block column."
                f" Write respondent({name}) or block({name}).",
                column=name,
            )
        if scopes:
            return scopes[0]
        known = [
            *(str(column) for tables in self.tables.values() for column in tables[0]),
            *(*words.DERIVED, *words.MATCHES, *words.PAIR_VARIABLES, *words.DRAWN_VARIABLES),
            *("baseline", "full", "local"),
        ]
        close = get_close_matches(name.lower(), set(known) - {name}, n=1, cutoff=0.75)
        what = {None: "trait or block column", "block": "block column"}.get(within, "trait")
        raise MissingColumn(
            f"The model needs {name!r}, but there is no such {what}"
            + (" in every study." if len(self.samples) > 1 else ".")
            + (f" Did you mean {close[0]!r}?" if close else " Add it, or take the term out."),
            column=name,
        )

    def _resolve(self, node: Expression, within: Scope | None) -> tuple[Expression, Scope | None]:
        """Spell out shorthands and drop wrappers. A constant has no scope."""
        if node.kind == "column":
            if within is None and node.text in (*words.PAIR_VARIABLES, *words.DRAWN_VARIABLES):
                return node, "pair" if node.text in words.PAIR_VARIABLES else "drawn"
            if node.text in words.MATCHES:
                raise InvalidInput(f"{node.text} can be in an interaction, but not in a function.")
            if node.text in words.DERIVED and (self.preset or not self._scopes(node.text, within)):
                return self._resolve(words.DERIVED[node.text], within)
            return node, self._column(node.text, within)
        if node.kind != "call":
            return node, None
        counts = _ARGUMENT_COUNTS.get(node.text, (1,) if node.text.isidentifier() else (2,))
        if len(node.arguments) not in counts:
            raise InvalidInput(f"{node} has the wrong number of arguments: it takes {counts[0]}.")
        if node.text == "I":
            return self._resolve(node.arguments[0], within)
        if node.text in ("block", "respondent"):
            return self._resolve(
                node.arguments[0], "block" if node.text == "block" else "respondent"
            )
        if node.text in words.PAIR_FUNCTIONS:
            column, scope = self._resolve(node.arguments[0], "block")
            if scope != "block":
                raise InvalidInput(f"{node} needs a block column.")
            return Expression("call", node.text, (column,)), "pair"
        resolved = [self._resolve(argument, within) for argument in node.arguments]
        scopes = {scope for _, scope in resolved if scope}
        if len(scopes) > 1:
            raise InvalidInput(
                f"{node} mixes {' and '.join(sorted(scopes))} variables in one function."
                " Multiply them with ':' instead."
            )
        arguments = tuple(argument for argument, _ in resolved)
        scope = scopes.pop() if scopes else None
        if node.text in ("==", "!=") and scope in self.tables and node != words.DERIVED["minority"]:
            for side, other in (arguments, arguments[::-1]):
                if other.kind == "text":
                    self._require_level(side, scope, other.text)
        return Expression("call", node.text, arguments), scope


def _transform_of(expression: Expression, variable: Expression, scope: Scope) -> Expression:
    """As `transform(source, scale)` for a pair, and as `transform(source)` for a drawing."""
    transform, scale = "I", 1.0
    if expression.kind == "call" and expression.text in words.TRANSFORMS:
        transform, (expression,) = expression.text, expression.arguments
    if scope == "pair" and expression.text == "/" and expression.arguments[1].kind == "number":
        divisor = float(expression.arguments[1].text)
        if divisor > 0:
            expression, scale = expression.arguments[0], 1 / divisor
    if expression.kind == "call" and expression.text not in words.PAIR_FUNCTIONS:
        raise InvalidInput(
            f"{variable} cannot be computed. A variable of the home or of the drawing takes one of"
            " log, log1p, sqrt and square, and one of the home may first be divided by a number.",
            term=str(variable),
        )
    if transform == "log" and expression.text in words.PAIR_FUNCTIONS:
        raise InvalidInput(f"{variable} is undefined where its argument is 0. Use log1p.")
    scaled = (expression, Expression("number", repr(scale)))
    return Expression("call", transform, scaled if scope == "pair" else (expression,))
