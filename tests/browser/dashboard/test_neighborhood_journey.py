"""From a file of blocks to a consensus map, with nothing but the dashboard."""

import pandas as pd
from playwright.sync_api import expect

from tests.support.respondents import qualtrics_export
from vicinage.demo.respondents import generate_drawings
from vicinage.demo.town import generate_town
from vicinage.studies.geographies import get_geography, load_blockmap

PARTIES = {"Democrat": "Democratic Party", "Republican": "GOP"}
PEOPLE = 120


def write_answers(blockmap, folder):
    drawings = generate_drawings(blockmap, PEOPLE)
    people = drawings.respondents
    lists = [",".join(blockmap.geoids[drawings[row]]) for row in range(PEOPLE)]
    homes = blockmap.geoids[drawings.homes]
    table = pd.DataFrame({"id": people["id"], "home": homes, "neighborhood": lists})
    table.to_csv(folder / "drawings.csv", index=False)
    answers = pd.DataFrame({"ResponseId": people["id"], "Q1": people["party"].map(PARTIES)})
    answers = answers.fillna("Independent")
    qualtrics_export(folder / "answers.csv", answers.to_dict("records"), {"Q1": "Your party?"})
    return people


def test_from_blocks_to_a_consensus_map(researcher, name, database, client, tmp_path):
    dashboard, town = researcher, generate_town(radius=1500)
    town.blocks.to_file(tmp_path / "blocks.gpkg")
    town.layers["roads"].to_file(tmp_path / "roads.geojson")
    dashboard.inspect()

    dashboard.follow("Get a county's blocks")
    dashboard.follow("Upload blocks")
    dashboard.field("Name").fill(name)
    dashboard.upload("File", tmp_path / "blocks.gpkg")
    dashboard.run()
    expect(dashboard.stat("Blocks")).to_have_text(f"{len(town.blocks):,}")
    dashboard.inspect()

    dashboard.follow("Open the geography")
    dashboard.sees("Water, not paintable")
    dashboard.inspect()
    dashboard.follow("Link islands or open water")
    dashboard.choose("Paint water", "All")
    dashboard.run()
    expect(dashboard.stat("Separate pieces")).to_have_text("1")

    dashboard.follow("Open the geography")
    dashboard.follow("Layers")
    dashboard.follow("Add a layer")
    dashboard.choose("Layer", "Roads")
    dashboard.upload("File", tmp_path / "roads.geojson")
    dashboard.run()

    dashboard.follow("Start a study on it")
    dashboard.field("Name").fill(name)
    dashboard.inspect()
    dashboard.press("Create study")
    dashboard.sees("No drawings yet")

    people = write_answers(load_blockmap(database, get_geography(database, name)), tmp_path)
    dashboard.follow("Import drawings")
    dashboard.upload("File", tmp_path / "drawings.csv")
    dashboard.run()
    expect(dashboard.stat("Drawings imported")).to_have_text(str(PEOPLE))

    dashboard.follow("Open the study")
    dashboard.follow("Upload survey answers")
    dashboard.upload("File", tmp_path / "answers.csv")
    dashboard.run()
    dashboard.sees("IPAddress")
    dashboard.inspect()

    dashboard.follow("Map answers to traits")
    dashboard.press("Map answers to party")
    dashboard.choose("Question", "Q1: Your party?")
    for level, answer in PARTIES.items():
        dashboard.choose(f"Meaning of {answer}", level)
    dashboard.inspect()
    dashboard.press("Save")
    expect(dashboard.row("party").first).to_contain_text(f"{PEOPLE} people")
    dashboard.inspect()

    dashboard.follow("Analyses")
    dashboard.follow("Fit the neighborhood model")
    dashboard.field("Model").fill("distance")
    dashboard.press("Add: Keep only")
    dashboard.field("Variable").fill("party")
    dashboard.enter("Is one of", "Democrat, Independent")
    fit = client.job(dashboard.run())
    assert fit.summary["respondents"] == (people["party"] != "Republican").sum()
    dashboard.inspect()

    dashboard.follow("Build consensus communities")
    dashboard.choose("Blocks", "Those that I list")
    dashboard.press("Pick on a map")
    dashboard.click_map(0.45, 0.35)
    home = dashboard.main.locator(".tags li").inner_text().split()[-1]
    dashboard.inspect()
    consensus = client.job(dashboard.run())
    assert set(consensus.table("curve")["home"]) == {home}
    dashboard.sees(f"at least 50% of the simulated residents of block {home}")
    expect(dashboard.main.locator("[data-drawn]")).to_be_visible()
    dashboard.main.get_by_role("slider").press("End")
    dashboard.sees("at least 100% of the simulated residents")
    dashboard.inspect()
