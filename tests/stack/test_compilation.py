"""Compiled code is cached between starts, and never outlives the source that it came from."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from vicinage import compilation

PACKAGE = Path(compilation.__file__).parent
CALLER = """
from trial import callee
from trial.compilation import njit

@njit(cache=True)
def answer():
    return callee.value()
"""
CALLEE = """
from trial.compilation import njit
from trial.constants import VALUE

@njit(cache=True)
def value():
    return VALUE
"""


def test_a_change_two_files_away_is_compiled_in(tmp_path):
    package = tmp_path / "trial"
    package.mkdir()
    shutil.copy(compilation.__file__, package)
    (package / "caller.py").write_text(CALLER)
    (package / "callee.py").write_text(CALLEE)

    def answer_and_cache_hits(value):
        (package / "constants.py").write_text(f"VALUE = {value}")
        script = "from trial.caller import answer; print(answer(), len(answer.stats.cache_hits))"
        return subprocess.check_output([sys.executable, "-Bc", script], cwd=tmp_path, text=True)

    assert [answer_and_cache_hits(value) for value in (1, 1, 2)] == ["1 0\n", "1 1\n", "2 0\n"]


def test_no_module_goes_round_it():
    direct = re.compile(r"^from numba import .*(jit|vectorize|cfunc)|^import numba$", re.MULTILINE)
    users = [path.name for path in PACKAGE.rglob("*.py") if direct.search(path.read_text())]
    assert users == ["compilation.py"]
