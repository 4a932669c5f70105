"""Turns a formula's terms into columns of numbers, one row for each population cell."""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import logit

from vicinage.errors import InvalidInput, TooLarge
from vicinage.stats.formula import Expression, Formula, Interaction, parse_formula
from vicinage.stats.voting.labels import is_among, label_key, listed

Vector = NDArray[np.float64]

MAX_ENTRIES = 50_000_000
MAX_COLUMNS = 1_000
MAX_SPLINE_DEGREES = 20

_TRANSFORMS: dict[str, Callable[[Vector], Vector]] = {
    "I": np.asarray,
    "log": np.log,
    "logit": logit,
    "sqrt": np.sqrt,
}
_OPERATORS: dict[str, Callable[[Vector, Vector], Vector]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def read_formula(text: str, response: str | None = None) -> Formula:
    """If the formula names what it predicts, that has to be `response`."""
    formula = parse_formula(text, [*_TRANSFORMS, "spline"])
    if response and formula.response and label_key(formula.response) != label_key(response):
        raise InvalidInput(
            f"The formula predicts '{formula.response}', but the column chosen for it is "
            f"'{response}'. Make them the same, or start the formula at '~'."
        )
    if not formula.intercept:
        raise InvalidInput("The model needs its intercept. Remove '0 +' or '- 1' from the formula.")
    return formula


def quoted(column: str) -> str:
    """A column's name as a formula takes it."""
    return column if column.isidentifier() else f"`{column}`"


def cell_column(cells: pd.DataFrame, name: str) -> pd.Series:
    found = [column for column in cells.columns if label_key(column) == label_key(name)]
    if not found:
        raise InvalidInput(
            f"The formula names '{name}', which is not known for the population. It can use "
            f"{listed(cells.columns, 40)}. List a column of the population tables under "
            "`demographics` to use it."
        )
    column = cells[name if name in found else found[0]]
    if column.isna().any():
        areas = cells.loc[column.isna()].iloc[:, 0].unique()
        raise InvalidInput(
            f"The formula uses '{name}', which has no value for {listed(areas)}. "
            "Fill it in, or leave those areas out."
        )
    return column


def term_matrix(
    terms: Sequence[Interaction], intercept: bool, cells: pd.DataFrame
) -> tuple[list[str], Vector]:
    """Names and columns, coded as R codes them. A category's first level is its baseline.

    `cells` starts with the area column. Columns that are zero everywhere are dropped.
    """
    present = {frozenset(term) for term in [*terms, *[()] * intercept]}
    names, columns = ["intercept"] * intercept, [np.ones(len(cells))] * intercept
    for term in sorted(terms, key=len):
        parts = []
        for variable in term:
            rest = frozenset(term) - {variable}
            parts.append(list(_coded(variable, cells, contrasts=rest in present)))
            _check_size(len(names) + prod(map(len, parts)), len(cells))
            if not rest:
                present.add(rest if _is_category(variable, cells) else frozenset(term))
        for combination in product(*parts):
            column = np.prod([values for _, values in combination], axis=0)
            if column.any():
                names.append(":".join(name for name, _ in combination))
                columns.append(column)
    if not columns:
        raise InvalidInput("A part of the formula in parentheses has no terms. Remove it.")
    return names, np.column_stack(columns)


def _check_size(columns: int, rows: int) -> None:
    if columns > MAX_COLUMNS or columns * rows > MAX_ENTRIES:
        raise TooLarge(
            f"The formula makes at least {columns:,} columns for {rows:,} cells; the limits are "
            f"{MAX_COLUMNS:,} columns and {MAX_ENTRIES:,} values. Write a category with many "
            "levels as (1 | name)."
        )


def _is_category(variable: Expression, cells: pd.DataFrame) -> bool:
    return variable.kind == "column" and cell_column(cells, variable.text).dtype == "category"


def _coded(
    variable: Expression, cells: pd.DataFrame, contrasts: bool
) -> Iterator[tuple[str, Vector]]:
    if _is_category(variable, cells):
        column = cell_column(cells, variable.text)
        _check_size(len(column.cat.categories), len(cells))
        for level in column.cat.categories[contrasts:]:
            yield f"{column.name}[{level}]", (column == level).to_numpy(float)
    elif variable.kind == "call" and variable.text == "spline":
        values, *rest = variable.arguments
        degrees = rest[0].text if rest else "3"
        if len(rest) > 1 or degrees not in map(str, range(1, MAX_SPLINE_DEGREES + 1)):
            raise InvalidInput(
                f"Write {variable} as spline(column, n), with n from 1 to {MAX_SPLINE_DEGREES}."
            )
        for at, basis in enumerate(spline(_finite(values, cells), int(degrees)).T):
            yield f"{variable}[{at + 1}]", basis
    else:
        yield str(variable), _finite(variable, cells)


def _finite(expression: Expression, cells: pd.DataFrame) -> Vector:
    with np.errstate(all="ignore"):
        values = _evaluate(expression, cells)
    if not np.isfinite(values).all():
        areas = cells.loc[~np.isfinite(values)].iloc[:, 0].unique()
        raise InvalidInput(f"{expression} is not a number for {listed(areas)}. Change the term.")
    return values


def _evaluate(expression: Expression, cells: pd.DataFrame) -> Vector:
    name, arguments = expression.text, expression.arguments
    if expression.kind == "number":
        return np.full(len(cells), float(name))
    if expression.kind == "column":
        return pd.to_numeric(cell_column(cells, name).astype(object), "coerce").to_numpy(float)
    if name in ("==", "!=") and [side.kind for side in arguments] == ["column", "text"]:
        matches = is_among(cell_column(cells, arguments[0].text), [arguments[1].text])
        if not matches.any():
            raise InvalidInput(f"'{arguments[0]}' has no level {arguments[1]}. Check its spelling.")
        return np.asarray(matches == (name == "=="), float)
    values = [_evaluate(argument, cells) for argument in arguments]
    if name in _OPERATORS and len(values) == 2:
        known = np.isfinite(values).all(axis=0)
        return np.where(known, _OPERATORS[name](*values), np.nan)
    if name in _TRANSFORMS and len(values) == 1:
        return _TRANSFORMS[name](values[0])
    raise InvalidInput(f"{expression} cannot be worked out where it stands in the formula.")


def spline(values: Vector, degrees: int) -> Vector:
    """An orthogonal natural cubic spline basis, with knots at quantiles of the distinct values."""
    distinct, position = np.unique(values, return_inverse=True)
    if len(distinct) == 1:
        return np.zeros((len(values), 0))
    knots = np.quantile(distinct, np.linspace(0, 1, min(degrees + 1, len(distinct))))
    cubes = np.maximum(distinct[:, None] - knots, 0) ** 3
    slopes = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    basis = np.column_stack([distinct, slopes[:, :-1] - slopes[:, -1:]])
    orthogonal, triangle = np.linalg.qr(basis - basis.mean(axis=0))
    return np.asarray(orthogonal * np.sign(np.diag(triangle)) * np.sqrt(len(distinct)))[position]
