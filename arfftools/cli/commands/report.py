"""`arfftools report`."""

from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.options import OptionalOutputFile
from arfftools.cli.output import say


def command(
    run: Annotated[Path, typer.Argument(metavar="RUN.json", help="A run saved by --report or --json.")],
    output: OptionalOutputFile = None,
) -> None:
    """Render a saved run as PDF, HTML, LaTeX, Markdown, CSV or text.

    Example: arfftools report run.json -o report.pdf
    """
    from arfftools.report.model import blaming_damage, load_report

    report = load_report(run)
    with blaming_damage(run):
        if output is None:
            typer.echo(str(report))
        else:
            report.save(output)
            say(f"Wrote {output}")
