import pandas as pd
import pytest
from sqlalchemy import select, text

from tests.support.respondents import IDENTIFYING_VALUES, qualtrics_export
from vicinage.db.schema import metadata
from vicinage.db.uploads import Upload
from vicinage.errors import NotFound, VicinageError


def tables_holding(database, value):
    # PostgreSQL prints bytes in hexadecimal.
    search = "SELECT count(*) FROM {} AS t WHERE t::text LIKE :plain OR t::text LIKE :hex"
    patterns = {"plain": f"%{value}%", "hex": f"%{value.encode().hex()}%"}
    bulky = {"blocks", "geographies", "geography_versions", "job_outputs", "submissions"}
    return [
        name
        for name in metadata.tables.keys() - bulky
        if database.scalar(text(search.format(name)), patterns)
    ]


def test_an_excluded_drawing_is_kept_but_not_counted(visit, client, study, load):
    visit("R_1").submit([0])
    client.exclude(study, "R_1", "Drew a letter")
    assert load(study)[1] == {"excluded": 1}
    assert client.drawings(study, excluded=True)["drawing_excluded"].tolist() == ["Drew a letter"]
    with pytest.raises(NotFound, match="R_2"):
        client.exclude(study, ["R_1", "R_2"], None)
    assert len(load(study)[0]) == 0
    client.exclude(study, "R_1", None)
    assert len(load(study)[0]) == 1


def test_a_deleted_respondent_is_gone_for_good(visit, client, study, database, geoids, tmp_path):
    leaver = visit("R_leaver").submit([0, 1])
    visit("R_stayer").submit([7, 8])
    rows = [{"ResponseId": "R_leaver", "Q1": "own words"}, {"ResponseId": "R_stayer"}]
    export = qualtrics_export(tmp_path / "export.csv", rows)
    client.import_survey(study, export)
    results = {
        "frame": client.run("frame", study=study, model="distance"),
        "drawings": client.run(
            "drawings_export", study=study, where={"id": ["R_leaver", "R_stayer"]}
        ),
    }
    assert tables_holding(database, "own words") == ["respondents"]

    done = client.delete_respondents(study, "R_leaver")
    assert set(done["marked_jobs"]) == {job.id for job in results.values()}
    for name, job in results.items():
        assert set(job.table(name)["id"]) == {"R_stayer"}
        assert job.refresh().record["deleted_respondents"] == 1
    assert leaver.save(9, [0]).status_code == 401

    rejoined = client.import_survey(study, export)
    assert rejoined.summary["unmatched"] == {"deleted": 1}
    assert rejoined.table("unmatched")["id"].isna().all()
    old = pd.DataFrame({"id": ["R_leaver", "new"], "neighborhood": geoids[0]})
    assert client.import_drawings(study, old).summary["refused"] == {"deleted": 1}
    for trace in ("R_leaver", leaver.drawing_id, "own words"):
        assert tables_holding(database, trace) == []
    actions = [one["action"] for one in client.items("/audit") if one["target"] == f"study {study}"]
    assert actions == ["delete", "export"]


def test_those_whom_only_the_survey_names_can_be_deleted(visit, client, study, tmp_path):
    visit("R_stayer").submit([0])
    nameless = visit().submit([7])
    rows = [
        {"ResponseId": "R_stayer"},
        {"ResponseId": "R_no_map"},
        {"ResponseId": "R_nameless", "vicinage_id": nameless.drawing_id},
    ]
    export = qualtrics_export(tmp_path / "export.csv", rows)
    joined = client.import_survey(study, export)
    with pytest.raises(NotFound, match="R_nobody"):
        client.delete_respondents(study, ["R_no_map", "R_nobody"])
    assert joined.table("unmatched")["id"].tolist() == ["R_no_map"]

    client.delete_respondents(study, ["R_no_map", nameless.drawing_id])
    assert joined.table("unmatched").empty
    assert client.import_survey(study, export).summary["unmatched"] == {"deleted": 2}


def test_an_upload_does_not_outlive_its_import(visit, client, study, database, tmp_path):
    export = qualtrics_export(tmp_path / "identifying.csv", [{"ResponseId": "R_1"}])
    for failing in (client.import_survey, client.import_drawings):
        with pytest.raises(VicinageError):
            failing(study, export)
    visit("R_1").submit([0])
    client.import_survey(study, export)
    assert database.scalar(select(Upload).where(Upload.name == export.name)) is None
    for value in IDENTIFYING_VALUES[:3]:
        assert tables_holding(database, value) == []


def test_deleting_a_study_deletes_its_results(stack, visit, client, study, http, database):
    visit("R_of_a_deleted_study").submit([0])
    job = client.run("drawings_export", study=study)
    assert stack.run("study", "delete", study, input="n\n", check=False).returncode == 1
    stack.run("study", "delete", study, "--yes")
    assert http.get(f"/s/{study}").status_code == 404
    with pytest.raises(NotFound):
        job.refresh()
    assert tables_holding(database, "R_of_a_deleted_study") == []
