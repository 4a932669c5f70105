from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.support.forecasts import known_model, sample_of
from tests.support.modeling import FORMULA, TRUTH, generated_city, grid_map, simulated_sample
from tests.support.slow_simulation import SlowSimulator
from vicinage.stats.neighborhoods import community_profiles as profiles
from vicinage.stats.neighborhoods.agreement import Agreement
from vicinage.stats.neighborhoods.consensus import Consensus
from vicinage.stats.neighborhoods.fit import fit_model
from vicinage.stats.neighborhoods.presets import PRESETS
from vicinage.stats.neighborhoods.residents import Residents

CITY = generated_city()
SAMPLE = simulated_sample(150, 0)
MODEL = known_model(FORMULA, SAMPLE, TRUTH, 0.6)


def agreements(model, sample, homes, **options):
    consensus = Consensus(model, sample, **{"seed": 0, **options})
    return list(consensus.each(np.array(homes, dtype=np.int32)))


def test_agreement_matches_the_slow_version():
    city, home, rng = generated_city(12), 78, np.random.default_rng(0)
    sample = simulated_sample(30, 0, blockmap=city)
    values = {"intercept": -6.8, "log_distance": 1.2, "same_race": -1.5}
    model = known_model("same_race", sample, values, 0.4)
    shares = city.attributes[["white", "black", "hispanic", "asian"]].to_numpy(float)
    shares = shares / np.maximum(shares.sum(axis=1, keepdims=True), 1)

    def resident():
        alike, effect = shares[:, rng.choice(4, p=shares[home])].tolist(), rng.normal(0, 0.4)
        return lambda block, distance: -6.8 + 1.2 * np.log(distance) - 1.5 * alike[block] + effect

    slow = SlowSimulator(city, home).agreement([resident() for _ in range(300)], 10, rng)
    (fast,) = agreements(model, sample, [home], residents=2000, simulations=10)
    both = pd.DataFrame({"slow": slow, "fast": pd.Series(fast.shares, fast.blocks)}).fillna(0)
    error = np.sqrt(both["fast"] * (1 - both["fast"]) * (1 / 300 + 1 / 2000))
    assert both["fast"].between(0.2, 0.8).sum() > 15
    assert ((both["slow"] - both["fast"]).abs() < 4 * error + 0.01).all()


def test_a_community_is_the_piece_that_holds_the_home():
    (agreement,) = agreements(MODEL, SAMPLE, [820])
    slow, curve = SlowSimulator(CITY, 820), profiles.curve_table(CITY, [agreement], 100)
    fell_apart = 0
    for point in curve.itertuples():
        agreed = agreement.blocks[agreement.shares >= point.agreement].tolist()
        piece = sorted(slow.piece(agreed))
        fell_apart += piece != agreed
        assert agreement.community(point.agreement).tolist() == piece
        assert point.blocks == len(piece)
        totals = CITY.attributes.loc[piece, ["population", "area"]].sum()
        assert [point.people, point.area] == pytest.approx(totals.tolist())
    assert fell_apart

    inside = CITY.attributes.loc[agreement.community(0.3)]
    profile = profiles.community_table(CITY, [agreement], 0.3).iloc[0]
    assert profile["black_share"] == pytest.approx(
        inside["black"].sum() / inside["population"].sum()
    )


def test_overlap_is_the_chance_that_another_resident_has_the_block():
    """Three residents have blocks {0}, {0, 1} and {0, 1, 2}: 8 matches in 12 comparisons."""
    counts = np.array([3, 2, 1], dtype=np.int32)
    assert Agreement(0, 3, np.arange(3), counts, counts).overlap == pytest.approx(8 / 12)


@pytest.mark.parametrize("residents", [255, 256])
def test_a_map_survives_storage(residents):
    (agreement,) = agreements(MODEL, SAMPLE, [820], residents=residents, simulations=2)
    stored = Agreement.decode(agreement.encode(len(CITY)), 820, residents, len(CITY))
    for field in ("blocks", "counts", "joined"):
        assert (getattr(stored, field) == getattr(agreement, field)).all()


