import numpy as np
import pytest
import shapely
from geopandas.testing import assert_geodataframe_equal

from vicinage.demo.town import LOCAL_METERS, generate_town
from vicinage.geo.adjacency import find_adjacency


@pytest.fixture(scope="module", params=[(0, 3400), (1, 1000), (2, 2000)], ids=str)
def town(request):
    return generate_town(*request.param)


def test_a_seed_gives_one_town():
    afresh = generate_town.__wrapped__
    assert_geodataframe_equal(afresh(3, 1000).blocks, afresh(3, 1000).blocks)
    assert not afresh(3, 1000).blocks.equals(afresh(4, 1000).blocks)


def test_blocks_cover_the_town_without_gaps_or_overlaps(town):
    shapes = town.blocks.to_crs(LOCAL_METERS).geometry
    whole = shapes.union_all()
    assert shapes.is_valid.all()
    assert set(shapes.geom_type) == {whole.geom_type} == {"Polygon"}
    assert not whole.interiors
    assert shapes.area.sum() == pytest.approx(whole.area)


def test_ids_are_like_the_census_and_name_connected_areas(town):
    geoids = town.blocks["GEOID20"]
    assert geoids.str.fullmatch(r"99001\d{10}").all()
    assert geoids.is_unique
    assert geoids.is_monotonic_increasing
    graph = find_adjacency(town.blocks.to_crs(LOCAL_METERS).geometry.to_numpy()).graph
    for area in (geoids.str[:11], geoids.str[:12], town.blocks["precinct"]):
        assert {len(graph.pieces(rows)) for rows in area.groupby(area).indices.values()} == {1}


def test_counts_nest_and_nobody_lives_in_the_river(town):
    blocks = town.blocks
    assert (blocks[["white", "black", "hispanic", "asian"]].sum(axis=1) <= blocks.population).all()
    assert (blocks.democratic + blocks.republican <= blocks.adults).all()
    assert (blocks.adults <= blocks.population).all()
    assert set(blocks.population[blocks.ALAND20 == 0]) == {0}
    assert town.layers["precincts"].democratic.sum() == blocks.democratic.sum()


def test_every_address_range_lies_on_its_own_street(town):
    roads = town.layers["roads"].set_index("name").geometry
    ranges = town.layers["addresses"]
    assert not ranges.duplicated(["FULLNAME", "LFROMHN"]).any()
    gaps = shapely.distance(ranges.geometry.to_numpy(), roads[ranges.FULLNAME].to_numpy())
    assert gaps.max() < 1e-7


@pytest.mark.parametrize("group", ["black", "hispanic"])
def test_tracts_are_as_segregated_as_a_real_citys(group):
    blocks = generate_town().blocks
    tracts = blocks.groupby(blocks.GEOID20.str[:11])[["white", group]].sum()
    shares = tracts / tracts.sum()
    dissimilarity = np.abs(shares["white"] - shares[group]).sum() / 2
    assert 0.45 < dissimilarity < 0.85
