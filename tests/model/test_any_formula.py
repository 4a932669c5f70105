from functools import cache

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.modeling import generated_city, simulated_sample
from vicinage.errors import InvalidInput, TooLarge
from vicinage.stats.neighborhoods.effects import effect_table, kernel_table
from vicinage.stats.neighborhoods.estimates import coefficient_table
from vicinage.stats.neighborhoods.fit import fit_model
from vicinage.stats.neighborhoods.vocabulary import FUNCTIONS

names = st.sampled_from(
    [
        *("race", "party", "age", "homeowner", "minority", "region", "population", "has_park"),
        *("same_tract", "same_race", "same_party", "distance", "ring", "drawn_share", "drawn_size"),
    ]
)
functions = st.sampled_from(sorted(FUNCTIONS))
arguments = st.recursive(
    names | st.sampled_from(["0", "2", "1e30", "'White'"]),
    lambda inner: (
        st.builds("{}({})".format, functions, st.lists(inner, min_size=1, max_size=2).map(",".join))
        | st.builds("({} {} {})".format, inner, st.sampled_from([*"+/^<", "=="]), inner)
    ),
    max_leaves=3,
)
variables = st.one_of(names, names, st.builds("{}({})".format, functions, arguments))
terms = variables | st.builds("{} {} {}".format, variables, st.sampled_from("*:/"), variables)
pooled = st.builds(
    "({} | {})".format, terms, st.sampled_from(["party", "region", "race:homeowner"])
)
formulas = st.lists(st.one_of(terms, terms, pooled), min_size=1, max_size=2).map(" + ".join)


@cache
def sample():
    return simulated_sample(25, seed=0, blockmap=generated_city(16))


@settings(max_examples=60)
@given(formulas)
def test_a_formula_is_fitted_or_refused_in_words(formula):
    try:
        fit = fit_model(formula, [sample()], seed=0, engine="fast")
    except (InvalidInput, TooLarge):
        return
    for table in (coefficient_table(fit), effect_table(fit), kernel_table(fit)):
        assert np.isfinite(table[["mean", "sd"]]).all(axis=None)
