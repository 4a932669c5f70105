"""The vote model's ready-made formulas, written out for the variables at hand."""

from collections.abc import Sequence

from vicinage.stats.voting.inputs import Inputs
from vicinage.stats.voting.terms import quoted

PRESETS = ("paper", "simple")


def _demographics(inputs: Inputs) -> list[str]:
    return [quoted(name) for name in inputs.variables if name != inputs.group]


def crossed_terms(inputs: Inputs) -> str:
    """Every variable, with the group crossed with the first of the others."""
    terms = _demographics(inputs)
    if inputs.group:
        terms[:1] = [" * ".join([quoted(inputs.group), *terms[:1]])]
    return " + ".join(terms)


def preset_formula(preset: str, inputs: Inputs, nesting: Sequence[str]) -> str:
    """`nesting` lists the larger areas, in any order. Terms without data are left out."""
    if inputs.areas is not None:
        nesting = sorted(nesting, key=inputs.areas[list(nesting)].nunique().__getitem__)
    group = [quoted(inputs.group)] if inputs.group else []
    terms = [*group, *(_demographics(inputs) if preset == "simple" else [])]
    if group:
        terms += ["reference_share", f"{group[0]}:minority_share"]
    if inputs.results is not None:
        terms.append("spline(result, 3)")
    varying = " + ".join(["1", *(group if preset == "simple" else [crossed_terms(inputs)])])
    return " + ".join([*terms, f"({varying} | {' / '.join(map(quoted, [*nesting, inputs.area]))})"])
