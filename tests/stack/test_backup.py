"""`vicinage backup` and `vicinage restore`, from end to end."""

import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from tests.stack.holdings import check, fill
from tests.support.stack import Stack, postgres_server, wait_until
from vicinage.db.schema import metadata
from vicinage.stack import backup_file


def contents(url):
    with psycopg.connect(url) as connection:
        return {
            table: sorted(connection.execute(f"SELECT md5(entry::text) FROM {table} AS entry"))
            for table in metadata.tables
        }


def tables_in(url):
    with psycopg.connect(url) as connection:
        return connection.execute("SELECT relname FROM pg_stat_user_tables").fetchall()


@pytest.fixture(scope="module")
def original():
    """Stopped, with a backup that was made while it ran."""
    with Stack() as stack:
        stack.kept, stack.backup = fill(stack), stack.folder / "running.backup"
        stack.run("backup", stack.backup.name)
        stack.contents = contents(stack.database_url)
        stack.stop()
        yield stack


@pytest.fixture
def new():
    with closing(Stack()) as stack:
        yield stack


@pytest.fixture
def server(new):
    """An empty database, which the commands of `new` are given by URL."""
    with postgres_server() as url:
        new.environment["VICINAGE_DATABASE_URL"] = url
        yield url


def refusal(stack, *arguments):
    result = stack.run(*arguments, check=False)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stderr


def test_only_its_owner_can_read_a_backup(original):
    assert stat.S_IMODE(original.backup.stat().st_mode) == 0o600


def test_everything_carries_to_a_new_stack_that_is_running(original, new):
    new.start(wait_for_workers=False)
    new.run("restore", original.backup)
    assert "kept" in new.run("study", "list").stdout
    check(new, original.kept)

    before = contents(new.database_url)
    assert "never overwrites" in refusal(new, "restore", original.backup)
    assert contents(new.database_url) == before


def test_a_stopped_stack_moves_to_a_server_and_on_from_there(original, new, server):
    original.run("backup", "stopped.backup")
    assert not (original.home / "processes.json").exists()
    new.run("restore", original.folder / "stopped.backup")
    assert contents(server) == original.contents
    new.run("backup", "server.backup")
    with postgres_server() as third:
        new.environment["VICINAGE_DATABASE_URL"] = third
        new.run("restore", "server.backup")
        assert contents(third) == original.contents


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda whole: whole[: len(whole) // 2], "cut short"),
        (lambda whole: whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:], "damaged"),
        (lambda whole: b"", "not made by"),
        (lambda whole: whole.replace(b"vicinage backup 0", b"vicinage backup 9"), "later version"),
    ],
)
def test_a_damaged_file_leaves_nothing(original, new, spoil, words):
    (new.folder / "spoiled").write_bytes(spoil(original.backup.read_bytes()))
    assert words in refusal(new, "restore", "spoiled")
    assert not new.home.exists()


def test_a_restore_that_breaks_off_leaves_nothing(original, new, server):
    whole, path = original.backup.read_bytes(), new.folder / "half"
    with backup_file.writing(path, backup_file.verified_revision(original.backup)) as archive:
        # The rows lie between two copies of the table of contents.
        archive.write(whole[: len(whole) // 2])
    assert "nothing was restored" in refusal(new, "restore", path)
    assert tables_in(server) == []


def test_a_backup_that_breaks_off_keeps_the_last_one(original, new, server):
    new.run("restore", original.backup)
    last = new.folder / "last.backup"
    last.write_text("yesterday's")
    waiting = "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted"
    with psycopg.connect(server) as obstacle, ThreadPoolExecutor() as pool:
        obstacle.execute("LOCK TABLE submissions")
        message = pool.submit(refusal, new, "backup", last)
        wait_until(lambda: obstacle.execute(waiting).fetchone())
        assert "No backup was made" in message.result()
    assert list(new.folder.iterdir()) == [last]
    assert last.read_text() == "yesterday's"


def test_a_home_with_no_database_is_not_backed_up(new):
    assert f"no database under {new.home}" in refusal(new, "backup", "nothing.backup")
    assert list(new.folder.iterdir()) == []


def test_a_forgotten_password_can_be_replaced_on_a_stopped_stack(original, new):
    new.run("restore", original.backup)
    password = new.run("admin").stdout.strip()
    new.start(wait_for_workers=False)
    assert new.http.post("/api/v1/sign-in", json={"name": "admin", "password": password}).is_success
