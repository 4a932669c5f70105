import re

import pandas as pd
from matplotlib.image import imread
from playwright.sync_api import expect

from tests.support.results import MARKUP, words_of

EFFECTS = "Effects on including a block"
CONSENSUS = "Consensus community"
OUTLINE = "rgb(213,94,0)"


def colors_of(svg, attribute):
    return {path.get(attribute) for path in svg.findall(".//{*}path")}


def test_distributions_follow_the_chosen_trait(view, results):
    view.show(results.describe)
    view.choose("Group by", "Party")
    view.page.reload()
    rows = results.describe.table("summary", by="party", group="Democrat", measure="white_share")
    view.tells("White share", f"): {rows['median'].item():.0%} (")
    view.tells("White share", "Party: Democrat")
    view.inspect()


def test_frame(view, results):
    view.show(results.frame)
    expect(view.stat("Rows")).to_have_text(f"{results.frame.summary['rows']:,}")
    expect(view.card("The model’s rows")).to_contain_text("incl")
    view.inspect()


def test_fits_stand_side_by_side_and_download(view, results):
    fits = results.fit, results.baseline
    view.show(results.fit, terms="same_tract")
    view.field("Compare with another fit").select_option(results.baseline.id)
    expect(view.page).to_have_url(re.compile(f"compare={results.baseline.id}"))
    medians = [fit.table("effects", term="same_tract")["median"].iloc[0] for fit in fits]
    view.tells(EFFECTS, f"({results.baseline.id[:6]}): {medians[1]:+.1f}")
    text = words_of(view.svg(EFFECTS))
    assert all(f"{median:+.1f}" in text for median in medians)
    assert all(fit.id in text for fit in fits)
    assert "failed" not in text
    with view.download("Inclusion by distance", "PNG").open("rb") as file:
        picture = imread(file, format="png")
    assert picture.shape[1] == 2400
    assert (picture[..., 2] - picture[..., 0] > 0.5).any(), "no blue line"
    assert len(pd.read_csv(view.download(EFFECTS, "CSV"))) == len(results.fit.table("effects"))
    view.inspect()


def test_a_respondents_map_and_its_difference(view, results):
    second = results.predict.table("sizes")["id"][1]
    view.show(results.predict)
    view.press("Next respondent")
    view.sees(f"Respondent {second}.")
    view.sees(f"{len(results.predict.table('inclusion', id=second)):,} blocks are shaded")
    view.sees("Simulated, with a respondent’s own drawing")
    view.choose("Show", "Difference from the other fit")
    view.tells("Difference from the other fit", "Difference, in points")
    view.inspect()
    view.show(results.predict, respondent="nobody")
    view.sees("no such respondent")


def test_box_plots_have_the_scores_medians(view, results):
    view.show(results.evaluate)
    scores = results.evaluate.table("scores", sample="out", method="tract")
    view.tells("F1 of each method", f"Tract, Out of sample: {scores['f1'].median():.2f}")
    view.tells("The model’s gain in F1", f"Tract, Out of sample: {scores['gain'].median():.2f}")
    view.inspect()


def test_consensus_by_slider_click_and_keyboard(view, results, client):
    job = results.consensus
    home = job.table("communities").nlargest(1, "blocks")["geoid"].item()
    view.show(job, home=home)
    view.main.get_by_role("slider").fill("30")
    expect(view.page).to_have_url(re.compile("threshold=0.3"))
    found = client.request("GET", f"/jobs/{job.id}/consensus/{home}", params={"threshold": 0.3})
    profile = view.card("This simulated community")
    expect(profile).to_contain_text(f"Blocks{len(found['community']):,}")

    svg = view.svg(CONSENSUS)
    assert "Simulated: nobody drew this" in words_of(svg)
    assert "Community at 30%" in words_of(svg)
    assert OUTLINE in colors_of(svg, "stroke")
    assert "rgb(8,81,156)" in colors_of(svg, "fill"), "the darkest class is missing"
    with view.download(CONSENSUS, "PNG").open("rb") as file:
        picture = imread(file, format="png")
    assert (picture[..., 0] - picture[..., 2] > 0.7).mean() > 0.001, "no orange outline"
    view.inspect()

    view.click_map(0.4, 0.4)
    expect(view.field("Home block")).not_to_have_value(home)
    view.show(job, home=home)
    city = view.card("Agreement across the city").locator("[data-drawn] canvas")
    city.press("Enter")
    expect(view.field("Home block")).not_to_have_value(home)
    view.show(job, home="123")
    view.sees("has no block 123")


def test_drawn_maps_say_that_they_were_drawn(view, results):
    view.show(results.drawn)
    view.tells("Where people drew", "Drawings that hold the block")
    view.inspect()
    view.choose("Map", "Edges")
    svg = view.svg("Where neighborhoods end")
    assert "Drawn by respondents" in words_of(svg)
    assert "Simulated" not in words_of(svg)
    assert "rgb(247,104,161)" in colors_of(svg, "stroke")
    view.choose("Map", "Clusters")
    view.field("Cluster").select_option(index=1)
    view.tells(f"Cluster {results.drawn.table('clusters')['cluster'][0]}", "cluster’s drawings")


def test_plans_are_compared_and_their_names_stay_text(view, results):
    view.show(results.plan)
    kept = results.plan.table("comparison", plan=MARKUP)["kept_all"].item()
    view.tells("Neighborhoods kept whole", f"Everyone, {MARKUP}: {kept:.1%}")
    assert MARKUP in words_of(view.svg("Communities split"))
    expect(view.main.locator("b")).to_have_count(0)
    view.inspect()
