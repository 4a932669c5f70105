"""The ready-made models, and the check of a model's text. Loads no compiled code."""

from vicinage.errors import InvalidInput
from vicinage.stats.formula import Formula
from vicinage.stats.neighborhoods.vocabulary import read_formula

# A centroid can lie inside a park, so these distances have a floor of one meter.
_TO_WORSHIP, _TO_PARK, _TO_SCHOOL = (
    f"log(max({landmark}_distance, 1))" for landmark in ("worship", "park", "school")
)
_BASELINE = f"""has_worship + has_park + has_school + {_TO_WORSHIP} + {_TO_PARK} + {_TO_SCHOOL}
    + same_block_group + same_tract * same_region + sqrt(population / 10000) + sqrt(square_miles)"""

PRESETS = {
    "distance": "1",
    "baseline": _BASELINE,
    "full": f"""{_BASELINE} + age + income + education + retired + party + minority + homeowner
        + children + sqrt(years_at_address) + (has_school + {_TO_SCHOOL}):children
        + same_race * minority + same_party * party + same_tenure * homeowner
        + same_education * education + log(median_income) * education""",
    "local": _BASELINE,
}


def read_model(text: str) -> Formula:
    """A preset's name or a formula. Intercept, log distance and respondent effect go unsaid."""
    formula = read_formula(PRESETS.get(preset_name(text) or "", text))
    if formula.response is not None:
        raise InvalidInput("Leave out what stands before '~': the outcome is always exclusion.")
    if not formula.intercept:
        raise InvalidInput("The model needs its intercept. Take '0' or '- 1' out of the formula.")
    return formula


def preset_name(text: str) -> str | None:
    name = text.strip().lower()
    return name if name in PRESETS else None
