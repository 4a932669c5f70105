"""Where the Bureau publishes each file, and how to tell that it arrived whole."""

from pathlib import Path

from vicinage.errors import InvalidInput
from vicinage.files.archives import open_zip
from vicinage.files.census import acs
from vicinage.files.census.downloads import Download
from vicinage.files.census.places import STATES, County, State, read_counties


def county_list(site: str) -> Download:
    name = "national_county2020.txt"
    return Download(f"{site}/geo/docs/reference/codes2020/{name}", name, _check_county_list)


def tiger(site: str, year: int, product: str, area: str) -> Download:
    """`area` is a state's or a county's FIPS code, or "us"."""
    name = f"tl_{year}_{area}_{product}.zip"
    return Download(f"{site}/geo/tiger/TIGER{year}/{product.upper()}/{name}", name, _check_zip)


def redistricting_counts(site: str, state: State) -> Download:
    folder = "programs-surveys/decennial/2020/data/01-Redistricting_File--PL_94-171"
    name = f"{state.postal.lower()}2020.pl.zip"
    return Download(f"{site}/{folder}/{state.name.replace(' ', '_')}/{name}", name, _check_zip)


def block_group_estimates(site: str, year: int, county: County, key: str) -> Download:
    query = {
        "get": ",".join(acs.VARIABLES),
        "for": "block group:*",
        "in": f"state:{county.fips[:2]} county:{county.fips[2:]}",
        "key": key,
    }
    name = f"acs5_{year}_{county.fips}.json"
    return Download(f"{site}/data/{year}/acs/acs5", name, acs.read_acs, query)


def _check_zip(path: Path) -> None:
    with open_zip(path, path.name) as archive:
        if not archive.namelist() or archive.testzip():
            raise InvalidInput(f"{path.name} is damaged.")


def _check_county_list(path: Path) -> None:
    listed = {str(county.fips)[:2] for county in read_counties(path)}
    if not listed.issuperset(state.fips for state in STATES):
        raise InvalidInput(f"{path.name} is cut short.")
