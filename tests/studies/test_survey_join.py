import pandas as pd
import pytest

from tests.support.respondents import IDENTIFYING, qualtrics_export
from vicinage.client.jobs import DiagnosticsWarning
from vicinage.errors import InvalidInput, VicinageError
from vicinage.files.identifying import identifying_columns
from vicinage.files.qualtrics import read_responses
from vicinage.files.tables import read_table
from vicinage.studies.traits import TraitRule, derive_traits

RULES = {
    "race": [
        {"column": "Q1", "values": {"Yes": "Hispanic", "No": None}},
        {"column": "Q2", "values": {"White": "white", "Asian": "Other"}},
    ],
    "homeowner": {"column": "Q3", "values": {"1": 1, "2": 0}},
    "age": {"column": "Q4"},
}


@pytest.mark.parametrize("layout", ["csv", "tsv", "two_rows", "legacy"])
def test_each_layout_of_export_reads_alike(tmp_path, layout):
    statuses = [
        "IP Address",
        "0",
        "Survey Preview",
        "1",
        "Survey Test",
        "2",
        "Spam",
        "8",
        "9",
        "16",
    ]
    rows = [
        {"ResponseId": f"R_{number}", "Status": status, "Q1": "two\nlines, é"}
        for number, status in enumerate(statuses)
    ]
    path = qualtrics_export(tmp_path / "export", rows, {"Q1": "Why?"}, layout)
    responses = read_responses(read_table(path))
    assert responses.table["Q1"].tolist() == ["two\nlines, é"] * 10
    assert responses.labels["Q1"] == "Why?"
    assert responses.previews.tolist() == [0, 0, 1, 1, 1, 1, 0, 0, 1, 0]
    assert responses.spam.tolist() == [0, 0, 0, 0, 0, 0, 1, 1, 1, 0]
    assert list(identifying_columns(responses, responses.table.columns)) == IDENTIFYING


def test_identifying_columns_are_found_by_name_question_or_content(tmp_path):
    identifying = {
        "home_address": "x",
        "Phone number": "x",
        "Q1": "Maple",
        "Q2": "someone@example.org",
        "Q3": "12-34 W 5th Ave, Apt 2",
        "Q4": "40.71234, -73.99876",
        "Q5": "(212) 555-0100",
        "Q6": "2001:db8::1",
        "Q10": "04/05/1961",
        "Q11": "2125550100",
        "Q12": "12 Broadway",
        "PROLIFIC_PID": "5f3a",
    }
    harmless = {
        "years_at_address": "4",
        "neighborhood_name": "Inwood",
        "Q7": "5 to 10 years",
        "Q8": "Inwood",
        "Q9": "10:30:00",
        "zip": "02901",
    }
    labels = {
        "Q1": "Please enter your home address",
        "Q10": "What is your date of birth?",
        "Q11": "What is your phone number?",
        "Q12": "Home address",
        "Q7": "How long have you lived at your current address?",
        "Q8": "What is the name of your neighborhood?",
    }
    rows = [{"ResponseId": "R_1", **identifying, **harmless}]
    responses = read_responses(read_table(qualtrics_export(tmp_path / "export.csv", rows, labels)))
    columns = [*identifying, *harmless]
    assert list(identifying_columns(responses, columns)) == list(identifying)
    assert "Q2" not in identifying_columns(responses, columns, keep=["q2"])


