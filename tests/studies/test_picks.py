from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.support.respondents import Visitor, qualtrics_export
from vicinage.errors import NotFound


def test_a_revision_counts_and_a_later_stranger_does_not(visit, counted, client, study):
    own = visit("R_1").submit([0])
    visit("R_1").submit([30])
    visit("R_1", preview=True).submit([31])
    own.submit([0, 1])
    assert counted() == {"R_1": [0, 1]}
    found = client.respondent(study, "R_1")
    assert (found["picked_by"], found["contested"]) == ("first_visit", True)
    assert len(found["submissions"]) == 4


def test_an_idle_second_copy_changes_nothing(visit, client, study):
    visit("R_1", device="phone").submit([0])
    before = client.respondents(study)
    visit("R_1", device="desktop")
    visit("R_1").skip()
    visit("R_1", signature=client.links(study, ["R_1"])[0].rpartition("=")[2])
    assert client.respondents(study).equals(before)


def test_a_copy_that_fails_to_load_does_not_stand_for_one_in_use(visit, client, study):
    visit("R_1", device="phone").save(1, [0, 1])
    visit("R_1", device="desktop").skip("unavailable")
    found = client.respondent(study, "R_1")
    assert (found["status"], found["stage"], found["device"]) == ("unfinished", "drew", "phone")


def test_a_drawing_that_was_finished_offline_is_kept_for_review(
    visit, counted, client, study, tmp_path
):
    drafts = {"R_1": ([0, 1], "unsent"), "R_2": ([0, 2], "unsent"), "R_3": ([0, 1], "drawing")}
    rows = []
    for name, (blocks, status) in drafts.items():
        (visitor := visit(name)).save(1, blocks)
        rows.append(
            {"ResponseId": name, "vicinage_id": visitor.drawing_id, "vicinage_status": status}
        )
    export = qualtrics_export(tmp_path / "export.csv", rows)
    client.import_survey(study, export)
    assert counted() == {}
    assert client.drawings(study, excluded=True)["id"].tolist() == ["R_1"]
    client.exclude(study, "R_1", None)
    client.import_survey(study, export)
    assert counted() == {"R_1": [0, 1]}


@pytest.mark.parametrize("field", ["vicinage_id", "__js_vicinage_id"])
def test_the_survey_export_unseats_a_stranger_who_came_first(
    visit, counted, client, study, tmp_path, field
):
    visit("R_1").submit([30])
    visit("R_2").submit([31])
    own, skipper = visit("R_1").submit([0]), visit("R_2").skip()
    rows = [
        {"ResponseId": "R_1", field: own.drawing_id},
        {"ResponseId": "R_2", field: skipper.drawing_id},
    ]
    job = client.import_survey(study, qualtrics_export(tmp_path / "export.csv", rows))
    assert job.summary["picks_changed"] == 2
    visit("R_1").submit([32])
    assert counted() == {"R_1": [0]}
    assert client.respondent(study, "R_1")["picked_by"] == "survey"
    assert client.respondent(study, "R_2")["status"] == "skipped"


def test_a_response_cannot_claim_the_visit_of_another(visit, load, client, study, tmp_path):
    own = visit("R_1").submit([0])
    rows = [
        {"ResponseId": "R_2", "vicinage_id": own.drawing_id, "Q1": "theirs"},
        {"ResponseId": "R_1", "vicinage_id": own.drawing_id, "Q1": "own"},
    ]
    client.import_survey(study, qualtrics_export(tmp_path / "export.csv", rows))
    assert load(study)[0].respondents["Q1"].tolist() == ["own"]


def test_a_signed_link_outranks_a_guessed_id_on_any_device(visit, counted, client, study):
    link = dict(parse_qsl(urlsplit(client.links(study, ["7 & 8"])[0]).query))
    visit(link["id"], signature="0" * 24).submit([30])
    visit(link["id"], signature=link["signature"]).submit([0])
    visit(link["id"], signature=link["signature"]).submit([0, 1])
    visit(link["id"]).submit([31])
    assert counted() == {"7 & 8": [0, 1]}


def test_a_study_can_admit_signed_links_only(make_study, client, http):
    study = make_study(signed_links_only=True)
    signature = client.links(study, ["1"])[0].rpartition("=")[2]
    Visitor(http, study, "1", signature=signature)
    for link in ({}, {"id": "1", "signature": "é"}, {"id": "2", "signature": signature}):
        assert http.post(f"/api/v1/draw/{study}/visits", json=link).status_code == 403


def test_the_researcher_has_the_last_word(visit, counted, client, study):
    first = visit("a/b").submit([0])
    visit("a/b").submit([1])
    visit("other").submit([2])
    client.pick(study, "a/b", client.respondent(study, "a/b")["submissions"][1]["id"])
    first.submit([0, 6])
    assert counted()["a/b"] == [1]
    with pytest.raises(NotFound):
        client.pick(study, "a/b", client.respondent(study, "other")["submission"])
    client.pick(study, "a/b", None)
    assert counted()["a/b"] == [0, 6]
