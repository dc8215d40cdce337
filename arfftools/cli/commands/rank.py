from typing import Annotated

import typer

from arfftools.cli import options
from arfftools.cli.output import show_report


def command(
    train: options.Train,
    evaluator: Annotated[
        str, typer.Argument(help="Any of Weka's attribute evaluators, with its options.")
    ] = "InfoGainAttributeEval",
    class_attribute: options.ClassAttribute = "last",
    top: Annotated[int | None, typer.Option("-N", "--top", min=1, help="Show only the best N.")] = None,
    engine: options.EngineChoice = None,
    encoding: options.Encoding = None,
    as_json: options.AsJson = False,
    report: options.ReportPaths = None,
) -> None:
    """Rank attributes by their information gain about the class.

    Example: arfftools rank -t train.arff --top 5
    """
    from arfftools.formats.files import read
    from arfftools.studies.rank import rank_report

    table = read(train, encoding=encoding).with_class(class_attribute)
    result = rank_report(table, evaluator, engine=engine, top=top, inputs=[train])
    show_report(result, as_json=as_json, paths=report)
