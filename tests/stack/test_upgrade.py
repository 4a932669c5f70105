"""The data of every release still opens: its database is migrated, and its results are used."""

import json
from contextlib import closing

import pytest

from tests.stack.holdings import STORED, check
from tests.support.stack import Stack
from vicinage.db.migrate import known_revisions
from vicinage.stack.backup_file import verified_revision

BACKUPS = sorted(STORED.glob("*.backup"))


def test_a_backup_of_the_current_schema_is_stored():
    assert max(known_revisions()) in map(verified_revision, BACKUPS), (
        "Raise the version, and run `python -m tests.stack.holdings`."
    )


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda backup: backup.stem)
def test_the_data_of_a_release_opens_in_a_new_home(backup):
    with closing(Stack()) as stack:
        stack.run("restore", backup)
        check(stack.start(), json.loads(backup.with_suffix(".json").read_text()))
