from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.options import AsJson, ReportPaths
from arfftools.cli.output import print_json, say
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
    report: ReportPaths = None,
    reading: ReadOptions,
) -> None:
    """Show types, missing values, ranges, histograms and class balance.

    A report draws the data: histograms by class, a scatter matrix, correlations and missing values.

    \b
    Examples:
      arfftools info iris.arff
      arfftools info iris.arff --report iris.html
    """
    from arfftools.cli.summaries import summary_fields, summary_text
    from arfftools.formats.files import read, read_batches
    from arfftools.prepare.summary import summarize

    if class_attribute is not None:
        reading["class_attribute"] = class_attribute
    table = read(file, **reading) if report else None
    summary = summarize(read_batches(file, **reading) if table is None else table)
    if as_json:
        print_json(summary_fields(summary))
    else:
        typer.echo(summary_text(summary, everything=everything))
    if report and table is not None:
        from arfftools.studies.info import report_on

        drawn = report_on(table, summary, file)
        for path in report:
            drawn.save(path)
            say(f"Wrote {path}")
