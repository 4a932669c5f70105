"""How large a table may be. A national survey of 60,000 people by 700 questions fits."""

from vicinage.errors import TooLarge

MAX_BYTES = 1024**3
MAX_COLUMNS = 5_000
MAX_CELLS = 100_000_000


def check_shape(rows: int, columns: int, name: str) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise TooLarge(
            f"{name} is too large: a table may have {MAX_COLUMNS:,} columns and {MAX_CELLS:,}"
            " cells, counting empty ones. Keep only the rows and columns you need.",
            file=name,
        )
