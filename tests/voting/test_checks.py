import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

from tests.support.voting import inputs_in, run_in, write_tables
from vicinage.errors import InvalidInput
from vicinage.jobs.kinds import mrp
from vicinage.jobs.voting.parameters import MrpParameters
from vicinage.stats.voting.checks import find_mismatches


def errors(folder, parameters):
    checks = run_in(folder, mrp.CHECK_KIND, parameters).outputs["checks"]
    found = checks[checks["severity"] == "error"]
    return set(zip(found["source"], found["label"], strict=True))


def test_clean_files_have_no_findings(electorate, folder):
    assert find_mismatches(inputs_in(folder, electorate.mrp_parameters())) == []


def test_every_mismatch_is_named_at_once(electorate, folder):
    tables = electorate.tables()
    tables["survey.csv"] = tables["survey.csv"].replace({"Hispanic": "Latino", "S01-01": "DC-01"})
    tables["education.csv"] = tables["education.csv"].query("district != 'S02-01'")
    tables["results.csv"] = tables["results.csv"].query("district != 'S03-02'")
    write_tables(folder, tables)
    parameters = electorate.mrp_parameters() | {"group_targets": {"values": {"Asian": 0.3}}}
    assert errors(folder, parameters) == {
        ("The survey", "Latino"),
        ("The survey", "DC-01"),
        ("education.csv", "S02-01"),
        ("The table of areas", "S03-02"),
        ("The group targets", "Asian"),
    }
    with pytest.raises(InvalidInput, match=r"(?s)'S02-01'.*'Latino'.*`recode`"):
        run_in(folder, mrp.KIND, parameters)

    remedies = {
        "recode": [{"column": "race", "levels": {"latino": "Hispanic"}}],
        "leave_out": ["DC-01", "S02-01", "S03-02"],
    }
    assert errors(folder, electorate.mrp_parameters() | remedies) == set()


def test_rows_of_totals_and_more_votes_than_people_are_refused(electorate, folder):
    education, results = electorate.tables()["education.csv"], electorate.results
    totals = education.groupby("district", as_index=False)["count"].sum().assign(educ="Total")
    results.loc[0, "voters"] = 10**7
    write_tables(folder, {"education.csv": pd.concat([education, totals]), "results.csv": results})
    found = errors(folder, electorate.mrp_parameters())
    assert found == {("education.csv", "Total"), ("The table of areas", "S01-01")}


def test_a_label_mistyped_once_in_a_table_is_refused(electorate, folder):
    education = electorate.tables()["education.csv"]
    education.loc[0, "educ"] = "Degree."
    write_tables(folder, {"education.csv": education})
    assert errors(folder, electorate.mrp_parameters()) == {("education.csv", "Degree.")}


def test_one_state_can_be_taken_from_larger_files(electorate, folder):
    inputs = inputs_in(folder, electorate.mrp_parameters() | {"areas_where": {"state": "S02"}})
    assert inputs.labels_of("district") == ["S02-01", "S02-02", "S02-03"]
    assert find_mismatches(inputs) == []


def test_the_any_part_hispanic_rule(electorate, folder):
    flags = np.resize(["Yes", "no", "", "No"], len(electorate.survey))
    write_tables(folder, {"survey.csv": electorate.survey.assign(latino=flags)})
    inputs = inputs_in(folder, electorate.mrp_parameters() | {"any_part_hispanic": "latino"})
    expected = electorate.survey["race"].mask(flags == "Yes", "Hispanic")
    assert list(inputs.survey.labels["race"]) == list(expected)


