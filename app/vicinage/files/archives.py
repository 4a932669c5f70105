"""Compressed files from users, opened without letting a small file unpack into a huge one."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from vicinage.errors import InvalidInput, TooLarge

MAX_UNPACKED_BYTES = 2 * 1024**3
ZIP_SIGNATURE = b"PK\x03\x04"
GZIP_SIGNATURE = b"\x1f\x8b"

_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError)


def check_unpacked_size(size: int, name: str, limit: int) -> None:
    if size > limit:
        raise TooLarge(
            f"{name} unpacks to more than {limit / 1024**2:,.0f} MB, which is the limit."
            " Keep only the rows and columns you need.",
            file=name,
            limit=limit,
        )


@contextmanager
def open_zip(
    file: Path | IO[bytes], name: str, limit: int = MAX_UNPACKED_BYTES
) -> Iterator[zipfile.ZipFile]:
    """Open a zip file whose members, as it declares them, fit within `limit` bytes."""
    with _reporting_damage(name), zipfile.ZipFile(file) as archive:
        check_unpacked_size(sum(member.file_size for member in archive.infolist()), name, limit)
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise InvalidInput(f"{name} has a password. Zip it again without one.", file=name)
        yield archive


def visible_members(archive: zipfile.ZipFile) -> list[str]:
    """The files that a user put in, without folders and the hidden files that macOS adds."""
    return [
        member
        for member in archive.namelist()
        if not member.endswith("/") and not PurePosixPath(member).name.startswith(".")
    ]


def gunzip(packed: bytes, name: str, limit: int) -> bytes:
    with _reporting_damage(name), gzip.open(BytesIO(packed)) as stream:
        # Measured first, so that a file past the limit never takes the memory.
        size = 0
        while piece := stream.read(1024**2):
            size += len(piece)
            check_unpacked_size(size, name, limit)
        stream.seek(0)
        return stream.read(size)


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InvalidInput(
            f"{name} cannot be unpacked ({error}). Download or compress it again.", file=name
        ) from error
