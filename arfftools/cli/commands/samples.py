from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.options import folder_to_write
from arfftools.cli.output import say


def command(
    names: Annotated[list[str] | None, typer.Argument(metavar="NAME...", help="The samples to copy.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", callback=folder_to_write, help="Copy them into this folder."),
    ] = None,
) -> None:
    """List the small data sets that come with arfftools, or copy them to try commands on.

    With names, they are copied to the current folder. With -o alone, all are copied.

    Example: arfftools samples iris wine
    """
    from arfftools.studies.samples import write_samples
    from arfftools_datasets.samples import SAMPLES

    if not names and output is None:
        typer.echo("\n".join(f"{name:<9}{each.about} {each.credit}" for name, each in SAMPLES.items()))
        return
    say(f"Wrote {', '.join(map(str, write_samples(output or '.', names or ())))}")
