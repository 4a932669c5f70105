from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from sqlalchemy import text
from sqlalchemy.orm import Session

from tests.support.blocks import grid_blocks
from tests.support.stack import wait_until
from vicinage.errors import Conflict, InvalidInput
from vicinage.geo.drawings import Drawings
from vicinage.studies.drawing_store import store_drawings
from vicinage.studies.geographies import (
    add_layer,
    change_graph,
    get_geography,
    import_blocks,
    load_blockmap,
)
from vicinage.studies.geographies.health import check_health
from vicinage.studies.geographies.importing import delete_geography
from vicinage.studies.studies import create_study

# 0 1 ~ 3 4
BLOCKS = grid_blocks(1, 5, ALAND20=[9, 9, 0, 9, 9])
GEOIDS = BLOCKS["GEOID"].tolist()


def pairs(session, geography):
    return load_blockmap(session, geography).graph.pairs().tolist()


def draw(session, study, **columns):
    store_drawings(
        session, study, Drawings.from_lists(pd.DataFrame({"id": ["a"], **columns}), [0], [[0, 1]])
    )


def wait_for_a_blocked_query(engine):
    with engine.connect() as connection:
        wait_until(
            lambda: connection.scalar(text("SELECT count(*) FROM pg_locks WHERE NOT granted"))
        )


def test_water_is_painted_only_where_the_researcher_says(database):
    river = import_blocks(database, "river", BLOCKS)
    health = check_health(database, river)
    assert (health.adjacent_pairs, health.graph_pairs, health.components) == (4, 2, 2)

    for rule, edges in (([GEOIDS[2]], 4), ("none", 2), ("all", 4), (None, 4)):
        change_graph(database, river, by="ana", paint_water=rule)
        assert len(pairs(database, river)) == edges
    with pytest.raises(InvalidInput, match="is land"):
        change_graph(database, river, by="ana", paint_water=[GEOIDS[0]])


def test_links_are_on_record(database):
    river = import_blocks(database, "river", BLOCKS)
    change_graph(database, river, by="ana", link_islands_within=150)
    assert river.links == []

    change_graph(database, river, by="ana", reason="Bridge", link_islands_within=250)
    (link,) = check_health(database, river).links
    assert (link.blocks, link.meters, link.by, link.reason) == (GEOIDS[1:4:2], 200, "ana", "Bridge")

    change_graph(database, river, by="ana", unlink=[GEOIDS[3:0:-2]], link=[(GEOIDS[4], GEOIDS[0])])
    assert pairs(database, river) == [[0, 1], [0, 4], [3, 4]]
    with pytest.raises(InvalidInput, match="cannot be linked"):
        change_graph(database, river, by="ana", link=[GEOIDS[1:3]])
    with pytest.raises(InvalidInput, match="not linked"):
        change_graph(database, river, by="ana", unlink=[GEOIDS[:2]])


def test_drawings_freeze_blocks_and_graph_but_not_layers(database):
    river = import_blocks(database, "river", BLOCKS)
    study = create_study(database, "river", "river")
    import_blocks(database, "river", BLOCKS, replace=True)

    draw(database, study, drawing_preview=[True])
    change_graph(database, river, by="ana", paint_water="all")
    with pytest.raises(Conflict, match="has drawings"):
        import_blocks(database, "river", BLOCKS, replace=True)

    draw(database, study)
    with pytest.raises(Conflict, match="has drawings"):
        change_graph(database, river, by="ana", paint_water="none")
    add_layer(database, river, "table", pd.DataFrame({"geoid": GEOIDS, "rent": 1}), source="rent")
    assert check_health(database, river).frozen
    with pytest.raises(Conflict, match="A study uses"):
        delete_geography(database, river)


@pytest.fixture
def study(database, request):
    name = f"race-{abs(hash(request.node.name))}"
    import_blocks(database, name, BLOCKS)
    study = create_study(database, name, name)
    database.commit()
    return study


def test_a_change_waits_for_a_drawing_in_flight_and_is_refused(engine, database, study):
    draw(database, study)
    with Session(engine) as other, ThreadPoolExecutor(1) as pool:
        geography = get_geography(other, study.name)
        change = pool.submit(change_graph, other, geography, by="ana", paint_water="all")
        wait_for_a_blocked_query(engine)
        database.commit()
        assert isinstance(change.exception(), Conflict)


def test_a_drawing_waits_for_a_change_in_flight_and_is_refused(engine, database, study):
    with Session(engine) as other, ThreadPoolExecutor(1) as pool:
        import_blocks(other, study.name, BLOCKS[1:], replace=True)
        drawing = pool.submit(draw, database, study)
        wait_for_a_blocked_query(engine)
        other.commit()
        assert isinstance(drawing.exception(), Conflict)


def test_a_layer_in_flight_holds_up_no_drawing(engine, database, study):
    with Session(engine) as other:
        table = pd.DataFrame({"geoid": GEOIDS, "rent": 1})
        add_layer(other, get_geography(other, study.name), "table", table, source="rent")
        database.execute(text("SET LOCAL lock_timeout = '5s'"))
        draw(database, study)
        assert check_health(database, study.geography).frozen
