from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.support.modeling import generated_city, grid_map, simulated_sample
from vicinage.errors import InvalidInput, TooLarge
from vicinage.geo.drawings import Drawings
from vicinage.geo.rings import ring_order
from vicinage.stats.neighborhoods.dataset import build_dataset, frame_table
from vicinage.stats.neighborhoods.frame import build_frame
from vicinage.stats.neighborhoods.sample import Sample


@pytest.fixture(scope="module")
def sample():
    return simulated_sample(40, seed=1)


def with_traits(sample, **traits):
    respondents = sample.drawings.respondents.assign(**traits)
    return replace(sample, drawings=replace(sample.drawings, respondents=respondents))


def with_attributes(sample, attributes):
    return replace(sample, blockmap=replace(sample.blockmap, attributes=attributes))


def test_the_far_arm_of_a_horseshoe_has_no_rows():
    # [0]  1  (2)    The home is 0. Block 2 comes before its only drawn neighbor, 5, so it has
    # (3)  4  (5)    no row. It still counts as drawn, which gives 5 one.
    # (6) (7) (8)
    drawings = Drawings.from_lists(pd.DataFrame({"id": ["a"]}), [0], [[0, 3, 6, 7, 8, 5, 2]])
    frame = build_frame(Sample(grid_map(3, 3), drawings))
    assert frame.blocks.tolist() == [1, 3, 4, 6, 5, 7, 8]
    assert frame.included.tolist() == [False, True, False, True, True, True, True]
    assert frame.unreachable.tolist() == [1]


def slow_rows(sample):
    """Straight from the definition, over the whole graph."""
    rows = []
    for drawing, home in enumerate(sample.drawings.homes):
        drawn, seen = set(sample.drawings[drawing].tolist()), set()
        for block, ring, distance in zip(*ring_order(sample.blockmap, home), strict=True):
            earlier = seen.intersection(sample.blockmap.graph.neighbors(block).tolist())
            if inside := len(earlier & drawn):
                place = (drawing, home, block, ring, distance, block in drawn)
                rows.append((*place, inside / len(earlier), len(drawn & seen)))
            seen.add(block)
    columns = ["drawing", "home", "block", "ring", "dist", "incl", "share", "size"]
    return pd.DataFrame(rows, columns=columns)


def test_rows_and_terms_match_a_slow_version(sample):
    sample = sample.select(sample.drawings.sizes > 1)
    formula = """same_tract:same_region + same_race * minority + same_party + same_tenure
        + same_education + ring:I(party == 'republican') + sqrt(distance / 1000) + drawn_share
        + log(drawn_size):homeowner + difference(college_share) + home(log(median_income))
        + education + C(party, 'republican') + has_park:I(age / 10) + sqrt(square_miles)"""
    table, rows = frame_table(build_dataset(formula, [sample])), slow_rows(sample)
    block, home = (
        sample.blockmap.attributes.iloc[rows[key]].reset_index() for key in ("block", "home")
    )
    who = sample.drawings.respondents.iloc[rows["drawing"]].reset_index()
    people, inhabited = block.population.clip(lower=1), block.population > 0
    races = ["White", "Black", "Hispanic", "Other"]
    own = [block.white, block.black, block.hispanic, block.asian]
    same_race = np.select([who.race == race for race in races], own) / people
    parties = [who.party == "Democrat", who.party == "Republican"]
    college = who.education == "College"
    expected = {
        "same_tract_x_same_region": (block.tract == home.tract) & (block.region == home.region),
        "same_race": same_race,
        "minority": who.race != "White",
        "same_race_x_minority": same_race * (who.race != "White"),
        "same_party": np.select(parties, [block.democratic, block.republican]) / people,
        "same_tenure": abs(1 - who.homeowner - block.homeowner_share) * inhabited,
        "same_education": abs(~college - block.college_share) * inhabited,
        "ring_x_party_is_republican": rows.ring * parties[1],
        "sqrt_distance_per_1000": np.sqrt(rows.dist / 1000),
        "drawn_share": rows.share,
        "log_drawn_size_x_homeowner": np.log(rows["size"]) * who.homeowner,
        "difference_college_share": abs(block.college_share - home.college_share),
        "home_log_median_income": np.log(home.median_income),
        "education_No_college": ~college,
        "party_Democrat": parties[0],
        "party_Independent": who.party == "Independent",
        "has_park_x_age_per_10": block.has_park * who.age / 10,
        "sqrt_square_miles": np.sqrt(block.area) / 1609.344,
    }
    assert list(table) == ["id", "geoid", "ring", "dist", "incl", *(f"x_{x}" for x in expected)]
    assert table["id"].tolist() == who["id"].tolist()
    assert table["geoid"].tolist() == sample.blockmap.geoids[rows["block"]].tolist()
    for name in ("ring", "dist", "incl"):
        assert np.allclose(table[name], rows[name]), name
    for name, values in expected.items():
        assert np.allclose(table[f"x_{name}"], values.astype(float), atol=1e-6), name


