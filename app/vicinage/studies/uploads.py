"""Storing and fetching the files that researchers upload."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.db.uploads import Upload, UploadChunk
from vicinage.studies import access
from vicinage.studies.tokens import new_id

_CHUNK_BYTES = 8 * 1024**2


def store_upload(session: Session, account: Account, name: str, content: IO[bytes]) -> Upload:
    upload = Upload(id=new_id(), name=name, size=0, sha256="")
    session.add(upload)
    session.flush()
    sha256 = hashlib.sha256()
    for position, data in enumerate(iter(lambda: content.read(_CHUNK_BYTES), b"")):
        session.execute(
            insert(UploadChunk).values(upload_id=upload.id, position=position, data=data)
        )
        sha256.update(data)
        upload.size += len(data)
    upload.sha256 = sha256.hexdigest()
    access.grant(session, account, "file", upload.id)
    return upload


def get_upload(session: Session, upload_id: str) -> Upload:
    if upload := session.get(Upload, upload_id):
        return upload
    raise access.missing("file", upload_id)


def upload_chunks(session: Session, upload: Upload) -> Iterator[bytes]:
    chunks = select(UploadChunk.data).where(UploadChunk.upload_id == upload.id)
    yield from session.scalars(chunks.order_by(UploadChunk.position).execution_options(yield_per=1))


def disk_name(upload: Upload) -> str:
    """The user's name for the file, less whatever a file system or GDAL would act on."""
    return re.sub(r"[^\w .()+,-]", "_", upload.name).lstrip(". ")[-60:] or "upload"


def save_upload(session: Session, upload: Upload, folder: Path) -> Path:
    """Write the file under its own name, which readers use in their messages."""
    path = folder / upload.id / disk_name(upload)
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        file.writelines(upload_chunks(session, upload))
    return path


def delete_upload(session: Session, upload_id: str) -> None:
    session.execute(delete(Upload).where(Upload.id == upload_id))
    access.forget(session, "file", upload_id)
