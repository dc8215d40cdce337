"""`arfftools cluster`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from arfftools.cli.evaluation_options import Ignore
from arfftools.cli.options import (
    AsJson,
    OptionalSaveModel,
    ReportPaths,
    Test,
    Train,
    TwinEngine,
    file_to_write,
)
from arfftools.cli.output import show_report
from arfftools.cli.reading import with_read_options


@with_read_options
def command(
    scheme: Annotated[str, typer.Argument(metavar="SCHEME", help="A Weka clusterer and its options.")],
    train: Train,
    test: Test = None,
    class_attribute: Annotated[
        str | None,
        typer.Option("-c", "--class", help="Leave this attribute out, and score the clusters against it."),
    ] = None,
    engine: TwinEngine = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            callback=file_to_write,
            help="Write each row's cluster; with -T, the test rows'.",
        ),
    ] = None,
    save: OptionalSaveModel = None,
    ignore: Ignore = None,
    as_json: AsJson = False,
    report: ReportPaths = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Cluster a data set with any of Weka's clusterers.

    \b
    Examples:
      arfftools cluster "SimpleKMeans -N 3" -t iris.arff -c last
      arfftools cluster EM -t train.arff -T test.arff -d em.model --report clusters.pdf
    """
    from arfftools.studies.clustering import cluster

    found = cluster(
        scheme,
        train,
        test=test,
        class_attribute=class_attribute,
        engine=engine,
        output=output,
        save=save,
        ignore=ignore or (),
        **reading,
    )
    show_report(found, as_json=as_json, paths=report, wrote=[output, save])
