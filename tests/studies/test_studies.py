import pytest

from tests.support.respondents import Visitor
from vicinage import Client
from vicinage.errors import Conflict, InvalidInput, NotFound
from vicinage.studies.accounts import create_account, create_key


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"allowed_origins": ["https://a.org; script-src *"]}, "not an origin"),
        ({"allowed_origins": ["https://a.org\r\nX-Other: 1"]}, "not an origin"),
        ({"allowed_origins": ["*"]}, "not an origin"),
        ({"map_style": "javascript:alert(1)"}, "map style"),
        ({"strings": {"en": {"promt": "Draw"}}}, "no string named promt"),
        ({"language": "fr"}, "no wording"),
        ({"promt": "Draw"}, "promt"),
        ({"arms": [{"name": "a"}, {"name": "A"}]}, "Two arms"),
        ({"arms": [{"name": "a", "overlay": {"kind": "attribute", "attribute": "rent"}}]}, "rent"),
    ],
)
def test_a_faulty_setting_is_refused_by_name(make_study, client, study, settings, message):
    with pytest.raises(InvalidInput, match=message):
        make_study(**settings)
    with pytest.raises(InvalidInput, match=message):
        client.change_study(study, **settings)


def test_names_are_unique_and_fit_in_a_link(client, study, grid_name):
    with pytest.raises(Conflict):
        client.create_study(study, grid_name)
    with pytest.raises(InvalidInput, match="part of its link"):
        client.create_study("my study/1", grid_name)


def test_settings_reach_the_page_and_stay_text(make_study, client, http):
    hostile = "</script><script>alert(1)</script> ${e://Field/x}"
    study = make_study(prompt=hostile, strings={"fr": {"prompt": "Dessinez", "title": hostile}})
    client.change_study(
        study,
        language="fr",
        allowed_origins=["Surveys.Example.edu/jfe/form/SV_1"],
        map_style="https://tiles.example.org/styles/light",
    )
    setup = http.get(f"/api/v1/draw/{study}").json()
    assert (setup["language"], setup["languages"]) == ("fr", ["en", "es", "fr"])
    assert (setup["strings"]["en"], setup["strings"]["fr"]["prompt"]) == (
        {"prompt": hostile},
        "Dessinez",
    )
    page = http.get(f"/s/{study}")
    policy = page.headers["content-security-policy"]
    assert policy.endswith("frame-ancestors 'self' https://surveys.example.edu")
    assert "connect-src 'self' https://tiles.example.org;" in policy
    assert "alert" not in page.text
    assert "</script>" not in client.snippet(study)["javascript"]


def test_respondents_are_paged_filtered_and_shown(visit, client, study, geoids):
    for number in range(1, 6):
        visit(f"R_{number}%").submit(list(range(number)))
    visit("idle")
    client.exclude(study, "R_5%", "Too large")

    def ids(**query):
        page = client.request("GET", f"/studies/{study}/respondents", params=query)
        return page["total"], [row["id"] for row in page["items"]]

    assert ids(limit=2, offset=1) == (6, ["R_5%", "R_4%"])
    assert ids(status="submitted", order="largest", limit=1) == (4, ["R_4%"])
    assert ids(search="2%") == (1, ["R_2%"])
    assert client.study(study)["respondents"] == {
        "submitted": 4,
        "unfinished": 1,
        "skipped": 0,
        "excluded": 1,
        "preview": 0,
        "contested": 0,
    }
    submission = client.respondent(study, "R_2%")["submission"]
    feature = client.request("GET", f"/studies/{study}/submissions/{submission}")
    assert feature["geometry"]["type"] == "Polygon"
    assert feature["properties"]["neighborhood"] == geoids[:2]


def test_a_researcher_sees_only_their_own_studies(stack, client, http, database, study, grid_name):
    Visitor(http, study, "R_1").submit([0])
    submission = client.respondent(study, "R_1")["submission"]
    _, key = create_key(database, create_account(database, "colleague", "researcher", "x"), "test")
    database.commit()
    with Client(stack.url, key, progress=False) as colleague:
        colleague.create_study("colleagues-own", grid_name)
        assert [one["name"] for one in colleague.studies()] == ["colleagues-own"]
        for attempt in (colleague.respondents, colleague.drawings, colleague.delete_study):
            with pytest.raises(NotFound):
                attempt(study)
        with pytest.raises(NotFound):
            colleague.request("GET", f"/studies/colleagues-own/submissions/{submission}")
