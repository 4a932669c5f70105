"""Uploads of local files, folders and DataFrames."""

import hashlib
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from vicinage.client.connection import Connection
from vicinage.errors import InvalidInput

if TYPE_CHECKING:
    import pandas as pd


class FileMethods(Connection):
    def upload(self, source: "str | Path | pd.DataFrame") -> str:
        """Returns the file's id. A folder, or a .shp with its companions, goes as a zip."""
        with TemporaryDirectory() as scratch:
            if isinstance(source, str | Path):
                path = _single_file(Path(source).expanduser(), Path(scratch))
            else:
                path = Path(scratch, "table.parquet")
                source.to_parquet(path, index=any(source.index.names))
                # A layer replaces one of the same name, so two frames must not share theirs.
                digest = hashlib.sha256(path.read_bytes()).hexdigest()
                path = path.rename(path.with_stem(f"table-{digest[:8]}"))
            with path.open("rb") as content:
                reply = self.request("POST", "/files", params={"name": path.name}, content=content)
        return str(reply["id"])

    def delete_file(self, file_id: str) -> None:
        self.request("DELETE", f"/files/{file_id}")


def _single_file(path: Path, scratch: Path) -> Path:
    if not path.exists():
        raise InvalidInput(f"There is no file {path} (looking from {Path.cwd()}).")
    if path.is_dir():
        members = list(path.iterdir())
    elif path.suffix.lower() == ".shp":
        members = [sibling for sibling in path.parent.iterdir() if sibling.stem == path.stem]
    else:
        return path
    archive = scratch / f"{path.resolve().name.removesuffix('.shp')}.zip"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for member in members:
            if member.is_file() and member.suffix != ".zip":
                zipped.write(member, member.name)
    return archive
