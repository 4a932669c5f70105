"""Builds a geography from the Census Bureau's files: all are downloaded before any is loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import pandas as pd
from sqlalchemy.orm import Session

from vicinage.db.geographies import Geography, LayerKind
from vicinage.errors import InvalidInput, NotFound
from vicinage.files.census import catalog
from vicinage.files.census.acs import read_acs
from vicinage.files.census.connection import bureau_client
from vicinage.files.census.downloads import Download, Downloader
from vicinage.files.census.pl import CENSUS_YEAR, read_pl
from vicinage.files.census.places import County, State, find_counties, read_counties
from vicinage.files.geodata import read_geodata
from vicinage.progress import Progress, within
from vicinage.settings import settings
from vicinage.studies.geographies.features import surroundings
from vicinage.studies.geographies.importing import import_blocks
from vicinage.studies.geographies.layers import add_layer

DEFAULT_ACS_YEAR = 2023
# From 2022 the ACS numbers Connecticut by planning region, and its ids no longer fit the blocks'.
_LAST_ACS_YEAR = {"CT": 2021}
_SILENCE_SECONDS = 60

_LANDMARKS = ("pointlm", "arealm")
_BY_COUNTY = ("roads", "areawater", "addrfeat")
_PRODUCTS: dict[LayerKind, tuple[str, ...]] = {
    "roads": ("roads",),
    "rails": ("rails",),
    "water": ("areawater",),
    "parks": _LANDMARKS,
    "schools": _LANDMARKS,
    "worship": _LANDMARKS,
    "addresses": ("addrfeat",),
}


@dataclass(frozen=True)
class CensusFiles:
    counties: list[County]
    tiger_year: int
    acs_year: int | None
    paths: dict[str, list[Path]]
    """By product: "pl", "acs", or TIGER's own name for it."""
    missing: list[str]
    """Files that the Bureau does not have, and that a geography can do without."""


def choose_acs_year(state: State, wanted: int | None) -> int:
    last = _LAST_ACS_YEAR.get(state.postal)
    if wanted and last and wanted > last:
        raise InvalidInput(
            f"After {last}, the ACS gives {state.name} ids that do not fit its blocks."
            f" Use {last} as the ACS year."
        )
    return wanted or last or DEFAULT_ACS_YEAR


def download_files(
    state: State,
    county_names: Sequence[str],
    tiger_year: int,
    acs_year: int | None,
    progress: Progress,
) -> CensusFiles:
    """Bring every file into the cache. The ACS is left out without a year or without a key."""
    site, key = settings().census_url, settings().census_key
    with bureau_client(_SILENCE_SECONDS) as client:
        downloader = Downloader(client, settings().home / "census")
        listed = downloader.get(catalog.county_list(site), within(progress, 0, 0.02))
        counties = find_counties(county_names, state, read_counties(listed))
        wanted: dict[str, list[Download]] = {}
        # First, so that a bad key is found before the long downloads.
        if key and acs_year:
            api, secret = settings().census_api_url, key.get_secret_value()
            wanted["acs"] = [
                catalog.block_group_estimates(api, acs_year, county, secret) for county in counties
            ]
        wanted["pl"] = [catalog.redistricting_counts(site, state)]
        areas = (
            {product: [state.fips] for product in ("tabblock20", *_LANDMARKS)}
            | {product: [county.fips for county in counties] for product in _BY_COUNTY}
            | {"rails": ["us"]}
        )
        for product, codes in areas.items():
            wanted[product] = [catalog.tiger(site, tiger_year, product, code) for code in codes]

        files = CensusFiles(counties, tiger_year, acs_year if key else None, {}, [])
        queue = [(product, download) for product in wanted for download in wanted[product]]
        for done, (product, download) in enumerate(queue):
            stage = within(within(progress, 0.02, 1), done / len(queue), (done + 1) / len(queue))
            try:
                path = downloader.get(download, stage)
            except NotFound:
                if product in ("acs", "pl", "tabblock20", "roads"):
                    raise
                files.missing.append(download.name)
            else:
                files.paths.setdefault(product, []).append(path)
    return files


def build_geography(
    session: Session, name: str, files: CensusFiles, replace: bool, progress: Progress
) -> Geography:
    """Load the blocks and every layer, in the session's one transaction."""
    progress(0, "Reading the blocks")
    codes = [county.fips for county in files.counties]
    (blocks_path,), (counts_path,) = files.paths["tabblock20"], files.paths["pl"]
    listed = ", ".join(f"'{int(code[2:]):03}'" for code in codes)
    blocks = read_geodata(blocks_path, where=f"COUNTYFP20 IN ({listed})")
    counts = read_pl(counts_path, counties=codes)
    if unmatched := set(blocks["GEOID20"]) ^ set(counts["geoid"]):
        raise InvalidInput(
            f"{blocks_path.name} and {counts_path.name} disagree on {len(unmatched):,} blocks,"
            f" such as {min(unmatched)}. Try the TIGER year {CENSUS_YEAR}."
        )
    geography = import_blocks(
        session,
        name,
        blocks[["GEOID20", "ALAND20", "AWATER20", "geometry"]],
        source=blocks_path.name,
        year=CENSUS_YEAR,
        replace=replace,
        progress=within(progress, 0.1, 0.4),
    )

    progress(0.4, "Reading the layers")
    layers: list[tuple[LayerKind, str, pd.DataFrame]] = [("table", counts_path.name, counts)]
    if replies := files.paths.get("acs"):
        estimates = pd.concat(map(read_acs, replies), ignore_index=True)
        layers.append(("table", f"ACS 5-year {files.acs_year}", estimates))
    layers += _tiger_layers(geography, files)
    for done, (kind, source, frame) in enumerate(layers):
        stage = within(within(progress, 0.45, 1), done / len(layers), (done + 1) / len(layers))
        add_layer(
            session,
            geography,
            kind,
            frame,
            source=source,
            year=CENSUS_YEAR,
            allow_empty=True,
            progress=stage,
        )
    return geography


def _tiger_layers(
    geography: Geography, files: CensusFiles
) -> list[tuple[LayerKind, str, gpd.GeoDataFrame]]:
    bounds = surroundings(geography).bounds
    layers = []
    for kind, products in _PRODUCTS.items():
        paths = [path for product in products for path in files.paths.get(product, [])]
        frames = [read_geodata(path, bbox=bounds) for path in paths]
        if any(len(frame) for frame in frames):
            features = gpd.GeoDataFrame(pd.concat(frames, ignore_index=True))
            layers.append((kind, f"TIGER {files.tiger_year} {' and '.join(products)}", features))
    return layers