def test_targets_larger_areas_and_counts_come_from_files(electorate, folder):
    results = electorate.results
    gold = results["voters"] * results["gold_share"]
    (folder / "targets.csv").write_text(
        "year,race,share\n1,white,60%\n1,Black,10%\n1,Other,\n1,All,50%\n2,White,1%\n"
    )
    counts = results[["district", "state", "voters"]].assign(
        gold=gold, purple=results["voters"] - gold
    )
    write_tables(
        folder,
        {"results.csv": counts, "states.csv": results[["state", "region"]].drop_duplicates()},
    )
    targets = {
        "file": "targets.csv",
        "column": "share",
        "where": {"year": 1},
        "values": {"black": 0.2},
    }
    changes = {"result": "gold", "result_against": "purple", "larger_areas": "states.csv"}
    inputs = inputs_in(folder, electorate.mrp_parameters() | changes | {"group_targets": targets})
    assert inputs.group_targets == {"White": 0.6, "Black": 0.2}
    assert np.allclose(inputs.results, results["gold_share"])
    assert list(inputs.areas["region"]) == list(results["region"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"yes": ["Green"]}, "Nobody in survey.csv gave 'Green'"),
        ({"yes": []}, r"row \d+, column 'vote'.*under `yes`"),
        ({"yes": ["Gold", "Purple"]}, "the same outcome"),
        ({"result": "voters"}, "is over 1"),
        ({"demographics": ["educ", "weight"]}, "No population table has the column 'weight'"),
        ({"demographics": ["Race"]}, "twice"),
        ({"baselines": {"educ": "None"}}, "The baselines.*'None'"),
        ({"baselines": {"vote": "Gold"}}, "`baselines` names"),
        ({"count": "people"}, "has no column 'people'"),
        ({"where": {"race": "Martian"}}, "no row left"),
        ({"where": {"voted": True}}, "both voters and non-voters"),
        ({"synthesis": "vote ~ race"}, "predicts one of"),
        ({"nesting": ["county"]}, "`nesting` names 'county'"),
        ({"model": "voted ~ race"}, "predicts 'voted'"),
        ({"breakdowns": ["income"]}, "'income'"),
        ({"group_targets": None, "calibration": "two-way"}, "needs a share"),
    ],
)
def test_bad_parameters_are_explained_before_any_sampling(electorate, folder, changes, message):
    with pytest.raises(InvalidInput, match=message):
        run_in(folder, mrp.KIND, electorate.mrp_parameters() | changes)


def test_a_parameter_says_which_other_it_needs(electorate):
    with pytest.raises(ValidationError, match="`turnout` needs `votes`"):
        MrpParameters.model_validate(electorate.mrp_parameters() | {"votes": None})


@pytest.mark.parametrize(
    ("column", "value", "changes", "message"),
    [
        ("gold_share", None, {}, "uses `result`.*'S01-01'"),
        ("gold_share", None, {"model": "race + (1 + race | district)"}, "Two-way.*'S01-01'"),
        (
            "earlier",
            "unopposed",
            {"model": "earlier + (1 + race | district)"},
            "but for 'unopposed'",
        ),
    ],
)
def test_a_gap_in_the_areas_is_refused_before_any_fit(
    electorate, folder, column, value, changes, message
):
    results = electorate.results.assign(earlier=0.5).astype(object)
    results.loc[0, column] = value
    write_tables(folder, {"results.csv": results})
    with pytest.raises(InvalidInput, match=message):
        run_in(folder, mrp.CHECK_KIND, electorate.mrp_parameters() | changes)


def test_areas_are_chosen_by_year_and_their_states_in_any_case(electorate, folder):
    clean = inputs_in(folder, electorate.mrp_parameters())
    results = electorate.results.assign(year=2016)
    results.loc[1, "state"] = results.loc[1, "state"].lower()
    write_tables(
        folder, {"results.csv": pd.concat([results.assign(year=2020, gold_share=0.5), results])}
    )
    inputs = inputs_in(folder, electorate.mrp_parameters() | {"areas_where": {"year": 2016}})
    assert inputs.results.equals(clean.results)
    assert inputs.areas["state"].equals(clean.areas["state"])


def test_unanswered_turnout_and_unanimous_results_fail_a_diagnostic(electorate, folder):
    survey, results = electorate.survey.astype(object), electorate.results.copy()
    survey.loc[::2, "voted"], results.loc[0, "gold_share"] = None, 1
    write_tables(folder, {"survey.csv": survey, "results.csv": results})
    found = find_mismatches(inputs_in(folder, electorate.mrp_parameters()))
    assert [one.column for one in found if one.severity == "warning"] == ["voted", "district"]
