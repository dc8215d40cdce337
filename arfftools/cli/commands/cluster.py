"""`arfftools cluster`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from arfftools.cli.evaluation_options import Ignore
from arfftools.cli.options import AsJson, ReportPaths, Train
from arfftools.cli.output import say, show_report
from arfftools.cli.reading import with_read_options


@with_read_options
def command(
    scheme: Annotated[str, typer.Argument(metavar="SCHEME", help="A Weka clusterer and its options.")],
    train: Train,
    class_attribute: Annotated[
        str | None,
        typer.Option("-c", "--class", help="Leave this attribute out, and score the clusters against it."),
    ] = None,
    engine: Annotated[
        Literal["native", "weka"] | None, typer.Option(help="By default native for SimpleKMeans, else Weka.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="Write the data with each row's cluster.")
    ] = None,
    ignore: Ignore = None,
    as_json: AsJson = False,
    report: ReportPaths = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Cluster a data set with any of Weka's clusterers.

    Example: arfftools cluster "SimpleKMeans -N 3" -t iris.arff -c last
    """
    from arfftools.studies.clustering import cluster

    found = cluster(
        scheme,
        train,
        class_attribute=class_attribute,
        engine=engine,
        output=output,
        ignore=ignore or (),
        **reading,
    )
    show_report(found, as_json=as_json, paths=report)
    if output is not None:
        say(f"Wrote {output}")
