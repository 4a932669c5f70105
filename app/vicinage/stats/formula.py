"""Model formulas in the notation of R and lme4, read as data: no part of one is ever run.

>>> formula = parse_formula("vote ~ age * log(income) + (1 + age | state / district)", {"log"})
>>> [":".join(map(str, term)) for term in formula.terms]
['age', 'log(income)', 'age:log(income)']
>>> formula.varying[1].group
('state', 'district')
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from math import isfinite
from typing import Literal

from vicinage.errors import InvalidInput, TooLarge

MAX_LENGTH = 4000
MAX_TERMS = 200
MAX_DEPTH = 20

COMPARISONS = ("==", "!=", "<=", ">=", "<", ">")
_TOKEN = re.compile(
    r"""[^\W\d]\w* | `[^`\\]+` | "[^"\\]*" | '[^'\\]*'
    | (?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?
    | \*\* | \|\| | [=!<>]= | [-+*/:^~|(),<>] | (?P<other>\S)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Expression:
    """A column, a constant, or a call of a function or operator, whose name is the `text`."""

    kind: Literal["column", "number", "text", "call"]
    text: str
    arguments: tuple["Expression", ...] = ()

    def __str__(self) -> str:
        if self.kind == "text":
            return repr(self.text)
        if self.kind != "call":
            return self.text
        if self.text.isidentifier():
            return f"{self.text}({', '.join(map(str, self.arguments))})"
        return f" {self.text} ".join(
            f"({side})" if side.kind == "call" and not side.text.isidentifier() else str(side)
            for side in self.arguments
        )


Interaction = tuple[Expression, ...]
"""A product of variables. The empty product is the intercept."""


@dataclass(frozen=True)
class Varying:
    """Terms with a coefficient for each level of a group, as in `(1 + age | state)`."""

    intercept: bool
    terms: tuple[Interaction, ...]
    group: tuple[str, ...]
    """Several columns mean their combinations."""
    correlated: bool
    """Written with `|`, and not `||`."""


@dataclass(frozen=True)
class Formula:
    response: str | None
    intercept: bool
    terms: tuple[Interaction, ...]
    """In the order written."""
    varying: tuple[Varying, ...]


def columns_in(expression: Expression) -> Iterator[str]:
    if expression.kind == "column":
        yield expression.text
    for argument in expression.arguments:
        yield from columns_in(argument)


def parse_formula(text: str, functions: Collection[str]) -> Formula:
    """Expand `+ - * : / ^` and `|`. Only the named functions may be called."""
    if len(text) > MAX_LENGTH:
        raise TooLarge(f"The formula has {len(text):,} characters; the most is {MAX_LENGTH:,}.")
    return _Parser(text, functions).formula()


def _distinct(terms: Iterable[Interaction]) -> list[Interaction]:
    found: dict[frozenset[Expression], Interaction] = {}
    for term in terms:
        found.setdefault(frozenset(term), tuple(dict.fromkeys(term)))
        if len(found) > MAX_TERMS:
            raise TooLarge(
                f"The formula expands to more than {MAX_TERMS} terms. Use fewer interactions."
            )
    return list(found.values())


def _crossed(left: list[Interaction], right: list[Interaction]) -> list[Interaction]:
    return _distinct(first + second for first, second in product(left, right))


class _Parser:
    """Recursive descent, one method for each level of precedence."""

    def __init__(self, text: str, functions: Collection[str]) -> None:
        self.functions = functions
        self.tokens: list[str] = []
        for match in _TOKEN.finditer(text):
            if match["other"]:
                raise InvalidInput(
                    f"A formula cannot hold {match['other']!r} (character {match.start() + 1})."
                    " Put a column's name in backticks if it has unusual characters."
                )
            self.tokens.append("^" if match[0] == "**" else match[0])
        self.tokens.append("")
        self.at = 0
        self.depth = 0
        self.varying: list[Varying] = []

    def take(self, *wanted: str) -> str | None:
        if self.tokens[self.at] not in wanted:
            return None
        self.at += 1
        return self.tokens[self.at - 1]

    def refusal(self, wanted: str) -> InvalidInput:
        token, before = self.tokens[self.at], " ".join(self.tokens[max(self.at - 4, 0) : self.at])
        found = f"has {token!r}" if token else "ends"
        where = f"after {before!r}" if before else "at its start"
        return InvalidInput(f"The formula {found} {where}, where {wanted} should be.")

    def deepen(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooLarge(f"The formula is nested more than {MAX_DEPTH} deep. Simplify it.")

    @contextmanager
    def parentheses(self) -> Iterator[None]:
        outside = self.depth
        self.deepen()
        yield
        if not self.take(")"):
            raise self.refusal("')'")
        self.depth = outside

    def formula(self) -> Formula:
        response = self.name() if self.tokens[1:2] == ["~"] else None
        self.take("~")
        terms = self.sum([()])
        if self.tokens[self.at]:
            raise self.refusal("an operator such as '+'")
        if len(terms) + sum(len(part.terms) + 1 for part in self.varying) > MAX_TERMS:
            raise TooLarge(f"The formula expands to more than {MAX_TERMS} terms. Use fewer.")
        varying = tuple(dict.fromkeys(self.varying))
        return Formula(response, () in terms, tuple(filter(None, terms)), varying)

    def sum(self, terms: list[Interaction]) -> list[Interaction]:
        sign = self.take("+", "-") or "+"
        while sign:
            if self.take("0"):
                sign, part = "-" if sign == "+" else "+", [Interaction()]
            elif self.depth == 0 and sign == "+" and self.opens_varying():
                self.varying_terms()
                part = []
            else:
                part = self.product()
            removed = set(map(frozenset, part)) if sign == "-" else set()
            terms = [term for term in _distinct(terms + part) if frozenset(term) not in removed]
            sign = self.take("+", "-") or ""
        return terms

    def opens_varying(self) -> bool:
        depth = 0
        for token in self.tokens[self.at :]:
            depth += (token == "(") - (token == ")")
            if depth == 0 or (depth == 1 and token in ("|", "||")):
                return depth == 1
        return False

    def varying_terms(self) -> None:
        self.take("(")
        with self.parentheses():
            terms = self.sum([()])
            if not (bar := self.take("|", "||")):
                raise self.refusal("'|'")
            for group in self.sum([]):
                if not group or any(variable.kind != "column" for variable in group):
                    raise InvalidInput("Only the names of columns can follow '|' in a formula.")
                names = tuple(variable.text for variable in group)
                slopes = tuple(filter(None, terms))
                self.varying.append(Varying(() in terms, slopes, names, bar == "|"))

    def product(self) -> list[Interaction]:
        left = self.interaction()
        while operator := self.take("*", "/"):
            right = self.interaction()
            if operator == "*":
                left = _distinct(left + right + _crossed(left, right))
            else:
                left = _distinct(left + _crossed([sum(left, ())], right))
        return left

    def interaction(self) -> list[Interaction]:
        left = self.power()
        while self.take(":"):
            left = _crossed(left, self.power())
        return left

    def power(self) -> list[Interaction]:
        terms = base = self.group()
        if self.take("^"):
            if not (exponent := self.take(*"123456789")):
                raise self.refusal("a whole number from 1 to 9")
            if len(base) == 1:
                raise InvalidInput("In a formula '^' crosses terms. Write a square as I(x ^ 2).")
            for _ in range(int(exponent) - 1):
                terms = _distinct(terms + _crossed(terms, base))
        return terms

    def group(self) -> list[Interaction]:
        if self.take("1"):
            return [()]
        if self.take("("):
            with self.parentheses():
                return self.sum([])
        return [(self.variable(),)]

    def name(self) -> str:
        token = self.tokens[self.at]
        if not re.match(r"`|[^\W\d]", token):
            raise self.refusal("the name of a column")
        self.at += 1
        return token.strip("`")

    def variable(self) -> Expression:
        name = self.name()
        if not self.take("("):
            return Expression("column", name)
        if name not in self.functions:
            known = ", ".join(sorted(self.functions)) or "none"
            raise InvalidInput(f"A formula has no function {name!r}. The functions are: {known}.")
        with self.parentheses():
            arguments = [self.comparison()]
            while self.take(","):
                arguments.append(self.comparison())
        return Expression("call", name, tuple(arguments))

    def chain(self, operand: Callable[[], Expression], *operators: str) -> Expression:
        """Inside a call, operators do arithmetic."""
        outside, left = self.depth, operand()
        while operator := self.take(*operators):
            self.deepen()
            left = Expression("call", operator, (left, operand()))
        self.depth = outside
        return left

    def comparison(self) -> Expression:
        return self.chain(self.addition, *COMPARISONS)

    def addition(self) -> Expression:
        return self.chain(lambda: self.chain(self.signed, "*", "/"), "+", "-")

    def signed(self) -> Expression:
        negative = self.take("-")
        value = self.chain(self.operand, "^")
        return Expression("call", "-", (Expression("number", "0"), value)) if negative else value

    def operand(self) -> Expression:
        token = self.tokens[self.at]
        if self.take("("):
            with self.parentheses():
                return self.comparison()
        if re.match("[\"']", token):
            self.at += 1
            return Expression("text", token[1:-1])
        if re.match("[0-9.]", token) and isfinite(float(token)):
            self.at += 1
            return Expression("number", token)
        return self.variable()
