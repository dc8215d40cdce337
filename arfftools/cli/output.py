"""Results go to stdout; everything else goes to stderr."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from arfftools.core.printable import printable

if TYPE_CHECKING:
    from arfftools.report.model import Report


def say(message: str) -> None:
    """Tell the user what was done."""
    typer.echo(printable(message), err=True)


def print_json(data: object) -> None:
    """Print strict JSON: NumPy values become plain ones, and NaN and infinities become null."""
    from arfftools.report.run_file import to_json

    typer.echo(to_json(data))


def show_report(
    report: Report, *, as_json: bool, paths: Iterable[Path] | None, wrote: Iterable[Path | None] = ()
) -> None:
    """Print a report, as text or JSON, and write it to each of `paths`. `wrote` are its other files."""
    from arfftools.report.run_file import run_document

    if as_json:
        print_json(run_document(report, with_pictures=False))
    else:
        typer.echo(str(report))
    for path in filter(None, wrote):
        say(f"Wrote {path}")
    for path in paths or ():
        report.save(path)
        say(f"Wrote {path}")
