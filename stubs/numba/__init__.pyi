# numba's own stubs lack some of njit's options. With this one, compiled functions keep their types.
from collections.abc import Callable
from typing import Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., object])

types: Any

def njit(**options: object) -> Callable[[_Function], _Function]: ...
