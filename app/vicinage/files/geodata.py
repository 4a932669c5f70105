"""Reads and writes files of shapes. GDAL is held to named formats: some others open more files."""

import json
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path, PurePosixPath

import geopandas as gpd
import pyarrow
import pyarrow.parquet
import pyogrio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError
from pyproj import CRS, Transformer
from pyproj.exceptions import CRSError

from vicinage.errors import InvalidInput
from vicinage.files.archives import (
    MAX_UNPACKED_BYTES,
    check_unpacked_size,
    open_zip,
    visible_members,
)

_GDAL_PREFIXES = {".shp": "", ".gpkg": "GPKG:", ".geojson": "GeoJSON:", ".json": "GeoJSON:"}
_PARQUET = (".parquet", ".geoparquet")
SUFFIXES = (".zip", *_GDAL_PREFIXES, *_PARQUET)
_PACKABLE = (".shp", ".gpkg", ".geojson", *_PARQUET)
_FORMATS = "a zipped shapefile, a GeoPackage (.gpkg), GeoJSON or GeoParquet"
_SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_SHAPEFILE_MAGIC = b"\x00\x00\x27\x0a"
_UNREADABLE = (
    DataSourceError,
    DataLayerError,
    ValueError,
    RecursionError,
    OSError,
    pyarrow.ArrowException,
    shapely.errors.GEOSException,
    CRSError,
)

Bounds = tuple[float, float, float, float]


def read_geodata(
    path: Path | str,
    name: str | None = None,
    *,
    crs: str | None = None,
    layer: str | None = None,
    bbox: Bounds | None = None,
    where: str | None = None,
) -> gpd.GeoDataFrame:
    """Read flat shapes in their own coordinate system, from the format that `name` ends with.

    `crs` overrides what the file says, and `layer` picks one of several. `bbox` (in degrees) and
    `where` (SQL) spare reading most of a large file; GeoParquet is always read whole.
    """
    path = Path(path)
    name = name or path.name
    suffix = Path(name).suffix.lower()
    if suffix not in SUFFIXES:
        raise InvalidInput(f"{name} is not a file of shapes. Give {_FORMATS}.", file=name)
    with tempfile.TemporaryDirectory() as folder:
        try:
            if suffix == ".zip":
                path = _unpack(path, name, layer, Path(folder))
                suffix, layer = path.suffix, None
            else:
                path = _link(path, suffix, Path(folder))
            if suffix in _PARQUET:
                frame = _read_parquet(path, name)
            else:
                frame = _read_with_gdal(path, name, suffix, layer, bbox, where)
        except _UNREADABLE as error:
            raise InvalidInput(
                f"{name} could not be read as a {suffix} file: it is damaged, cut short or in"
                f" another format. Save it again as {_FORMATS}.",
                file=name,
            ) from error
    return _located(frame, name, crs)


def holds_shapes(path: Path) -> bool:
    """Tells shapes from a table where both can come: in a zip, in Parquet and in JSON."""
    suffix = path.suffix.lower()
    if suffix == ".zip":
        with open_zip(path, path.name) as archive:
            return any(member.lower().endswith(_PACKABLE) for member in visible_members(archive))
    if suffix in _PARQUET:
        with suppress(*_UNREADABLE):
            return b"geo" in (pyarrow.parquet.read_metadata(path).metadata or {})
    if suffix == ".json":
        with path.open("rb") as file:
            return b"{" in file.read(64)
    return suffix in SUFFIXES


def write_geodata(frame: gpd.GeoDataFrame, path: Path | str) -> None:
    """By extension: GeoParquet, a GeoPackage, a zipped shapefile, or GeoJSON in degrees."""
    path = Path(path)
    match path.suffix.lower():
        case ".parquet" | ".geoparquet":
            frame.to_parquet(path, index=False)
        case ".gpkg":
            frame.to_file(path, driver="GPKG", index=False)
        case ".geojson" | ".json":
            frame.to_crs(4326).to_file(path, driver="GeoJSON", index=False)
        case ".zip":
            with tempfile.TemporaryDirectory() as folder:
                frame.to_file(Path(folder, f"{path.stem}.shp"), index=False, encoding="utf-8")
                shutil.make_archive(str(path.with_suffix("")), "zip", folder)
        case _:
            raise InvalidInput(
                f"Cannot write shapes as {path.name}. Use .geojson, .gpkg, .parquet or .zip."
            )


def _choose(layers: list[str], wanted: str | None, name: str) -> str:
    matches = [layer for layer in layers if wanted in (None, layer)]
    if len(matches) == 1:
        return matches[0]
    if not layers:
        raise InvalidInput(f"{name} holds no shapes. Give {_FORMATS}.", file=name)
    raise InvalidInput(
        f"{name} holds {', '.join(layers[:10])}. Name one of them with the file-layer option.",
        file=name,
        layers=layers,
    )


