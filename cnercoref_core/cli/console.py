"""Everything but results goes to standard error."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from cnercoref_core.hooks import Progress


def note(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    note(f"warning: {warning}" for warning in warnings)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar for each task on a terminal, and a line at every tenth in a log. Nothing loads until work is reported."""
    with ExitStack() as stack:
        bars: Any = None
        shown: dict[str, Any] = {}

        def report(task: str, done: int, total: int) -> None:
            nonlocal bars
            if not sys.stderr.isatty():
                tenth = 10 * done // max(total, 1)
                if shown.get(task) != tenth:
                    shown[task] = tenth
                    note([f"{task}: {done:,} of {total:,}"])
                return
            if bars is None:
                from rich import progress
                from rich.console import Console

                columns = (
                    progress.TextColumn("{task.description}", markup=False),
                    progress.BarColumn(),
                    progress.MofNCompleteColumn(),
                    progress.TimeRemainingColumn(),
                )
                bars = stack.enter_context(
                    progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
                )
            if task not in shown:
                shown[task] = bars.add_task(task, total=total)
            bars.update(shown[task], completed=done, total=total)

        yield report
