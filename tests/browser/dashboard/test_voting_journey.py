"""From an uploaded survey to a map of the gap, with nothing but the dashboard."""

from xml.etree import ElementTree

import pandas as pd
from playwright.sync_api import expect

from vicinage.demo.electorate import CHOICES, generate_electorate


def test_from_a_survey_to_a_gap_map(researcher, client, tmp_path):
    dashboard = researcher
    generate_electorate().write(tmp_path)
    results = pd.read_csv(tmp_path / "results.csv")
    survey = pd.read_csv(tmp_path / "survey.csv")
    survey.replace({"race": {"Black": "African American"}}).to_csv(
        tmp_path / "survey.csv", index=False
    )

    dashboard.follow("Upload your tables")
    dashboard.sees("No files yet")
    files = ["survey.csv", "age_sex_race.csv", "education.csv", "results.csv", "districts.geojson"]
    dashboard.field("Upload files").set_input_files([tmp_path / file for file in files])
    dashboard.follow("survey.csv")
    dashboard.sees("African American")
    dashboard.inspect()

    dashboard.go("New analysis")
    dashboard.follow("Estimate vote by group")
    dashboard.choose("Survey", "survey.csv")
    dashboard.choose("Area", "district")
    dashboard.choose("Group", "race")
    dashboard.choose("Demographics", "educ", "age", "female")
    dashboard.choose("Outcome", "vote")
    dashboard.enter("Answers for", CHOICES[0])
    dashboard.choose("Census tables", "age_sex_race.csv", "education.csv")
    dashboard.choose("Table of areas", "results.csv")
    dashboard.choose("Result", "gold_share")
    dashboard.choose("Votes", "voters")
    dashboard.enter("Levels", "state")
    dashboard.unfold("More options")
    dashboard.field("Draws").fill("400")
    dashboard.field("Warm-up steps").fill("200")
    dashboard.field("Seed").fill("1")

    # The survey's label is not the tables', and the refusal keeps the form.
    dashboard.press("Run")
    expect(dashboard.main.get_by_role("alert")).to_contain_text("African American")
    dashboard.unfold("Labels and subsets")
    dashboard.press("Add: Recode")
    recode = dashboard.group("Recode 1")
    dashboard.field("Column", recode).fill("race")
    dashboard.press("Add: Levels")
    expect(recode.locator("option[value='African American']")).to_be_attached()
    dashboard.field("Old label").fill("African American")
    dashboard.field("New label").fill("Black")
    dashboard.inspect()

    dashboard.run("Check the files first")
    dashboard.inspect()
    dashboard.follow("Go on to the estimate")
    expect(dashboard.field("New label")).to_have_value("Black")
    job = client.job(dashboard.run())
    assert set(job.table("estimates")["area"]) == set(results["district"])

    dashboard.choose("Shapes or cartogram", "districts.geojson")
    dashboard.sees("Projection")
    dashboard.page.reload()
    dashboard.sees("Projection")
    with dashboard.page.expect_download() as download:
        dashboard.press("SVG: Gap between White and Non-White voters")
    shapes = ElementTree.parse(download.value.path()).findall(".//*[@stroke-width='0.5']/{*}path")
    assert len(shapes) == len(results)
    dashboard.inspect()
