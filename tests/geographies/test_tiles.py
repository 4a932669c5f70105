import math
from concurrent.futures import ThreadPoolExecutor

import geopandas as gpd
import mapbox_vector_tile
import pytest
from shapely import LineString, box
from sqlalchemy import text
from sqlalchemy.orm import Session

from tests.support.blocks import at, grid_blocks
from vicinage.db.tiles import PAINT_ZOOM
from vicinage.studies.geographies import add_layer, get_geography, import_blocks

BLOCKS = grid_blocks(12, 12, population=7, ALAND=[0] + [1] * 143)
BLOCKS.loc[144] = {
    "GEOID": "360619999001000",
    "population": 1,
    "ALAND": 1,
    "geometry": at([box(1200, 0, 1200.1, 0.3)])[0],
}


def tiles_over(bounds, z):
    def position(lon, lat):
        y = 0.5 - math.asinh(math.tan(math.radians(lat))) / math.tau
        return int((lon / 360 + 0.5) * 2**z), int(y * 2**z)

    (west, south), (east, north) = position(*bounds[:2]), position(*bounds[2:])
    return [f"{z}/{x}/{y}" for x in range(west, east + 1) for y in range(north, south + 1)]


def features(http, prefix, bounds, z, layer):
    replies = [
        http.get(f"{prefix}/{tile}.mvt").raise_for_status() for tile in tiles_over(bounds, z)
    ]
    decoded = [mapbox_vector_tile.decode(reply.content) for reply in replies]
    return [feature for tile in decoded for feature in tile.get(layer, {}).get("features", [])]


@pytest.fixture(scope="module")
def grid(engine):
    with Session(engine, expire_on_commit=False) as session, session.begin():
        geography = import_blocks(session, "tiles", BLOCKS)
        roads = {"name": ["Main St", "Elm St"], "class": ["primary", "local"]}
        lines = at([LineString([(0, y), (1200, y)]) for y in (300, 400)])
        add_layer(session, geography, "roads", gpd.GeoDataFrame(roads, geometry=lines), source="r")
        for kind, shapes in (("parks", at([box(0, 0, 200, 200)])), ("rails", lines)):
            add_layer(session, geography, kind, gpd.GeoDataFrame(geometry=shapes), source=kind)
        return geography


@pytest.mark.parametrize("z", [PAINT_ZOOM, 14, 16])
def test_no_block_is_dropped_where_one_can_paint_not_even_a_sliver(http, grid, z):
    found = features(http, "/tiles/tiles", grid.bounds, z, "blocks")
    assert {feature["id"]: feature["properties"] for feature in found} == {
        index: {"geoid": geoid} | ({"paintable": False} if index == 0 else {})
        for index, geoid in BLOCKS["GEOID"].items()
    }


def test_blocks_still_show_zoomed_out(http, grid):
    assert len(features(http, "/tiles/tiles", grid.bounds, 9, "blocks")) >= 144


def test_the_basemap_gains_detail_with_zoom(http, grid):
    def properties(z, layer):
        found = features(http, "/tiles/tiles/basemap", grid.bounds, z, layer)
        return {tuple(sorted(feature["properties"].values())) for feature in found}

    assert properties(8, "roads") == {("primary",)}
    assert properties(14, "roads") == {("Main St", "primary"), ("Elm St", "local")}
    assert all(properties(14, layer) for layer in ("land", "parks", "rails"))
    assert properties(6, "land")


def test_graph_slices_add_up_to_the_graph(http, grid):
    neighbors = {}
    for tile in tiles_over(grid.bounds, 15):
        piece = http.get(f"/tiles/tiles/graph/{tile}.json").json()
        assert len(piece["blocks"]) < len(BLOCKS)
        neighbors |= dict(zip(piece["blocks"], piece["neighbors"], strict=True))
    assert len(neighbors) == len(BLOCKS)
    assert (neighbors[0], neighbors[1], neighbors[13]) == ([], [2, 13], [1, 12, 14, 25])


def test_compression_etags_and_browser_caching(http, grid):
    path = f"/tiles/tiles/{tiles_over(grid.bounds, 12)[0]}.mvt"
    packed, plain = http.get(path), http.get(path, headers={"Accept-Encoding": "identity"})
    assert packed.headers["content-encoding"] == "gzip"
    assert "content-encoding" not in plain.headers
    assert packed.content == plain.content
    assert packed.num_bytes_downloaded < len(plain.content) / 2

    again = http.get(path, headers={"If-None-Match": packed.headers["etag"]})
    assert (again.status_code, again.content) == (304, b"")
    assert "no-cache" in packed.headers["cache-control"]
    assert "immutable" in http.get(path, params={"v": grid.version}).headers["cache-control"]
    assert "no-cache" in http.get(path, params={"v": "old"}).headers["cache-control"]


def test_a_cached_tile_needs_no_database(http, grid, database):
    path = f"/tiles/tiles/{tiles_over(grid.bounds, 13)[0]}.mvt?v={grid.version}"
    with ThreadPoolExecutor(8) as pool:
        (content,) = set(pool.map(lambda _: http.get(path).raise_for_status().content, range(8)))
    database.execute(text("LOCK TABLE geographies, blocks"))
    assert http.get(path, timeout=10).content == content


def test_a_new_version_is_served_at_once(http, database):
    geography = import_blocks(database, "tiles-changing", grid_blocks(1, 1))
    database.commit()
    path = f"/tiles/tiles-changing/{tiles_over(geography.bounds, 12)[0]}.mvt"
    before = http.get(path)
    import_blocks(database, "tiles-changing", grid_blocks(1, 2), replace=True)
    database.commit()

    version = http.get("/api/v1/geographies/tiles-changing/map").json()["version"]
    assert version == get_geography(database, "tiles-changing").version
    after = http.get(path, params={"v": version}, headers={"If-None-Match": before.headers["etag"]})
    assert len(mapbox_vector_tile.decode(after.content)["blocks"]["features"]) == 2


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("tiles/14/0/0.mvt", 200),
        ("tiles/0/0/0.mvt", 200),
        ("tiles/basemap/0/0/0.mvt", 200),
        ("nowhere/14/0/0.mvt", 404),
        ("tiles/2/4/0.mvt", 404),
        ("tiles/23/0/0.mvt", 422),
        ("tiles/graph/3/0/0.json", 422),
    ],
)
def test_edges_of_the_map(http, grid, path, status):
    assert http.get(f"/tiles/{path}").status_code == status


def test_contiguity(http, grid):
    def check(*blocks):
        body = {"blocks": BLOCKS["GEOID"][list(blocks)].tolist()}
        return http.post("/api/v1/geographies/tiles/contiguity", json=body).json()

    geoids = BLOCKS["GEOID"]
    assert check(1, 2, 14, 2) == {"contiguous": True, "pieces": [geoids[[1, 2, 14]].tolist()]}
    corner = check(1, 14, 15)
    assert corner == {"contiguous": False, "pieces": [geoids[[14, 15]].tolist(), [geoids[1]]]}
    assert check() == {"contiguous": False, "pieces": []}
    unknown = http.post("/api/v1/geographies/tiles/contiguity", json={"blocks": ["123"]})
    assert (unknown.status_code, unknown.json()["error"]["details"]) == (422, {"unknown": ["123"]})
