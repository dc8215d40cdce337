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
    ] = "InfoGainAttributeEval",
    class_attribute: options.ClassAttribute = None,
    top: Annotated[int | None, typer.Option("-N", "--top", min=1, help="Show only the best N.")] = None,
    engine: options.TwinEngine = None,
    ignore: Ignore = None,
    as_json: options.AsJson = False,
    report: options.ReportPaths = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Rank attributes by their information gain about the class.

    Example: arfftools rank -t train.arff --top 5
    """
    from arfftools.studies.rank import rank_report

    result = rank_report(
        train,
        evaluator,
        engine=engine,
        top=top,
        class_attribute=class_attribute,
        ignore=ignore or (),
        **reading,
    )
    show_report(result, as_json=as_json, paths=report)
