"""arfftools experiment"""

from pathlib import Path
from typing import Annotated, Any

import typer

from arfftools.cli import options
from arfftools.cli.evaluation_options import Engines, Filters, Ignore, Schemes
from arfftools.cli.output import say, show_report
from arfftools.cli.reading import with_read_options
from arfftools.core.errors import DataError


@with_read_options
def command(
    schemes: Schemes,
    data: Annotated[list[Path], typer.Option("-t", "--train", help="Data sets, or folders of them.")],
    runs: Annotated[int, typer.Option("--runs", min=1, help="Repetitions, each with the next seed.")] = 10,
    folds: Annotated[int, typer.Option("-x", "--folds", min=2, help="Folds in each run.")] = 10,
    class_attribute: options.ClassAttribute = None,
    seed: options.Seed = 1,
    filters: Filters = None,
    engines: Engines = None,
    measure: Annotated[
        str | None, typer.Option(help="What to compare: accuracy, kappa, rmse, Area_under_ROC and others.")
    ] = None,
    significance: Annotated[float, typer.Option(help="The t-test's level.")] = 0.05,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="Write a row for each fold, as .csv or .arff.")
    ] = None,
    checkpoint: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep finished work here, even after the end.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster: tcp://HOST:8786.")
    ] = None,
    ignore: Ignore = None,
    as_json: options.AsJson = False,
    report: options.ReportPaths = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Compare schemes over many data sets, with t-tests.

    The folds, means and marks are those of Weka's Experimenter, with the first scheme as the baseline. If it
    is stopped, the same command goes on from where it was.

    Example: arfftools experiment J48 NaiveBayes -t iris.arff -t glass.arff -o folds.csv
    """
    from arfftools.formats.registry import is_data_file
    from arfftools.studies.experiment import experiment

    files = list(filter(is_data_file, schemes))  # After `-t *.arff`, all but the first arrive as schemes.
    chosen: Any = [engine.value for engine in engines or ()]
    found = experiment(
        [scheme for scheme in schemes if scheme not in files],
        [*data, *files],
        runs=runs,
        folds=folds,
        seed=seed,
        class_attribute=class_attribute,
        engines=chosen,
        filters=filters or (),
        measure=measure,
        significance=significance,
        output=output,
        checkpoint=checkpoint,
        scheduler=scheduler,
        ignore=ignore or (),
        **reading,
    )
    show_report(found, as_json=as_json, paths=report)
    if output and found.results["cells"]:
        say(f"Wrote {output}")
    if failures := found.results["failures"]:
        raise DataError(
            f"{len(failures):,} of the cells failed",
            hint="the others are kept, and running the command again repeats only those that failed",
        )
