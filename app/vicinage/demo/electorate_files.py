"""Adds the generated electorate's files to the demo, where the dashboard's forms can pick them."""

from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select
from sqlalchemy.orm import Session

from vicinage.db.accounts import Account
from vicinage.db.uploads import Upload
from vicinage.demo.electorate import generate_electorate
from vicinage.studies.uploads import store_upload


def upload_electorate(session: Session, account: Account) -> None:
    with TemporaryDirectory() as folder:
        generate_electorate().write(Path(folder))
        for path in sorted(Path(folder).iterdir()):
            name = f"generated-{path.name}"
            if path.suffix != ".json" and not session.scalar(select(Upload).filter_by(name=name)):
                with path.open("rb") as content:
                    store_upload(session, account, name, content)