def test_unmatched_rows_are_shown_on_both_sides(visit, client, study, make_study, load, tmp_path):
    for respondent in ("R_1", "R_test", "R_spam", "R_lost"):
        visit(respondent).submit([0])
    visit("R_idle")
    nameless = visit().submit([1])
    rows = [
        {"ResponseId": "R_1", "Q1": "first"},
        {"ResponseId": "R_1", "Q1": "again"},
        {"ResponseId": "R_absent"},
        {"ResponseId": "R_idle"},
        {"ResponseId": "R_test", "Status": "2"},
        {"ResponseId": "R_spam", "Status": "8"},
        {"ResponseId": "R_2", "Q1": "by visit", "vicinage_id": nameless.drawing_id},
    ]
    export = qualtrics_export(tmp_path / "export.csv", rows)
    job = client.import_survey(study, export)
    assert (job.summary["matched"], job.summary["with_drawing"]) == (5, 4)
    assert job.table("unmatched")[["id", "side", "reason"]].to_numpy().tolist() == [
        ["R_1", "survey", "repeated_id"],
        ["R_absent", "survey", "no_visit"],
        ["R_lost", "drawings", "no_response"],
    ]
    drawings, left_out = load(study)
    assert left_out == {"preview": 1, "excluded": 1}
    assert drawings.respondents["Q1"].fillna("").tolist() == ["first", "", "by visit"]
    assert not set(IDENTIFYING) & set(drawings.respondents.columns)

    client.exclude(study, "R_spam", None)
    client.import_survey(study, export)
    assert load(study)[1] == {"preview": 1}

    # The export now carries ResponseId and Status among its answers.
    copy = make_study()
    client.import_drawings(copy, client.drawings(study))
    pd.testing.assert_frame_equal(load(copy)[0].respondents, load(study)[0].respondents)


def test_an_export_of_another_survey_is_refused(client, study, tmp_path):
    with pytest.raises(VicinageError, match="None of the 1 rows"):
        client.import_survey(study, qualtrics_export(tmp_path / "other.csv", [{"ResponseId": "R"}]))


def test_answers_are_mapped_once_for_every_upload(visit, client, study, load, tmp_path):
    answers = [("Yes", "White", 1, 30), ("No", "WHITE", 2, "old"), ("No", "Black", "", 52)]
    rows = [
        {"ResponseId": f"R_{number}", **dict(zip(["Q1", "Q2", "Q3", "Q4"], given, strict=True))}
        for number, given in enumerate(answers)
    ]
    for row in rows:
        visit(row["ResponseId"]).submit([0])
    client.import_survey(study, qualtrics_export(tmp_path / "early.csv", rows[:1]))
    client.map_traits(study, RULES)
    with pytest.warns(DiagnosticsWarning, match="race"):
        client.import_survey(study, qualtrics_export(tmp_path / "late.csv", rows))

    expected = pd.DataFrame(
        {"race": ["Hispanic", "White", None], "homeowner": [1, 0, None], "age": [30, None, 52]}
    )
    pd.testing.assert_frame_equal(load(study)[0].respondents[list(RULES)], expected)
    unmapped = {one["name"]: one["unmapped"] for one in client.traits(study)["traits"]}
    assert (unmapped["race"], unmapped["age"]) == ({"Black": 1}, {"old": 1})
    assert load(study, {"homeowner": True, "Race": "hispanic"})[1] == {"not_selected": 2}
    with pytest.raises(InvalidInput, match="values include: Hispanic, White"):
        load(study, {"race": "Whit"})
    with pytest.raises(InvalidInput, match="no trait 'split'"):
        load(study, {"split": "train"})
    with pytest.raises(InvalidInput, match="Democrat, Republican"):
        client.map_traits(study, {"party": {"column": "Q1", "values": {"Yes": "Dem"}}})
    with pytest.raises(InvalidInput, match="'Q9', which was not imported"):
        client.map_traits(study, {"age": {"column": "Q9"}})


def test_a_rule_leaves_an_imported_trait_to_those_who_were_not_asked():
    answers = pd.DataFrame({"Party": ["Republican"] * 3, "Q1": ["Left", "Unsure", None]})
    rule = TraitRule(column="Q1", values={"Left": "Democrat", "Unsure": None})
    party = derive_traits(answers, {"party": rule})["party"]
    assert party.fillna("").tolist() == ["Democrat", "", "Republican"]


def test_decimal_commas_and_standard_names_are_understood(visit, client, study, load, tmp_path):
    visit("1").submit([0])
    visit("2").submit([0])
    (tmp_path / "answers.csv").write_text(
        "id;Years at address;Homeowner;Race\n1;2,5;Yes;Asian\n2;10;no;black\n"
    )
    with pytest.warns(DiagnosticsWarning, match="no value of race"):
        client.import_survey(study, tmp_path / "answers.csv")
    traits = load(study)[0].respondents
    assert traits[["years_at_address", "homeowner", "race"]].to_numpy().tolist() == [
        [2.5, 1, "Asian"],
        [10, 0, "Black"],
    ]
    assert client.traits(study)["traits"][2]["unrecognized"] == ["Asian"]