def test_full_has_every_term_of_the_paper(sample):
    dataset = build_dataset("full", [sample])
    assert dataset.terms_left_out == {}
    assert len(build_dataset("Baseline ", [sample]).terms.names) == 14
    assert len(dataset.terms.names) == 36


def test_a_preset_names_what_it_leaves_out(sample):
    attributes = generated_city().attributes.drop(columns="homeowner_share")
    attributes = attributes.assign(has_worship=False, block_group=attributes["tract"], age=1)
    poorer = with_traits(with_attributes(sample, attributes), retired=np.nan, education="College")
    dataset = build_dataset("full", [poorer])
    assert dataset.terms_left_out.items() >= {
        ("same_tenure", "no data on homeowner_share"),
        ("retired", "no data on retired"),
        ("has_worship", "constant"),
        ("education", "constant"),
        ("same_tract", "collinear with same_block_group"),
    }
    assert "age" in dataset.terms.names
    assert not set(dataset.terms_left_out) & set(dataset.terms.names)


def test_drawings_left_out_are_counted_by_reason():
    respondents = pd.DataFrame({"id": list("abcde"), "age": [30, np.nan, np.nan, 40, 50]})
    drawn = [[0], [0], [0, 1], [0, 1], [0, 1, 2, 4]]
    sample = Sample(grid_map(4, 4), Drawings.from_lists(respondents, [0] * 5, drawn))
    report = build_dataset("age", [sample]).report(Counter(preview=3))
    assert report["respondents"] == 2
    assert report["left_out"] == {"preview": 3, "one_block": 2, "missing_age": 1}
    with pytest.raises(InvalidInput, match="one_block: 2"):
        build_dataset("distance", [sample.select([0, 1])])


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("same_trakt", "'same_trakt'.*Did you mean 'same_tract'"),
        ("basline", "Did you mean 'baseline'"),
        ("age + I(2 * age - 1)", "2_times_age_minus_1 is collinear with age"),
        ("race + minority", "minority is collinear with race_White"),
        ("I(population >= 0)", "population_at_least_0 is constant"),
        ("city", "city is constant"),
        ("I(race == 'Whit')", "no level 'Whit'.*White"),
        ("C(party, 'Green')", "no level 'Green'"),
        ("log(population)", r"log\(population\) is missing or undefined in \d+ blocks"),
        ("log(years_at_address - 5)", "undefined for"),
        ("sqrt(race)", "needs numbers in the column 'race'"),
        ("I(age * population)", "mixes block and respondent"),
        ("area", r"respondent\(area\) or block\(area\)"),
        ("I(distance > 500)", "cannot be computed"),
        ("same(age)", "no such block column"),
        ("log(age, 2)", "wrong number of arguments"),
        ("drawn_size:drawn_share", "cannot multiply"),
        ("incl ~ age", "always exclusion"),
        ("age - 1", "needs its intercept"),
        ("(1 | city)", "one level"),
        ("block_group", "98 levels"),
    ],
)
def test_a_faulty_formula_names_its_fault(sample, formula, message):
    with pytest.raises(InvalidInput, match=message):
        build_dataset(formula, [with_traits(sample, area=1)])


def test_a_stray_answer_does_not_turn_age_into_levels(sample):
    ages = ["40"] * 39 + ["Rather not say"]
    with pytest.raises(InvalidInput, match="'age', which holds 'Rather not say'"):
        build_dataset("full", [with_traits(sample, age=ages)])


def test_too_many_coefficients_are_refused(sample):
    with pytest.raises(TooLarge, match="200 coefficients"):
        build_dataset("tract:C(age):race:party", [sample])


def test_levels_are_matched_by_label(sample):
    terms = build_dataset("party", [sample]).terms
    others = pd.DataFrame({"party": ["REPUBLICAN", " democrat"]})
    assert terms.names[2:] == ("party_Independent", "party_Republican")
    assert terms.respondent_values(others)[:, 2:].tolist() == [[0, 1], [0, 0]]
    with pytest.raises(InvalidInput, match="level 'Green'"):
        terms.respondent_values(pd.DataFrame({"party": ["Green"]}))
    with pytest.raises(InvalidInput, match="first in row 2"):
        terms.respondent_values(pd.DataFrame({"party": ["Democrat", None]}))
