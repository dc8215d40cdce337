"""`arfftools select`."""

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
    evaluator: Annotated[
        str, typer.Argument(help="Any of Weka's attribute evaluators, with its options.")
    ] = "CfsSubsetEval",
    search: Annotated[
        str | None,
        typer.Option(metavar="SEARCH", help="A search and its options.  [default: BestFirst, or Ranker]"),
    ] = None,
    class_attribute: options.ClassAttribute = None,
    folds: Annotated[
        int | None, typer.Option("-x", "--folds", min=2, help="Choose again in each of this many folds.")
    ] = None,
    seed: options.Seed = 1,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            callback=options.file_to_write,
            help="Write the chosen attributes and the class.",
        ),
    ] = None,
    engine: options.TwinEngine = None,
    ignore: Ignore = None,
    as_json: options.AsJson = False,
    report: options.ReportPaths = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Choose the attributes that matter for the class.

    \b
    Examples:
      arfftools select CfsSubsetEval -t iris.arff -o reduced.arff
      arfftools select "WrapperSubsetEval -B J48" --search GreedyStepwise -t iris.arff -x 10
      arfftools select ReliefFAttributeEval --search "Ranker -N 2" -t iris.arff
    """
    from arfftools.studies.select import select

    found = select(
        evaluator,
        train,
        search=search,
        folds=folds,
        seed=seed,
        output=output,
        engine=engine,
        class_attribute=class_attribute,
        ignore=ignore or (),
        **reading,
    )
    show_report(found, as_json=as_json, paths=report, wrote=[output])
