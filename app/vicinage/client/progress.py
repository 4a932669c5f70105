"""The progress bar of a job, in a terminal, a notebook or a log."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar

from vicinage.progress import Progress


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    console = Console(stderr=True)
    drawn = console.is_terminal or console.is_jupyter
    step_column = TextColumn("{task.description}", markup=False)
    columns = (title, BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), step_column)
    with Bar(*columns, console=console, transient=True, disable=not drawn) as bar:
        task = bar.add_task("", total=1)

        def report(share: float, step: str) -> None:
            if not drawn and step != bar.tasks[0].description:
                console.out(f"{title} {share:4.0%} {step}", highlight=False)
            bar.update(task, completed=share, description=step)

        yield report
