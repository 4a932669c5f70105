"""A backup on disk: an archive of pg_dump, and a last line with its schema and its checksum.

pg_restore ignores that line, and by itself would not notice all damage.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from vicinage.errors import InvalidInput

_SEAL = re.compile(rb"\nvicinage backup (?P<revision>\w{1,32}) (?P<sha256>[0-9a-f]{64})\n\Z")
_LONGEST_SEAL = 128
_PIECE_BYTES = 2**20


@contextmanager
def writing(path: Path, revision: str) -> Iterator[IO[bytes]]:
    """Takes the archive. `path` is replaced only by a whole file that its owner alone can read."""
    if path.is_dir() or not path.parent.is_dir():
        raise InvalidInput(f"{path} cannot be written. Name a file in a folder that exists.")
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        try:
            yield draft
            sha256 = _checksum(draft, draft.seek(0, os.SEEK_END))
            draft.write(f"\nvicinage backup {revision} {sha256}\n".encode())
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)


def verified_revision(path: Path) -> str:
    """The revision of the schema in a backup that is whole."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - _LONGEST_SEAL, 0))
        seal = _SEAL.search(file.read())
        if seal is None:
            raise InvalidInput(
                f"{path} was cut short, or was not made by `vicinage backup`. Copy it again."
            )
        if _checksum(file, size - len(seal[0])) != seal["sha256"].decode():
            raise InvalidInput(f"{path} is damaged. Copy it again, or use another backup.")
    return seal["revision"].decode()


def _checksum(file: IO[bytes], length: int) -> str:
    sha256 = hashlib.sha256()
    file.seek(0)
    for start in range(0, length, _PIECE_BYTES):
        sha256.update(file.read(min(_PIECE_BYTES, length - start)))
    return sha256.hexdigest()