def test_a_homes_result_depends_on_the_seed_and_not_on_its_company():
    alone = agreements(MODEL, SAMPLE, [820])[0].encode(len(CITY))
    assert agreements(MODEL, SAMPLE, [5, 820, 900])[1].encode(len(CITY)) == alone
    assert agreements(MODEL, SAMPLE, [820], seed=1)[0].encode(len(CITY)) != alone


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_gives_a_community(preset):
    fit = fit_model(preset, [SAMPLE], seed=0, engine="fast", draws=400)
    (agreement,) = agreements(fit.model, fit.samples[0], [820])
    assert 820 in agreement.community(1)
    assert 1 / 3 < len(agreement.community(0.5)) / np.median(SAMPLE.drawings.sizes) < 3


def test_an_area_is_peopled_in_proportion():
    street = sample_of(grid_map(1, 9, population=[300, *[0] * 7, 100]), [])
    stay_home = known_model("distance", street, {"intercept": 9}, 0)
    area = Consensus(stay_home, street, seed=0, residents=2000).together(np.array([8, 4, 0]))
    assert (area.home, area.blocks.tolist()) == (0, [0, 8])
    assert area.shares == pytest.approx([0.75, 0.25], abs=0.03)
    assert area.community(0.2).tolist() == [0]
    assert profiles.community_table(street.blockmap, [area], 0.9)["blocks"].item() == 0


def draw_residents(formula, sample, home):
    residents = Residents(known_model(formula, sample, {}, 0).terms, sample)
    chances = residents.chances(20_000, np.random.default_rng(0))
    return residents.draw(np.full(20_000, home), chances), residents.sources


def test_residents_resemble_their_block():
    drawn, sources = draw_residents("full", SAMPLE, 820)
    block, respondents = CITY.attributes.loc[820], SAMPLE.drawings.respondents
    independent = (respondents["party"] == "Independent").mean()
    for found, expected in [
        (drawn["race"] == "Black", block["black"] / block["population"]),
        (drawn["race"] == "Other", block["asian"] / block["population"]),
        (drawn["homeowner"] == 1, block["homeowner_share"]),
        (drawn["education"] == "College", block["college_share"]),
        (drawn["party"] == "Independent", independent),
        (
            drawn["party"] == "Democrat",
            (1 - independent) * block["democratic"] / block["population"],
        ),
        (drawn["age"] < 40, (respondents["age"] < 40).mean()),
    ]:
        assert found.mean() == pytest.approx(expected, abs=0.015)
    assert (sources["race"], sources["age"]) == ("blocks", "respondents")


def test_an_empty_block_borrows_from_its_block_group():
    blocks = CITY.attributes
    empty = blocks["population"].idxmin()
    group = blocks[blocks["block_group"] == blocks["block_group"][empty]]
    white = draw_residents("same_race", SAMPLE, empty)[0]["race"] == "White"
    assert white.mean() == pytest.approx(
        group["white"].sum() / group["population"].sum(), abs=0.015
    )


def test_residents_have_only_levels_and_data_that_exist():
    two_races = SAMPLE.select(SAMPLE.drawings.respondents["race"].isin(["White", "Black"]))
    assert set(draw_residents("race", two_races, 820)[0]["race"]) == {"White", "Black"}
    bare = replace(SAMPLE, blockmap=grid_map(40, 40))
    assert draw_residents("race", bare, 820)[1] == {"race": "respondents"}


@pytest.mark.parametrize(("preference", "least", "most"), [(-1.0, 0, 0.5), (0.0, 0.85, 1.18)])
def test_diverse_blocks_agree_on_less_only_if_people_prefer_their_own(preference, least, most):
    """The west is all White, the east an even mix. The fit has to find the preference itself."""
    mixed = np.arange(40 * 60) % 60 >= 30
    each = np.where(mixed, 20, 0)
    city = grid_map(
        40, 60, population=80, white=80 - 3 * each, black=each, hispanic=each, asian=each
    )
    truth = {"intercept": -8.3, "log_distance": 1.4, "same_race": preference}
    sample = simulated_sample(300, 0, blockmap=city, model="same_race", truth=truth, sd=0.4)
    fit = fit_model("same_race", [sample], seed=0, engine="fast", draws=400)
    homes = [60 * row + column for row in range(16, 24) for column in (15, 44)]
    table = profiles.community_table(city, agreements(fit.model, sample, homes), 0.75)
    by_diversity = profiles.diversity_table(table)
    assert by_diversity[["lower", "homes"]].to_numpy().tolist() == [[0, 8], [0.7, 8]]
    uniform, diverse = by_diversity["blocks"]
    assert least < diverse / uniform < most
    if preference:
        assert profiles.diversity_correlations(table)["blocks"] < -0.8
