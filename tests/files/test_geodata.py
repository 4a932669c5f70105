import json
import socket
import zipfile
from pathlib import Path

import pandas as pd
import pyogrio
import pytest
import shapely

from tests.support.blocks import grid_blocks
from vicinage.errors import InvalidInput
from vicinage.files.geodata import holds_shapes, read_geodata, write_geodata

BLOCKS = grid_blocks(2, 3, state="08", name=["Peña"] * 6)


def zipped_shapefile(folder, *, without=(), stems=("blocks",)):
    BLOCKS.to_file(folder / "blocks.shp")
    with zipfile.ZipFile(folder / "blocks.zip", "w") as archive:
        archive.writestr("__MACOSX/county/._blocks.shp", "junk")
        for stem in stems:
            for suffix in {".shp", ".shx", ".dbf", ".prj", ".cpg"} - set(without):
                archive.write(folder / f"blocks{suffix}", f"county/{stem}{suffix.upper()}")
    return folder / "blocks.zip"


@pytest.mark.parametrize("suffix", [".zip", ".gpkg", ".geojson", ".json", ".parquet"])
def test_round_trip(tmp_path, suffix):
    write_geodata(BLOCKS, tmp_path / f"blocks{suffix}")
    read = read_geodata(tmp_path / f"blocks{suffix}")
    assert holds_shapes(tmp_path / f"blocks{suffix}")
    assert read[["GEOID", "name"]].to_dict() == BLOCKS[["GEOID", "name"]].to_dict()
    assert read.to_crs(BLOCKS.crs).hausdorff_distance(BLOCKS).max() < 0.001


def test_a_zip_as_a_mac_makes_it(tmp_path):
    assert read_geodata(zipped_shapefile(tmp_path)).crs == BLOCKS.crs


def test_a_missing_coordinate_system_can_be_named(tmp_path):
    path = zipped_shapefile(tmp_path, without=[".prj"])
    with pytest.raises(InvalidInput, match="which coordinate system"):
        read_geodata(path)
    assert read_geodata(path, crs="EPSG:32618").crs == BLOCKS.crs
    with pytest.raises(InvalidInput, match="not a known coordinate system"):
        read_geodata(path, crs="state plane")


def test_a_missing_part_is_named(tmp_path):
    with pytest.raises(InvalidInput, match=r"lacks the shapefile's \.dbf"):
        read_geodata(zipped_shapefile(tmp_path, without=[".dbf"]))


def test_one_of_several_layers(tmp_path):
    BLOCKS.to_file(tmp_path / "city.gpkg", layer="blocks")
    BLOCKS[:2].to_file(tmp_path / "city.gpkg", layer="parks")
    with pytest.raises(InvalidInput, match="holds blocks, parks"):
        read_geodata(tmp_path / "city.gpkg")
    assert len(read_geodata(tmp_path / "city.gpkg", layer="parks")) == 2

    both = zipped_shapefile(tmp_path, stems=("a", "b"))
    with pytest.raises(InvalidInput, match="holds county/a, county/b"):
        read_geodata(both)
    assert len(read_geodata(both, layer="county/b")) == 6


def test_geojson_in_meters_is_refused(tmp_path):
    (tmp_path / "blocks.geojson").write_text(json.dumps(BLOCKS.__geo_interface__))
    with pytest.raises(InvalidInput, match="should be in degrees"):
        read_geodata(tmp_path / "blocks.geojson")


def test_heights_are_dropped(tmp_path):
    write_geodata(BLOCKS.set_geometry(shapely.force_3d(BLOCKS.geometry, 9)), tmp_path / "z.gpkg")
    assert not read_geodata(tmp_path / "z.gpkg").has_z.any()


def test_reading_part_of_a_file(tmp_path):
    point = BLOCKS.centroid.to_crs(4326)[4]
    path = zipped_shapefile(tmp_path)
    assert read_geodata(path, bbox=point.buffer(1e-5).bounds)["GEOID"].tolist() == [
        BLOCKS["GEOID"][4]
    ]


@pytest.mark.parametrize("suffix", [".zip", ".gpkg", ".geojson", ".parquet"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_file_cut_short(tmp_path, suffix, kept):
    path = tmp_path / f"blocks{suffix}"
    write_geodata(BLOCKS, path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(InvalidInput, match=path.name):
        read_geodata(path)


@pytest.mark.parametrize("suffix", [".vrt", ".geojson", ".gpkg", ".shp"])
def test_a_file_that_points_at_another_is_not_followed(tmp_path, suffix):
    write_geodata(BLOCKS, tmp_path / "other.gpkg")
    (tmp_path / f"blocks{suffix}").write_text(
        f'<OGRVRTDataSource><OGRVRTLayer name="other"><SrcDataSource>{tmp_path}/other.gpkg'
        "</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>"
    )
    with pytest.raises(InvalidInput):
        read_geodata(tmp_path / f"blocks{suffix}")


def test_parquet_without_shapes(tmp_path):
    pd.DataFrame({"geoid": ["1"]}).to_parquet(tmp_path / "table.parquet")
    assert not holds_shapes(tmp_path / "table.parquet")
    with pytest.raises(InvalidInput, match="table with no shapes"):
        read_geodata(tmp_path / "table.parquet")


@pytest.fixture
def listener():
    """An address on loopback. The test fails if anything has connected to it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        pyogrio.set_gdal_config_options({"GDAL_HTTP_TIMEOUT": 1})
        yield f"http://127.0.0.1:{server.getsockname()[1]}/crs"
        pyogrio.set_gdal_config_options({"GDAL_HTTP_TIMEOUT": None})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def geojson_point(folder, member):
    path = folder / "point.geojson"
    feature = '{"type":"Feature","geometry":{"type":"Point","coordinates":[1,2]},"properties":{}}'
    path.write_text(f'{{"type":"FeatureCollection",{member},"features":[{feature}]}}')
    return path


@pytest.mark.parametrize(
    "member",
    [
        '"crs":{"type":"link","properties":{"href":"ADDRESS"}}',
        '"CRS":{"Type":"URL","properties":{"url":"ADDRESS"}}',
        '"crs":{"note":{},"type":"link","properties":{"href":"ADDRESS"}}',
        r'"\u0063rs":{"type":"link","properties":{"href":"ADDRESS"}}',
        r'"crs\u0000":{"type":"name","type":"link","properties":{"href":"ADDRESS"}}',
    ],
)
def test_a_link_to_a_coordinate_system_is_not_followed(tmp_path, listener, member):
    with pytest.raises(InvalidInput, match="links are not followed"):
        read_geodata(geojson_point(tmp_path, member.replace("ADDRESS", listener)))


def test_an_address_as_the_name_of_a_coordinate_system_is_not_fetched(tmp_path, listener):
    member = f'"crs":{{"type":"name","properties":{{"name":"{listener}"}}}}'
    assert read_geodata(geojson_point(tmp_path, member)).crs == "EPSG:4326"


@pytest.mark.parametrize("name", ["final!.geojson", "2020:blocks.gpkg", "a!b.shp"])
def test_a_files_name_is_only_a_name(tmp_path, name):
    BLOCKS.to_crs(2263).to_file(tmp_path / f"blocks{Path(name).suffix}")
    for part in list(tmp_path.iterdir()):
        part.rename(part.with_stem(Path(name).stem))
    read = read_geodata(tmp_path / name)
    assert (len(read), read.crs) == (6, "EPSG:2263")
