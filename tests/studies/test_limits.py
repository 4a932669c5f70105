from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.respondents import Visitor


def behind(stack, address):
    return httpx.Client(base_url=stack.url, headers={"X-Forwarded-For": address}, timeout=60)


def test_two_hundred_people_behind_one_address_finish(stack, study, counted):
    def take_part(number):
        visitor = Visitor(campus, study, f"R_{number}")
        assert visitor.save(1, [0]).is_success
        visitor.submit([0, 1])

    with behind(stack, "198.51.100.1") as campus, ThreadPoolExecutor(8) as pool:
        list(pool.map(take_part, range(200)))
    assert len(counted()) == 200


def test_a_flood_stops_and_harms_no_one_else(stack, study):
    with behind(stack, "198.51.100.2") as flooder, behind(stack, "198.51.100.3") as other:
        neighbor = Visitor(flooder, study)
        replies = (
            flooder.post(f"{neighbor.base}/visits", json={"preview": 3}) for _ in range(1300)
        )
        refused = next(reply for reply in replies if reply.status_code == 429)
        assert int(refused.headers["retry-after"]) <= 60
        neighbor.submit([0])
        Visitor(other, study).submit([0])


def test_one_visit_cannot_use_up_its_neighbors_share(visit):
    greedy = visit()
    assert any(greedy.save(0, [0]).status_code == 429 for _ in range(500))
    assert visit().save(1, [0]).is_success
    greedy.submit([0])
