from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from tests.support.respondents import Visitor
from vicinage.errors import Conflict, InvalidInput
from vicinage.studies.design import Overlay
from vicinage.studies.overlays import shade

ARMS = [
    {"name": "control", "weight": 2},
    {"name": "race", "overlay": {"kind": "race"}, "prompt": "Look, then draw", "zoom": 16},
    {"name": "party", "overlay": {"kind": "party"}},
    {"name": "by-link", "weight": 0},
]


@pytest.fixture
def study(make_study):
    return make_study(arms=ARMS, zoom=14)


def labels(shading):
    shading = shading if isinstance(shading, dict) else shading.model_dump()
    legend = shading["legend"]
    return [None if mark == "." else legend[int(mark, 36)]["label"] for mark in shading["classes"]]


def test_simultaneous_arrivals_are_balanced_and_keep_their_arm(visit):
    visit("tester", preview=True)
    assert visit("linked", arm="By-Link").arm == "by-link"
    ids = [f"R_{number // 2}" for number in range(80)]
    with ThreadPoolExecutor(12) as pool:
        arms = list(pool.map(lambda respondent: visit(respondent).arm, ids))
    assert arms[::2] == arms[1::2]
    assert Counter(arms[::2]) == {"control": 20, "race": 10, "party": 10}


def test_the_order_of_arms_is_shuffled(visit):
    passes = {tuple(visit().arm for _ in range(4)) for _ in range(10)}
    assert len(passes) > 1


def test_a_stranger_cannot_choose_a_respondents_arm(visit, client, study):
    visit("R_1", arm="by-link")
    own = visit("R_1").submit([0])
    assert client.respondent(study, "R_1")["arm"] == own.arm != "by-link"


def test_an_unknown_arm_is_refused(http, study):
    reply = http.post(f"/api/v1/draw/{study}/visits", json={"arm": "rcae"})
    assert reply.json()["error"]["details"] == {"reason": "unknown_arm"}


def test_only_an_arm_with_an_overlay_is_sent_one(visit, http, study):
    control, race = visit(arm="control"), visit(arm="race")
    assert control.call("GET", "overlay").status_code == 403
    assert http.get(f"{control.base}/overlay").status_code == 401
    assert "race" not in http.get(control.base).text + str(control.visit["arm"])
    assert (control.visit["arm"]["zoom"], race.visit["arm"]["zoom"]) == (14, 16)
    assert race.visit["arm"]["strings"]["es"] == {"prompt": "Look, then draw"}

    shown = labels(race.call("GET", "overlay").json())
    assert [shown[block] for block in (0, 1, 10, 22, 30)] == [
        "Over 80% White",
        None,
        "50% to 80% White",
        "No majority",
        "50% to 80% Black",
    ]
    shown = labels(visit(arm="party").call("GET", "overlay").json())
    assert [shown[0], shown[17], shown[34]] == [
        "Over 70% Republican",
        "About even",
        "Over 70% Democratic",
    ]


def test_any_attribute_can_be_an_overlay():
    attributes = pd.DataFrame(
        {
            "college_share": [0.1, 0.3, None, 0.9],
            "has_park": [True, False, True, True],
            "zone": ["b", None, "a", "b"],
            "rent": [900, 1200, 1500, 3100],
        }
    )

    def shown(name, **more):
        return labels(shade(Overlay(kind="attribute", attribute=name, **more), attributes))

    assert shown("college_share", breaks=[0.25, 0.5]) == ["< 25%", "25% – 50%", None, "≥ 50%"]
    assert shown("has_park") == ["Yes", "No", "Yes", "Yes"]
    assert shown("zone", labels=["Homes", "Shops"]) == ["Shops", None, "Homes", "Shops"]
    assert shown("rent") == ["< 1,100", "1,100 – 1,300", "1,400 – 2,100", "≥ 2,100"]
    with pytest.raises(InvalidInput, match="2 classes but 1 labels"):
        shown("zone", labels=["Homes"])


def test_an_arm_that_was_seen_cannot_be_dropped(visit, client, study):
    visit(arm="party")
    visit(arm="race", preview=True)
    with pytest.raises(Conflict, match="party"):
        client.change_study(study, arms=ARMS[:2])
    assert len(client.change_study(study, arms=ARMS[::2])["arms"]) == 2


def test_arms_are_a_trait(http, study, load):
    Visitor(http, study, "1", arm="race").submit([0])
    Visitor(http, study, "2", arm="control").submit([0])
    drawings, left_out = load(study, {"arm": "control"})
    assert (drawings.respondents["id"].tolist(), left_out) == (["2"], {"not_selected": 1})
