"""The places that every feature is timed on, as the files that a user would bring."""

from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import pandas as pd

from tests.support.modeling import simulated_sample
from vicinage.demo.town import generate_town
from vicinage.geo.blockmap import BlockMap

NAMES = ("demo", "providence", "denver", "ten-new-yorks")

_COPIES = 10
_FEET_APART = 200_000
_TRUTH = {"intercept": -7.5, "log_distance": 1.15, "same_tract": -0.4, "same_race": -0.5}


@dataclass(frozen=True)
class Place:
    name: str
    blocks: Path
    precincts: Path
    drawings: Path | None = None
    """Where there are no real ones, they are generated once the blocks are in."""


def place_named(name: str, real_data: Path, scratch: Path) -> Place:
    folder = real_data / "geo" / name
    if name == "providence":
        return Place(name, folder / "blocks_2010.parquet", folder / "precincts_2016_2018.parquet")
    if name == "denver":
        return Place(name, folder / "blocks_2020.parquet", folder / "precincts_2020.parquet")
    blocks, precincts = scratch / "blocks.parquet", scratch / "precincts.parquet"
    if name == "demo":
        town = generate_town()
        town.blocks.to_parquet(blocks)
        town.layers["precincts"].to_parquet(precincts)
        return Place(name, blocks, precincts)
    place = Place(name, blocks, precincts, scratch / "drawings.csv")
    _copy_new_york(real_data / "geo" / "nyc", place)
    return place


def _copy_new_york(folder: Path, place: Place) -> None:
    """Copies in two rows, each under another state's code, with their precincts and drawings."""
    blocks = gpd.read_parquet(folder / "blocks_2010.parquet")
    precincts = gpd.read_parquet(folder / "election_districts_2016_president.parquet")
    drawings = pd.read_csv(folder / "benchmark.csv", dtype=str)

    def moved(shapes: gpd.GeoDataFrame, copy: int) -> gpd.GeoDataFrame:
        east, north = divmod(copy, 2)
        shifted = shapes.to_crs(blocks.crs).translate(east * _FEET_APART, north * _FEET_APART)
        return shapes.set_geometry(shifted)

    def renumbered(geoids: pd.Series, copy: int) -> pd.Series:
        return geoids.str.replace(r"\b36", str(30 + copy), regex=True)

    copies = range(_COPIES)
    pd.concat(
        moved(blocks, copy).assign(geoid=renumbered(blocks["geoid"], copy)) for copy in copies
    ).to_parquet(place.blocks, index=False)
    pd.concat(moved(precincts, copy) for copy in copies).to_parquet(place.precincts, index=False)
    pd.concat(
        drawings.assign(
            id=f"{copy}-" + drawings["id"], neighborhood=renumbered(drawings["neighborhood"], copy)
        )
        for copy in copies
    ).to_csv(place.drawings, index=False)


def generate_drawings(blockmap: BlockMap, target: Path, count: int = 1000) -> Path:
    drawings = simulated_sample(
        count, 0, blockmap=blockmap, model="same_tract + same_race", truth=_TRUTH
    ).drawings
    drawings.respondents.assign(
        home=blockmap.geoids[drawings.homes],
        neighborhood=[",".join(blockmap.geoids[drawings[row]]) for row in range(count)],
        split=["train", "test"] * (count // 2),
    ).to_csv(target, index=False)
    return target
