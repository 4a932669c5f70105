"""The routes that only forms and maps need, and the types that the dashboard is written against."""

import numpy as np
import pytest

from scripts.api_types import TYPES, api_types
from tests.support.blocks import grid_blocks
from vicinage.errors import InvalidInput


def upload(client, content):
    return client.request("POST", "/files", params={"name": "survey.csv"}, content=content)["id"]


def test_the_dashboards_types_are_fresh():
    is_fresh = TYPES.read_text() == api_types()
    assert is_fresh, "The API has changed. Run `python -m scripts.api_types`."


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_columns_list_their_levels_but_not_ids(client, separator):
    rows = ["id,race,cd", "1,Black,01", "2,White,01", "3,White,01", "4,White,", "5,,01"]
    file = upload(client, "\n".join(rows).replace(",", separator))
    assert client.request("GET", f"/files/{file}/columns") == {
        "rows": 5,
        "columns": [
            {"name": "id", "filled": 5, "distinct": 5, "levels": []},
            {"name": "race", "filled": 4, "distinct": 2, "levels": ["White", "Black"]},
            {"name": "cd", "filled": 4, "distinct": 1, "levels": ["01"]},
        ],
    }


def test_a_file_that_is_no_table_is_refused_by_name(client):
    file = upload(client, b"%PDF-1.7" + bytes(99))
    with pytest.raises(InvalidInput, match=r"survey\.csv"):
        client.request("GET", f"/files/{file}/columns")


def test_the_health_map_follows_water_and_links(client):
    blocks = grid_blocks(1, 4).assign(ALAND20=[1, 1, 0, 1])
    client.run("geography_import", name="ferry", file=blocks)
    route = "/geographies/ferry/health/map"
    found = client.request("GET", route)
    assert (found["closed_water"], found["cut_off"], found["links"]) == ([2], [3], [])

    client.run("geography_graph", geography="ferry", link_islands_within=500)
    found = client.request("GET", route)
    assert found["cut_off"] == []
    ends = blocks.representative_point().to_crs(4326).get_coordinates().iloc[[1, 3]]
    np.testing.assert_allclose(found["links"], [ends], atol=1e-4)
