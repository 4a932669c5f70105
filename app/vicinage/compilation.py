"""numba's `njit`, with a cache that cannot go stale.

numba compiles callees and constants into their caller, yet looks only at the caller's own file to
decide whether its cached code still holds. After an upgrade, that would run the old callee.
"""

import ast
import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

import numba

_PACKAGE = Path(__file__).parent
_Function = TypeVar("_Function", bound=Callable[..., object])


def njit(**options: object) -> Callable[[_Function], _Function]:
    def compile_lazily(function: _Function) -> _Function:
        # The cache's files are named after the function.
        function.__qualname__ += f"_{_digest(Path(inspect.getfile(function)))}"
        return numba.njit(**options)(function)

    return compile_lazily


@cache
def _digest(source: Path) -> str:
    """Of this file and of every file in the package that it imports, at any remove."""
    found, unread = {source}, [source]
    while unread:
        new = _imports(unread.pop()) - found
        found |= new
        unread += new
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sorted(found))).hexdigest()[:12]


@cache
def _imports(source: Path) -> set[Path]:
    """Compiled code sees only a module's globals, so only the imports at its top matter."""
    names = []
    for statement in ast.parse(source.read_bytes()).body:
        match statement:
            case ast.Import(aliases):
                names += [alias.name for alias in aliases]
            case ast.ImportFrom(str(module), aliases):
                names += [module, *(f"{module}.{alias.name}" for alias in aliases)]
    own = [name.split(".")[1:] for name in names if name.startswith(f"{_PACKAGE.name}.")]
    places = [_PACKAGE.joinpath(*parts) for parts in own]
    candidates = (file for at in places for file in (at.with_suffix(".py"), at / "__init__.py"))
    return {file for file in candidates if file.is_file()}
