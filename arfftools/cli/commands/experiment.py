"""arfftools experiment"""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from arfftools.cli import options
from arfftools.cli.evaluation_options import (
    Costs,
    Engines,
    Filters,
    Group,
    Ignore,
    LearningCurve,
    Schemes,
)
from arfftools.cli.output import say, show_report
from arfftools.cli.reading import with_read_options
from arfftools.core.errors import DataError, UsageError


@with_read_options
def command(
    schemes: Schemes = None,
    data: Annotated[
        list[Path] | None, typer.Option("-t", "--train", help="Data sets, or folders of them.")
    ] = None,
    runs: Annotated[
        int | None, typer.Option("--runs", min=1, help="Repetitions, each with the next seed. 10 by default.")
    ] = None,
    folds: Annotated[
        int | None, typer.Option("-x", "--folds", min=2, help="Folds in each run. 10 by default.")
    ] = None,
    split: Annotated[
        float | None, typer.Option(metavar="PERCENT", help="In place of folds, train on a random share.")
    ] = None,
    class_attribute: options.ClassAttribute = None,
    seed: options.Seed = 1,
    filters: Filters = None,
    engines: Engines = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(help="What to compare, such as accuracy or auc,f1,mcc. May be repeated."),
    ] = None,
    positive: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LABEL", help="The class that AUC or F1 is about, or minority. May be repeated."
        ),
    ] = None,
    group: Group = None,
    costs: Costs = None,
    learning_curve: LearningCurve = None,
    tune: Annotated[
        bool, typer.Option("--tune", help='Choose among the values in "IBk -K {1,3,5}" inside each fold.')
    ] = False,
    significance: Annotated[float, typer.Option(help="The level of the tests.")] = 0.05,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            callback=options.file_to_write,
            help="Write a row for each fold, as .csv or .arff.",
        ),
    ] = None,
    results: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Run nothing, and analyse what -o once wrote.")
    ] = None,
    checkpoint: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            callback=options.folder_to_write,
            help="Keep finished work here, even after the end.",
        ),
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
    """Compare schemes over many data sets, with tests of significance.

    The folds, means and marks are those of Weka's Experimenter, with the first scheme as the baseline. If it
    is stopped, the same command goes on from where it was.

    Example: arfftools experiment J48 NaiveBayes -t data --measure auc,f1 --positive minority --report a.tex
    """
    from arfftools.formats.registry import is_data_file
    from arfftools.studies.experiment import analyze_experiment, experiment

    schemes = schemes or []
    if results is not None:
        settings = (data, runs, folds, split, filters, engines, positive, group, costs, learning_curve, tune)
        if any((*settings, output, checkpoint, scheduler, ignore, seed != 1, class_attribute)):
            raise UsageError(
                "saved results can be analysed again, but not changed",
                hint="with --results, give only labels, --measure, --significance, --json and --report",
            )
        found = analyze_experiment(results, schemes, measure=measure, significance=significance)
        show_report(found, as_json=as_json, paths=report)
        return
    # After `-t *.arff`, all but the first arrive as schemes. pathlib would raise at a very long scheme.
    files = [each for each in schemes if os.path.isfile(each) and is_data_file(each)]  # noqa: PTH113
    chosen: Any = [engine.value for engine in engines or ()]
    found = experiment(
        [scheme for scheme in schemes if scheme not in files],
        [*(data or ()), *files],
        runs=runs or 10,
        folds=folds,
        split=split,
        seed=seed,
        class_attribute=class_attribute,
        engines=chosen,
        filters=filters or (),
        measure=measure,
        positive=positive,
        group=group,
        costs=costs,
        learning_curve=learning_curve,
        tune=tune,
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
