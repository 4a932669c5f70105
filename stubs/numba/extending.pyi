# An intrinsic is called with other arguments than it is defined with.
from collections.abc import Callable
from typing import Any

models: Any
overload: Any
register_model: Any

def intrinsic(definition: Callable[..., object]) -> Callable[..., Any]: ...
