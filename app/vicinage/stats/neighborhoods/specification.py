"""From a preset or formula to the terms of a model: one for each coefficient."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import prod

from vicinage.errors import InvalidInput, TooLarge
from vicinage.stats.formula import Interaction, Varying
from vicinage.stats.neighborhoods.presets import preset_name, read_model
from vicinage.stats.neighborhoods.sample import Sample
from vicinage.stats.neighborhoods.terms import Factor, Term, Terms
from vicinage.stats.neighborhoods.variables import MissingColumn, Variables
from vicinage.stats.neighborhoods.vocabulary import MATCHES, expression

MAX_COEFFICIENTS = 200
_OPERATOR_NAMES = {
    "==": "is",
    "!=": "not",
    "<=": "at_most",
    ">=": "at_least",
    "<": "under",
    ">": "over",
    "/": "per",
    "*": "times",
    "+": "plus",
    "-": "minus",
    "^": "to",
}


def specify(model: str, samples: Sequence[Sample]) -> tuple[Terms, dict[str, str]]:
    """The terms, and for each that a preset leaves out, the reason."""
    formula, preset = read_model(model), preset_name(model)
    variables = Variables(samples, preset is not None)
    log_distance = (expression("log(distance)"),)
    # Without a common slope, the groups' slopes would be pooled towards 0.
    common = [term for varying in formula.varying for term in varying.terms]
    interactions = list(dict.fromkeys([(), log_distance, *formula.terms, *common]))
    factors: dict[Interaction, tuple[Factor, ...]] = {}
    left_out = {}
    for interaction in interactions:
        try:
            factors[interaction] = tuple(map(variables.factor, interaction))
        except MissingColumn as error:
            if not preset:
                raise
            name = "_x_".join(_slug(str(variable)) for variable in interaction)
            left_out[name] = f"no data on {error.details['column']}"
    terms = [
        Term(term_name(chosen), chosen) for chosen in _columns(list(factors.values()), left_out)
    ]
    if left_out and not preset:
        raise InvalidInput(
            f"The term {next(iter(left_out))} is constant: it has one level. Take it out."
        )
    for varying in formula.varying:
        terms += _pooled(varying, variables)
    # `(1 | city) + (age | city)` names the varying intercept twice.
    terms = list(dict.fromkeys(terms))
    _limit(len(terms))
    return Terms(_named_apart(terms), _nearby_terms() if preset == "local" else ()), left_out


def _nearby_terms() -> tuple[str, ...]:
    from vicinage.stats.neighborhoods.nearby import NEARBY_TERMS

    return tuple(NEARBY_TERMS)


def _limit(count: int) -> None:
    if count > MAX_COEFFICIENTS:
        raise TooLarge(
            f"The model has over {MAX_COEFFICIENTS} coefficients. Use fewer terms or levels."
        )


def _columns(
    interactions: list[tuple[Factor, ...]], left_out: dict[str, str]
) -> Iterator[tuple[Factor, ...]]:
    """As in R, a factor drops its first level where the term without it is in the model."""
    present = set(map(frozenset, interactions))
    count = 0
    for factors in interactions:
        for scope in ("drawn", "match"):
            if len(names := [f.variable for f in factors if f.scope == scope]) > 1:
                raise InvalidInput(f"One term cannot multiply {' and '.join(names)}.")
        choices = [
            [
                replace(factor, level=level)
                for level in factor.levels[frozenset(factors) - {factor} in present :]
            ]
            if factor.levels
            else [factor]
            for factor in factors
        ]
        if not all(choices):
            left_out[term_name(factors)] = "constant"
        _limit(count := count + prod(map(len, choices)))
        columns = list(product(*choices))
        # Indicators of every combination of levels would add up to the intercept.
        saturated = factors and len(columns) == prod(len(factor.levels) for factor in factors)
        yield from filter(
            can_be_nonzero, columns[1:] if saturated and () in interactions else columns
        )


def can_be_nonzero(factors: Sequence[Factor]) -> bool:
    """False for the likes of an independent's share of their own party."""
    uncounted = {
        (MATCHES[match.variable][0], level.casefold())
        for match in factors
        if match.scope == "match"
        for level, share in MATCHES[match.variable][1].items()
        if share is None
    }
    return not any((f.variable, (f.level or "").casefold()) in uncounted for f in factors)


def _pooled(varying: Varying, variables: Variables) -> Iterator[Term]:
    if varying.group in (("id",), ("respondent",)):
        if varying.terms:
            raise InvalidInput("Only the intercept can vary by respondent, as it always does.")
        return
    group = variables.group(varying.group)
    if len(group.levels) < 2:
        raise InvalidInput(f"Terms cannot vary by {group.variable}: it has one level.")
    interactions = [tuple(map(variables.factor, term)) for term in varying.terms]
    for factors in _columns([()] * varying.intercept + interactions, {}):
        name = f"{term_name(factors)}_by_{_slug(group.variable)}"
        for level in (*group.levels, None):
            suffix = "new" if level is None else _words(level)
            yield Term(f"{name}_{suffix}", (*factors, replace(group, level=level)), f"{name}_sd")


def term_name(factors: Sequence[Factor]) -> str:
    """Letters, digits and underscores, so that any tool can take it as a column's name."""
    names = (_slug(f.variable) + (f"_{_words(f.level)}" if f.level else "") for f in factors)
    return "_x_".join(names) or "intercept"


def _slug(variable: str) -> str:
    variable = re.sub(r"max\((\w+), 1\)", r"\1", variable)
    variable = re.sub(r"\b(I|C|block|respondent)\(", "(", variable)
    return _words(" ".join(_OPERATOR_NAMES.get(word, word) for word in variable.split()))


def _words(text: str) -> str:
    return "_".join(re.findall(r"\w+", text))


def _named_apart(terms: Sequence[Term]) -> tuple[Term, ...]:
    taken = {"respondent_sd", *(term.pool for term in terms)}
    named = []
    for term in terms:
        name = term.name
        while name in taken:
            name += "_"
        taken.add(name)
        named.append(replace(term, name=name))
    return tuple(named)