def _unpack(archive_path: Path, name: str, layer: str | None, folder: Path) -> Path:
    """Copy one data set out of a zip, under names of our own."""
    with open_zip(archive_path, name) as archive:
        members = {PurePosixPath(member): member for member in visible_members(archive)}
        data_sets = {
            str(member.with_suffix("")): member
            for member in members
            if member.suffix.lower() in _PACKABLE
        }
        stem = _choose(list(data_sets), layer, name)
        suffix = data_sets[stem].suffix.lower()
        wanted = _SHAPEFILE_PARTS if suffix == ".shp" else (suffix,)
        parts = {
            member.suffix.lower(): stored
            for member, stored in members.items()
            if member.suffix.lower() in wanted and str(member.with_suffix("")) == stem
        }
        if suffix == ".shp" and (missing := sorted({".shx", ".dbf"} - parts.keys())):
            raise InvalidInput(
                f"{name} lacks the shapefile's {' and '.join(missing)}. Zip all of its parts.",
                file=name,
            )
        for part, stored in parts.items():
            with archive.open(stored) as packed, (folder / f"shapes{part}").open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
    return folder / f"shapes{suffix}"


def _link(path: Path, suffix: str, folder: Path) -> Path:
    """The file under a name of our own: to GDAL, a ! or : in a name points somewhere else."""
    link = folder / f"shapes{suffix}"
    link.symlink_to(path.resolve())
    if suffix == ".shp":
        for part in path.parent.iterdir():
            if part.stem == path.stem and part.suffix.lower() in _SHAPEFILE_PARTS[1:]:
                link.with_suffix(part.suffix.lower()).symlink_to(part.resolve())
    return link


def _read_parquet(path: Path, name: str) -> gpd.GeoDataFrame:
    metadata = pyarrow.parquet.read_metadata(path)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    check_unpacked_size(sum(group.total_byte_size for group in groups), name, MAX_UNPACKED_BYTES)
    if b"geo" not in (metadata.metadata or {}):
        raise InvalidInput(f"{name} is a table with no shapes. Give {_FORMATS}.", file=name)
    frame = gpd.read_parquet(path)
    return frame.reset_index(drop=frame.index.name is None or frame.index.name in frame)


def _read_with_gdal(
    path: Path, name: str, suffix: str, layer: str | None, bbox: Bounds | None, where: str | None
) -> gpd.GeoDataFrame:
    if suffix == ".shp":
        with path.open("rb") as file:
            if file.read(len(_SHAPEFILE_MAGIC)) != _SHAPEFILE_MAGIC:
                raise ValueError("not a shapefile")
        if not path.with_suffix(".shx").exists():
            raise InvalidInput(
                f"{name} is one part of a shapefile. Zip it with its .shx, .dbf and .prj.",
                file=name,
            )
    if _GDAL_PREFIXES[suffix] == "GeoJSON:":
        _refuse_linked_crs(path, name)
    source = f"{_GDAL_PREFIXES[suffix]}{path}"
    if suffix == ".gpkg":
        layer = _choose([found for found, kind in pyogrio.list_layers(source) if kind], layer, name)
    if bbox and (own := pyogrio.read_info(source, layer=layer)["crs"]):
        bbox = Transformer.from_crs(4326, own, always_xy=True).transform_bounds(*bbox)
    frame = pyogrio.read_dataframe(source, layer=layer, bbox=bbox, where=where, on_invalid="fix")
    if not isinstance(frame, gpd.GeoDataFrame):
        raise InvalidInput(f"{name} holds no shapes. Give {_FORMATS}.", file=name)
    return frame


def _refuse_linked_crs(path: Path, name: str) -> None:
    """GDAL would download a linked coordinate system, so only a named one may reach it."""

    def types_of(members: list[tuple[str, object]]) -> set[str]:
        """Each object shrinks to its `type`, so that the coordinates are never all in memory."""
        # GDAL ignores a key's case, and whatever follows a NUL.
        plain = [(key.partition("\0")[0].lower(), value) for key, value in members]
        for key, value in plain:
            if key == "crs" and isinstance(value, set) and value - {"name", "epsg", "ogc"}:
                raise InvalidInput(
                    f"{name} links to its coordinate system, and links are not followed. Save it"
                    " again in longitude and latitude.",
                    file=name,
                )
        return {str(value).lower() for key, value in plain if key == "type"}

    text = path.read_text("utf-8-sig", errors="replace")
    json.loads(text, object_pairs_hook=types_of, strict=False)


def _located(frame: gpd.GeoDataFrame, name: str, crs: str | None) -> gpd.GeoDataFrame:
    """The frame with a coordinate system that its coordinates can belong to."""
    remedy = "Name the right one with the crs option, such as EPSG:2263."
    if crs:
        try:
            frame = frame.set_crs(CRS(crs), allow_override=True)
        except CRSError as error:
            raise InvalidInput(f"{crs} is not a known coordinate system. {remedy}") from error
    if frame.crs is None or not (frame.crs.is_geographic or frame.crs.is_projected):
        raise InvalidInput(
            f"{name} does not say which coordinate system it uses (a shapefile keeps that in its"
            f" .prj). {remedy}",
            file=name,
        )
    west, south, east, north = frame.total_bounds
    if frame.crs.is_geographic and (max(-west, east) > 360 or max(-south, north) > 90):
        raise InvalidInput(
            f"{name} should be in degrees of longitude and latitude, but reaches"
            f" ({east:.0f}, {north:.0f}): it is in another coordinate system, or has latitude"
            f" first. {remedy}",
            file=name,
        )
    if frame.geometry.name != "geometry":
        frame = frame.drop(columns="geometry", errors="ignore").rename_geometry("geometry")
    return frame.set_geometry(frame.force_2d()) if frame.has_z.any() else frame
