import re

import geopandas as gpd
from playwright.sync_api import expect

from tests.support.results import words_of

GAP = "Gap between White and Non-White voters"


def test_tiles_stand_in_until_shapes_are_uploaded(view, results, tmp_path):
    job = results.mrp
    gaps = job.table("gaps", level="district", group="Non-White")
    widest = gaps.loc[gaps["mean"].idxmax()]
    view.show(job)
    view.tells(GAP, f"Highest, {widest['area']}: {100 * widest['mean']:+.0f}")
    expect(view.chart(GAP).locator("[aria-label=rect] path")).to_have_count(len(gaps))
    ticks = view.chart(f"{GAP}, by area").locator("[aria-label='y-axis tick label'] text")
    assert {"+20", "+40"} <= set(ticks.all_text_contents())
    view.inspect()

    shapes = gpd.read_file(results.folder / "districts.geojson").iloc[1:].to_crs(3857)
    shapes = shapes.assign(code=shapes.pop("district").str.lower().str.replace("-", " "))
    shapes.to_file(tmp_path / "cartogram.gpkg")
    view.upload("Shapes or cartogram", tmp_path / "cartogram.gpkg")
    view.sees("No shape for 1 area")
    view.page.reload()
    expect(view.chart(GAP).locator("[aria-label=geo] path")).to_have_count(len(gaps) - 1)
    text = words_of(view.svg(GAP))
    assert "Gap, in percentage points" in text
    assert "want of a shape: 1 area" in text

    view.choose("Group", "Black")
    expect(view.page).to_have_url(re.compile("group=Black"))
    view.tells("Gold share among Black voters", "Map of")


def test_a_file_that_cannot_be_joined_says_why(view, results, client):
    view.show(results.mrp, shapes=client.upload(results.folder / "results.csv"))
    view.sees("results.csv is not a file of shapes")
    shapes = gpd.read_file(results.folder / "districts.geojson").assign(district="?")
    view.show(results.mrp, shapes=client.upload(shapes[["district", "geometry"]]))
    view.sees("No column of this file holds the area codes")


def test_a_failed_result_is_marked_on_its_figures_and_their_downloads(view, results):
    title = "MRP against ecological inference"
    view.show(results.ei)
    expect(view.card(title).locator("figure")).to_contain_text("failed its diagnostics")
    assert "failed its diagnostics" in words_of(view.svg("Gold share of each group"))
    view.inspect()

    view.show(results.mrp)
    scores = results.ei.table("scores", against="mrp", group="White")
    view.tells(title, f"RMS {100 * scores['rmse'].item():.1f}")
    expect(view.card(title)).to_contain_text("failed its diagnostics")


def test_an_uncalibrated_result(view, results):
    view.show(results.calibrate)
    view.sees("Not calibrated")
    view.sees("Variance explained")


def test_checks_list_what_does_not_line_up(view, results):
    view.show(results.mrp_check)
    expect(view.card("Checks on the files")).to_contain_text("Latino")
    view.inspect()


def test_population(view, results):
    view.show(results.population, by="race")
    adults = results.population.table("population").groupby("race")["adults"].sum()
    view.tells("Adults and voters", f"Black: {adults['Black'] / adults.sum():.0%} of adults")
    view.inspect()
