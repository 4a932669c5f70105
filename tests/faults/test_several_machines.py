"""A second API and a second worker, which know only the URLs of PostgreSQL and the broker."""

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.faults.scene import assert_same_tables, jobs_held
from tests.support.respondents import Visitor
from tests.support.small_study import small_drawings
from tests.support.stack import Stack, wait_until
from vicinage import Client


@pytest.fixture(scope="module")
def second(stack):
    servers = {"VICINAGE_DATABASE_URL": stack.database_url, "VICINAGE_BROKER_URL": stack.broker_url}
    with Stack(environment=servers) as other:
        yield other


def metric(stack, key, name, **labels):
    reply = stack.http.get("/metrics", headers={"Authorization": f"Bearer {key}"})
    return sum(
        sample.value
        for family in text_string_to_metric_families(reply.raise_for_status().text)
        for sample in family.samples
        if sample.name == f"vicinage_{name}" and sample.labels.items() >= labels.items()
    )


def test_two_workers_give_the_results_of_one(stack, second, client, undisturbed):
    fit, city = undisturbed
    with Client(second.url, stack.key, progress=False) as other:
        # Four short jobs can be under way together only if both workers have some.
        with jobs_held(stack) as count_held:
            fits = [one.submit("fit", **fit.record["parameters"]) for one in (client, other) * 2]
            wait_until(lambda: count_held() == 4, 120)
        for refit in fits:
            assert_same_tables(refit.wait(), fit)
        again = other.run("consensus", **city.record["parameters"] | {"fit": fits[1].id})
        assert_same_tables(client.job(again.id), city)


def test_what_one_api_is_given_the_other_has(stack, second, client):
    client.create_study("shared", "small")
    with Client(second.url, stack.key, progress=False) as other:
        other.import_drawings("shared", client.upload(small_drawings()))
    visitor = Visitor(stack.http, "shared", "mover")
    visitor.save(1, [0, 1]).raise_for_status()
    resumed = Visitor(second.http, "shared", "mover", token=visitor.token)
    assert resumed.visit["blocks"] == [0, 1]
    for copy in (resumed, visitor):
        copy.submit([0, 1, 2], key="the-same-key")
    assert len(client.respondent("shared", "mover")["submissions"]) == 1
    assert len(client.drawings("shared")) == len(small_drawings()) + 1


def test_either_api_reports_the_metrics_of_both(stack, second, client):
    client.create_study("counted", "small")
    for api, people in ((stack, 2), (second, 3)):
        for number in range(people):
            Visitor(api.http, "counted", f"secret-id-{api.port}-{number}").skip()

    def count(api, name, **labels):
        return metric(api, stack.key, name, **labels)

    for api in (stack, second):
        wait_until(lambda api=api: count(api, "requests_total", route="skip_drawing") >= 5)
        assert count(api, "requests_total", route="skip_drawing", status="200") == 5
        assert count(api, "request_seconds_count", route="skip_drawing") == 5
        assert count(api, "respondents", study="counted", stage="opened") == 5
        assert count(api, "worker_slots", queue="short") == 4
        assert count(api, "broker_up") == 1

    stack.http.get("/tiles/small/14/4825/6158.mvt")
    stack.http.get("/secret-path")
    wait_until(lambda: count(stack, "requests_total", route="other", status="404"))
    text = stack.http.get("/metrics", headers={"Authorization": f"Bearer {stack.key}"}).text
    assert "secret" not in text
    assert "4825/6158" not in text
    assert stack.http.get("/metrics").status_code == 401
