"""The product runs outside the checkout, installed from a wheel and from a git URL."""

import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.support.blocks import grid_blocks
from tests.support.stack import Stack

ROOT = Path(__file__).parents[2]
UV = find_uv_bin()

pytestmark = pytest.mark.skipif(
    not (shutil.which("git") and (ROOT / ".git").exists()), reason="needs a git checkout"
)


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A clean repository of the working tree, so with no built page in it."""
    folder = tmp_path_factory.mktemp("repository")
    git = ["git", f"--git-dir={folder / '.git'}", f"--work-tree={ROOT}"]
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    run("git", "init", cwd=folder)
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, *author, "commit", "--no-gpg-sign", "--message=Snapshot", cwd=ROOT)
    run("git", "checkout", ".", cwd=folder)
    return folder


def wheel(repository, folder):
    """Built by way of the source distribution, which is so tested too."""
    run(UV, "build", "--python", sys.executable, "--out-dir", folder, cwd=repository)
    [built] = folder.glob("*.whl")
    return built


def git_url(repository, folder):
    return f"vicinage @ git+{repository.as_uri()}"


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Shared, so that Python compiles the libraries once."""
    folder = tmp_path_factory.mktemp("environment")
    run(UV, "venv", "--python", sys.executable, folder, cwd=folder.parent)
    return folder


@pytest.mark.parametrize("source", [wheel, git_url])
def test_runs_when_installed_from(source, repository, environment, tmp_path):
    # Pinned as in the lock file, so that a new release of a dependency cannot fail this test.
    pins = tmp_path / "pins.txt"
    pins.write_text(run(UV, "export", "--frozen", "--no-hashes", "--no-emit-project", cwd=ROOT))
    run(UV, "pip", "uninstall", "--python", environment, "vicinage", cwd=tmp_path)
    install = [UV, "pip", "install", "--python", environment, "--constraint", pins]
    run(*install, source(repository, tmp_path), cwd=tmp_path)

    with closing(Stack(command=[environment / "bin/vicinage"])) as stack:
        # The demo and the models would be compiled afresh, and other tests cover them.
        stack.start(wait_for_workers=False)
        grid_blocks(2, 2).to_parquet(stack.folder / "blocks.parquet")
        stack.run("geography", "import", "grid", "blocks.parquet")
        stack.run("study", "create", "pilot", "--geography", "grid")
        assert "Qualtrics" in stack.run("study", "snippet", "pilot").stdout
        for path in ("/admin", "/docs", "/s/pilot"):
            page = stack.http.get(path, follow_redirects=True).raise_for_status()
            script = re.search(r'<script[^>]* src="([^"]+)"', page.text)[1]
            assert "javascript" in stack.http.get(page.url.join(script)).headers["content-type"]
