from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.options import AsJson
from arfftools.cli.output import print_json
from arfftools.cli.reading import with_read_options
from arfftools.formats.options import ReadOptions


@with_read_options
def command(
    file: Annotated[Path, typer.Argument(help="A data file in any format, or - for standard input.")],
    *,
    class_attribute: Annotated[
        str | None, typer.Option("-c", "--class", help="The class, if not the file's own or the last.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="List every attribute of a wide file.")] = False,
    as_json: AsJson = False,
    reading: ReadOptions,
) -> None:
    """Show types, missing values, ranges, histograms and class balance.

    Example: arfftools info iris.arff
    """
    from arfftools.cli.summaries import summary_fields, summary_text
    from arfftools.formats.files import read_batches
    from arfftools.prepare.summary import summarize

    if class_attribute is not None:
        reading["class_attribute"] = class_attribute
    summary = summarize(read_batches(file, **reading))
    if as_json:
        print_json(summary_fields(summary))
    else:
        typer.echo(summary_text(summary, everything=everything))
