"""`arfftools associate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from arfftools.cli import options
from arfftools.cli.evaluation_options import Ignore
from arfftools.cli.output import show_report
from arfftools.cli.reading import with_read_options


@with_read_options
def command(
    train: options.Train,
    scheme: Annotated[
        str, typer.Argument(metavar="[SCHEME]", help="A Weka associator and its options.")
    ] = "Apriori",
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", callback=options.file_to_write, help="Write the rules as a table."),
    ] = None,
    engine: options.TwinEngine = None,
    ignore: Ignore = None,
    as_json: options.AsJson = False,
    report: options.ReportPaths = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Find association rules, such as which goods are bought together.

    Example: arfftools associate "Apriori -N 20 -C 0.8" -t baskets.arff -o rules.csv
    """
    from arfftools.studies.associate import associate

    found = associate(scheme, train, output=output, engine=engine, ignore=ignore or (), **reading)
    show_report(found, as_json=as_json, paths=report, wrote=[output])
