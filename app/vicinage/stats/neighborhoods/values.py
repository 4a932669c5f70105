"""The value of an expression for each row of a table of blocks or of respondents."""

from collections.abc import Callable, Mapping
from functools import reduce

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vicinage.errors import InvalidInput
from vicinage.stats.formula import Expression

Numbers = NDArray[np.float64]

_ARITHMETIC: Mapping[str, Callable[..., Numbers]] = {
    "log": np.log,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "square": np.square,
    "abs": np.abs,
    "max": np.maximum,
    "min": np.minimum,
    "share": lambda part, whole: np.where(whole == 0, 0.0, part / whole),
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}


def is_text(expression: Expression, table: pd.DataFrame) -> bool:
    """Whether the expression has levels, and not numbers."""
    if expression.kind == "column":
        kind = pd.api.types.infer_dtype(_column(table, expression.text))
        return kind not in ("floating", "integer", "mixed-integer-float", "boolean")
    return expression.kind == "text" or expression.text == "C"


def numbers(expression: Expression, table: pd.DataFrame) -> Numbers:
    """A gap, or a result that is undefined, is not finite."""
    if expression.kind == "number":
        return np.full(len(table), float(expression.text))
    if expression.kind == "column":
        return _numeric(_column(table, expression.text))
    if expression.text not in _ARITHMETIC or expression.kind == "text":
        raise InvalidInput(f"The formula does arithmetic on {expression}, which is not a number.")
    if expression.text in ("==", "!=") and any(
        is_text(side, table) for side in expression.arguments
    ):
        left, right = (labels(side, table).str.casefold() for side in expression.arguments)
        equal = (left == right).to_numpy(dtype=bool, na_value=False)
        return np.where(left.isna() | right.isna(), np.nan, equal == (expression.text == "=="))
    arguments = [numbers(argument, table) for argument in expression.arguments]
    with np.errstate(all="ignore"):
        result = _ARITHMETIC[expression.text](*arguments)
    return np.where(np.isnan(arguments).any(axis=0), np.nan, result)


def labels(expression: Expression, table: pd.DataFrame) -> "pd.Series[str]":
    """Levels as text. `C` of several arguments gives their combinations."""
    if expression.kind == "text":
        return pd.Series(expression.text, index=table.index, dtype="string")
    if expression.kind == "call" and expression.text == "C":
        parts = (labels(argument, table) for argument in expression.arguments)
        return reduce(lambda left, right: left + " / " + right, parts)
    codes, distinct = _factorized(expression, table)
    texts = pd.array([*map(_label, distinct), None], dtype="string")
    return pd.Series(texts[codes], index=table.index)


def equality_keys(expression: Expression, table: pd.DataFrame) -> Numbers:
    """Numbers that are equal where the values are. A gap equals nothing."""
    if expression.kind == "call" and expression.text == "C":
        return equality_keys(expression.arguments[0], table)
    codes, _ = _factorized(expression, table)
    return np.where(codes < 0, np.nan, codes)


def _factorized(
    expression: Expression, table: pd.DataFrame
) -> tuple[NDArray[np.intp], list[object]]:
    if expression.kind == "column":
        values = _column(table, expression.text)
    else:
        values = pd.Series(numbers(expression, table))
    codes, distinct = values.factorize()
    return codes, distinct.tolist()


def _label(value: object) -> str | None:
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return str(value).strip() or None


def _column(table: pd.DataFrame, name: str) -> "pd.Series[float]":
    if name not in table:
        raise InvalidInput(f"The model needs the column {name!r}, which is missing.", column=name)
    return table[name]


def _numeric(column: "pd.Series[float]") -> Numbers:
    numeric = pd.api.types.is_numeric_dtype(column)
    values = column if numeric else pd.to_numeric(column, errors="coerce")
    if not numeric and len(unreadable := column[values.isna() & column.notna()]):
        raise InvalidInput(
            f"The model needs numbers in the column {column.name!r},"
            f" which holds {unreadable.iloc[0]!r}.",
            column=column.name,
        )
    return np.asarray(values.to_numpy(dtype=np.float64, na_value=np.nan), dtype=np.float64)
