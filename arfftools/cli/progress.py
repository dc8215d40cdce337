"""Progress on stderr: bars in a terminal, an occasional line elsewhere, and nothing for quick work."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from arfftools.core.printable import printable
from arfftools.core.progress import Advance, listening

_SECONDS_BEFORE_BARS = 0.7
_SECONDS_BETWEEN_LINES = 10.0


@dataclass(eq=False)
class _Job:
    description: str
    total: float | None
    done: float = 0.0
    started: float = field(default_factory=time.monotonic)

    def advance(self, amount: float) -> None:
        self.done += amount

    def status(self) -> str:
        share = f"{min(self.done / self.total, 1):.0%}, " if self.total else ""
        return f"{share}{time.monotonic() - self.started:.0f} s"


@contextmanager
def show_progress() -> Iterator[None]:
    """Show on stderr the progress of long work. Without this, Python calls work silently.

    Returns
    -------
    context manager
        Progress is shown for the calls inside its `with` block.

    Examples
    --------
    >>> with arfftools.show_progress():
    ...     report = arfftools.classify("J48", iris)
    """
    jobs: list[_Job] = []
    finished = threading.Event()
    display = threading.Thread()

    @contextmanager
    def listen(description: str, total: float | None) -> Iterator[Advance]:
        nonlocal display
        jobs.append(job := _Job(printable(description), total))
        if not display.is_alive():
            finished.clear()
            draw = _draw_bars if sys.stderr.isatty() else _print_lines
            (display := threading.Thread(target=draw, args=(jobs, finished), daemon=True)).start()
        try:
            yield job.advance
        finally:
            jobs.remove(job)
            if not jobs:
                stop()

    def stop() -> None:
        finished.set()
        if display.is_alive():
            display.join()

    try:
        with listening(listen):
            yield
    finally:
        stop()  # A job inside an abandoned generator has not ended yet.


def _print_lines(jobs: list[_Job], finished: threading.Event) -> None:
    while not finished.wait(_SECONDS_BETWEEN_LINES):
        shown = sorted(jobs, key=lambda job: job.total is None)[:1]  # The outermost that knows its share.
        sys.stderr.write("".join(f"{job.description}: {job.status()}\n" for job in shown))


def _draw_bars(jobs: list[_Job], finished: threading.Event) -> None:
    if finished.wait(_SECONDS_BEFORE_BARS):
        return
    from rich.console import Console
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    def bars() -> Table:
        grid = Table.grid(padding=(0, 2))
        for job in list(jobs):
            grid.add_row(Text(job.description), ProgressBar(job.total, job.done, 30), job.status())
        return grid

    with Live(console=Console(stderr=True), transient=True, redirect_stdout=False, get_renderable=bars):
        finished.wait()
