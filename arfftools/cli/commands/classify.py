"""arfftools classify"""

from typing import Annotated, Any

import typer

from arfftools.cli import options
from arfftools.cli.evaluation_options import Filters, Ignore, PreserveOrder, Split
from arfftools.cli.output import say, show_report
from arfftools.cli.reading import with_read_options


@with_read_options
def command(
    scheme: Annotated[str, typer.Argument(help='Weka\'s name and options, in quotes: "J48 -C 0.1".')],
    train: options.Train,
    test: options.Test = None,
    folds: options.Folds = None,
    split: Split = None,
    preserve_order: PreserveOrder = False,
    class_attribute: options.ClassAttribute = None,
    seed: options.Seed = 1,
    filters: Filters = None,
    save: options.OptionalSaveModel = None,
    engine: options.EngineChoice = None,
    ignore: Ignore = None,
    as_json: options.AsJson = False,
    report: options.ReportPaths = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Train a classifier or regressor and test it.

    It is tested on the file -T, on a --split, or else by cross-validation with 10 folds, and the figures are
    those that Weka prints.

    Example: arfftools classify "J48 -C 0.25" -t iris.arff -x 10 -d iris.model
    """
    from arfftools.studies.classify import classify

    found = classify(
        scheme,
        train,
        test,
        folds=folds,
        split=split,
        preserve_order=preserve_order,
        seed=seed,
        class_attribute=class_attribute,
        engine=engine,
        filters=filters or (),
        save=save,
        ignore=ignore or (),
        **reading,
    )
    show_report(found, as_json=as_json, paths=report)
    if save:
        say(f"Wrote {save}")
