from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.respondents import Visitor


def reason(reply):
    return reply.status_code, reply.json()["error"]["details"].get("reason")


def test_a_new_study_takes_a_drawing_with_no_further_set_up(stack, http, grid_name, counted):
    link = stack.run("study", "create", "newcomer", "--geography", grid_name).stdout.strip()
    assert link == f"{stack.url}/s/newcomer"
    policy = http.get(link).headers["content-security-policy"]
    assert "frame-ancestors 'self' https://*.qualtrics.com" in policy
    assert "connect-src 'self';" in policy
    assert "unsafe" not in policy

    first = Visitor(http, "newcomer").submit([1, 0])
    second = Visitor(http, "newcomer").submit([7])
    assert counted("newcomer") == {first.drawing_id: [0, 1], second.drawing_id: [7]}


@pytest.mark.parametrize("unusable", ["", "  ", "${e://Field/ResponseID}"])
def test_an_id_that_qualtrics_did_not_fill_in_is_not_shared(visit, counted, unusable):
    visit(unusable).submit([0])
    visit(unusable).submit([1])
    assert len(counted()) == 2


def test_only_the_token_resumes_a_draft(visit, make_study, http):
    own = visit("R_1")
    own.save(1, [7, 8, 30])
    resumed = visit("R_1", token=own.token).visit
    assert (resumed["home"]["block"], resumed["blocks"], resumed["revision"]) == (7, [7, 8, 30], 1)
    assert resumed["drawing_id"] == own.drawing_id
    assert resumed["unsubmitted_changes"]

    others = [
        visit("R_1"),
        visit("R_1", token=own.drawing_id),
        visit("R_2", token=own.token),
        Visitor(http, make_study(), "R_1", token=own.token),
    ]
    for other in others:
        assert (other.visit["home"], other.visit["blocks"]) == (None, [])
        assert other.token != own.token
    others[-1].token = own.token
    assert others[-1].save(9, [0]).status_code == 401


def test_a_visit_with_no_id_resumes(visit):
    own = visit().submit([3, 4])
    resumed = visit(token=own.token).visit
    assert (resumed["status"], resumed["submitted_blocks"]) == ("submitted", 2)
    assert not resumed["unsubmitted_changes"]


def test_a_stale_save_changes_nothing(visit):
    own = visit("R_1")
    own.save(5, [0, 1, 2])
    assert own.save(4, [0]).json() == {"saved": False, "revision": 5}
    assert visit("R_1", token=own.token).visit["blocks"] == [0, 1, 2]


def test_a_resent_submission_is_stored_once(visit, client, study, counted):
    own = visit("R_1")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: own.submit([0, 1], key="the-first-key"), range(6)))
    own.submit([0, 6])
    own.submit([0, 1], key="the-first-key")
    assert len(client.respondent(study, "R_1")["submissions"]) == 2
    assert counted() == {"R_1": [0, 6]}
    assert reason(own.try_submit([0], key="the-first-key")) == (409, "key_reused")


def test_the_server_checks_the_drawing_again(visit, geoids, counted):
    own = visit("R_1")
    assert reason(own.try_submit([0, 36])) == (422, "unknown_blocks")
    assert reason(own.try_submit([34, 35])) == (422, "not_paintable")
    assert reason(own.try_submit([0, 1], home=2)) == (422, "home_missing")
    assert own.try_submit([0] * 20_001).status_code == 422

    # 0 and 7 meet only at a corner.
    error = own.try_submit([0, 7, 8]).json()["error"]
    assert error["details"]["pieces"] == [[0], [7, 8]]
    assert error["details"]["geoids"] == [geoids[:1], geoids[7:9]]
    assert geoids[7] in error["message"]
    assert counted() == {}


def test_a_point_finds_its_block_or_says_why_not(visit, grid):
    points = grid.centroid.to_crs(4326)
    own = visit()
    found = own.call("POST", "locate", lon=points[8].x + 1e-4, lat=points[8].y).json()
    assert found["block"] == 8
    assert found["lon"] == pytest.approx(points[8].x, abs=2e-5)
    assert reason(own.call("POST", "locate", lon=0, lat=0)) == (422, "outside_area")
    on_water = own.call("POST", "locate", lon=points[35].x, lat=points[35].y)
    assert reason(on_water) == (422, "not_paintable")


def test_skipping_keeps_the_reason_and_any_submission(visit, client, study, counted):
    visit("drew").submit([0]).skip()
    shy = visit("shy")
    shy.save(1, [4, 5])
    shy.skip("privacy")
    assert counted() == {"drew": [0]}
    found = client.respondent(study, "shy")
    assert (found["status"], found["skip_reason"]) == ("skipped", "privacy")
    assert found["visits"][0]["skip_reason"] == "privacy"
    resumed = visit("shy", token=shy.token).visit
    assert (resumed["home"], resumed["blocks"]) == (None, [])


def test_a_draft_study_takes_previews_and_a_closed_one_nothing(visit, client, study, http, load):
    client.change_study(study, state="draft")
    early = visit("R_1").submit([0])
    assert early.visit["preview"]
    assert load(study)[1] == {"preview": 1}

    client.change_study(study, state="open")
    real = visit("R_1", token=early.token).submit([1], key="acknowledged")
    assert load(study)[0][0].tolist() == [1]

    client.change_study(study, state="closed")
    assert http.get(f"/s/{study}").status_code == 200
    assert reason(http.post(f"{real.base}/visits", json={})) == (409, "closed")
    assert reason(real.try_submit([2])) == (409, "closed")
    real.submit([1], key="acknowledged")


def test_the_funnel_counts_each_respondent_once(make_study, http, client):
    study = make_study(arms=[{"name": "a"}, {"name": "b"}])

    def visit(respondent, arm="a", device="phone", **link):
        return Visitor(http, study, respondent, arm=arm, device=device, **link)

    visit("opens")
    visit("locates").save(1, [0])
    visit("draws").save(1, [0, 1])
    visit("skips", device="desktop").skip("no_webgl")
    visit("finishes", arm="b").submit([0], seconds=40)
    visit("finishes", arm="b", device="desktop")
    visit("also finishes", arm="b").submit([0], seconds=60)
    visit("previews", preview=True).submit([5])

    funnel = client.funnel(study)
    stages = ("opened", "located", "drew", "finished", "skipped")
    assert [funnel["total"][stage] for stage in stages] == [6, 4, 3, 2, 1]
    assert funnel["total"]["seconds"] == [45, 50, 55]
    assert [(row["arm"], row["device"], row["opened"]) for row in funnel["by_arm_and_device"]] == [
        ("a", "desktop", 1),
        ("a", "phone", 3),
        ("b", "phone", 2),
    ]
    assert [(row["arm"], row["finished"]) for row in funnel["by_arm"]] == [("a", 0), ("b", 2)]
    assert funnel["skip_reasons"] == {"no_webgl": 1}
    homes = client.request("GET", f"/studies/{study}/homes")
    assert (homes["blocks"], homes["drawings"]) == ([0], [2])
