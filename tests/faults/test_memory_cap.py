"""Past each stated limit comes a clear refusal, from processes that have little memory to spare."""

import gzip
import resource
import zipfile

import psutil
import pytest

from tests.support.respondents import Visitor
from tests.support.stack import wait_until
from vicinage.client.jobs import JobFailed
from vicinage.errors import InvalidInput, TooLarge
from vicinage.files.archives import MAX_UNPACKED_BYTES
from vicinage.files.tables.limits import MAX_BYTES
from vicinage.jobs.broker import QUEUES
from vicinage.studies.respondent_schemas import MAX_BLOCKS

HEADROOM = 256 * 2**20
MEBIBYTE = b"0\n" * 2**19


@pytest.fixture(scope="module", autouse=True)
def capped(stack):
    """The system refuses the API and the worker whatever more they ask for."""
    worker = psutil.Process(stack.pids["worker"])
    wait_until(lambda: len(worker.children()) == len(QUEUES))  # Its stand-ins have left.
    processes = [psutil.Process(stack.pids["api"]), *worker.children(recursive=True)]
    usual = resource.getrlimit(resource.RLIMIT_DATA)
    for process in processes:
        process.rlimit(resource.RLIMIT_DATA, (process.memory_info().data + HEADROOM, usual[1]))
    yield
    for process in processes:
        assert process.is_running()
        process.rlimit(resource.RLIMIT_DATA, usual)


def test_an_upload_of_undeclared_length(client):
    with pytest.raises(TooLarge, match="VICINAGE_MAX_UPLOAD"):
        client.request("POST", "/files", params={"name": "a.csv"}, content=iter([MEBIBYTE] * 400))
    assert list(client.items("/files")) == []


def test_a_gzip_file_that_unpacks_to_too_much(client, tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(MEBIBYTE) * (MAX_BYTES // 2**20 + 1))
    with pytest.raises(JobFailed, match="unpacks to more than"):
        client.import_drawings("small", tmp_path / "a.csv.gz")


def test_a_zip_file_that_unpacks_to_too_much(client, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("blocks.shp", MEBIBYTE)
        # The declared size is what counts: Python never unpacks more than that.
        archive.getinfo("blocks.shp").file_size = MAX_UNPACKED_BYTES + 1
    with pytest.raises(JobFailed, match="unpacks to more than"):
        client.run("geography_import", name="swollen", file=tmp_path / "a.zip")


@pytest.mark.parametrize("blocks", [[0] * (MAX_BLOCKS + 1), [-1] * 1_000_000], ids=["one", "far"])
def test_too_many_blocks_in_a_drawing(stack, blocks):
    visitor = Visitor(stack.http, "small", preview=True)
    for reply in (visitor.try_submit(blocks, home=0), visitor.save(1, [0, *blocks])):
        assert reply.status_code == 422
        assert f"at most {MAX_BLOCKS}" in reply.json()["error"]["message"]


@pytest.mark.parametrize(
    "formula",
    [" * ".join(f"x{n}" for n in range(60)), " + ".join(f"x{n}" for n in range(201))],
    ids=["product", "sum"],
)
def test_too_many_terms_in_a_formula(client, formula):
    with pytest.raises(TooLarge, match="terms"):
        client.submit("fit", study="small", model=formula)


def test_too_many_draws(client):
    with pytest.raises(InvalidInput, match=r"draws: .* less than or equal to 20000"):
        client.submit("fit", study="small", draws=10**9)


@pytest.mark.parametrize("opening", [b"[", b'{"a":'])
def test_json_that_is_nested_too_deeply(stack, opening):
    reply = stack.http.post("/api/v1/draw/small/visits", content=opening * 800_000)
    assert reply.status_code == 422
    assert "recursion limit" in reply.json()["error"]["message"]
