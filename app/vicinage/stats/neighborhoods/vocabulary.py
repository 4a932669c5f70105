"""The words of a neighborhood formula, beside the user's own columns."""

from collections.abc import Mapping

from vicinage.stats.formula import Expression, Formula, parse_formula

TRANSFORMS = ("I", "log", "log1p", "sqrt", "square")
PAIR_FUNCTIONS = ("same", "difference", "home")
PAIR_VARIABLES = ("distance", "ring")
DRAWN_VARIABLES = ("drawn_neighbors", "drawn_share", "drawn_size")
"""Earlier neighbors included, as a count and as a share, and all blocks included so far."""

FUNCTIONS = frozenset(
    {*TRANSFORMS, *PAIR_FUNCTIONS, "abs", "max", "min", "share", "C", "block", "respondent"}
)
NUMERIC_TRAITS = ("age", "income", "years_at_address")
STANDARD_TRAITS = (
    "race",
    "party",
    "education",
    "homeowner",
    "children",
    "retired",
    *NUMERIC_TRAITS,
)


def read_formula(text: str) -> Formula:
    return parse_formula(text, FUNCTIONS)


def expression(text: str) -> Expression:
    return read_formula(f"I({text})").terms[0][0].arguments[0]


DERIVED: Mapping[str, Expression] = {
    name: expression(text)
    for name, text in {
        "same_block_group": "same(block_group)",
        "same_tract": "same(tract)",
        "same_county": "same(county)",
        "same_region": "same(region)",
        "square_miles": "block(area) / 2589988.110336",
        "white_share": "block(share(white, population))",
        "black_share": "block(share(black, population))",
        "hispanic_share": "block(share(hispanic, population))",
        "asian_share": "block(share(asian, population))",
        "democratic_share": "block(share(democratic, democratic + republican))",
        "republican_share": "block(share(republican, democratic + republican))",
        "minority": "respondent(race) != 'White'",
    }.items()
}
"""Shorthands. A column of the same name takes precedence."""

_OTHER_RACES = "share(max(population - white - black - hispanic, 0), population)"

MATCHES: Mapping[str, tuple[str, Mapping[str, Expression | None]]] = {
    name: (trait, {level: expression(text) if text else None for level, text in shares.items()})
    for name, trait, shares in (
        (
            "same_race",
            "race",
            {
                "White": "share(white, population)",
                "Black": "share(black, population)",
                "Hispanic": "share(hispanic, population)",
                "Other": _OTHER_RACES,
            },
        ),
        (
            "same_party",
            "party",
            {
                "Democrat": "share(democratic, democratic + republican)",
                "Republican": "share(republican, democratic + republican)",
                # Election results do not count independents.
                "Independent": "",
            },
        ),
        (
            "same_tenure",
            "homeowner",
            {
                "1": "homeowner_share * (population > 0)",
                "0": "(1 - homeowner_share) * (population > 0)",
            },
        ),
        (
            "same_education",
            "education",
            {
                "College": "college_share * (population > 0)",
                "No college": "(1 - college_share) * (population > 0)",
            },
        ),
    )
}
"""The share of a block's people who are like the respondent: its trait, and each level's share."""
