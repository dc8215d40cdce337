"""arfftools compare"""

from typing import Annotated, Any

import typer

from arfftools.cli import options
from arfftools.cli.evaluation_options import Engines, Filters, Ignore, PreserveOrder, Schemes, Split
from arfftools.cli.output import say, show_report
from arfftools.cli.reading import with_read_options
from arfftools.core.errors import ArffToolsError, UsageError


@with_read_options
def command(
    schemes: Schemes,
    train: options.Train,
    test: options.Test = None,
    folds: options.Folds = None,
    split: Split = None,
    preserve_order: PreserveOrder = False,
    class_attribute: Annotated[
        str | None,
        typer.Option(
            "-c", "--class", help="The class: first, last, a position or a name. Clusterers need none."
        ),
    ] = None,
    seed: options.Seed = 1,
    filters: Filters = None,
    engines: Engines = None,
    check: Annotated[
        bool, typer.Option("--check", help="Exit with 1 if a native scheme and its Weka twin disagree.")
    ] = False,
    ignore: Ignore = None,
    as_json: options.AsJson = False,
    report: options.ReportPaths = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Run schemes natively and in Weka, side by side.

    All get the very same rows. The report shows scores, times and whether the engines agree, with
    scikit-learn's classifiers as baselines if it is installed. Clusterers can be compared too.

    Example: arfftools compare J48 NaiveBayes InfoGainTree -t train.arff -T test.arff --check --report out.pdf
    """
    from arfftools.studies.compare import compare

    chosen: Any = [engine.value for engine in engines or ()]
    if check and chosen and not {"native", "weka"} <= set(chosen):
        raise UsageError("--check needs both the native and the Weka engine", hint="leave out --engine")
    found = compare(
        schemes,
        train,
        test,
        folds=folds,
        split=split,
        preserve_order=preserve_order,
        seed=seed,
        class_attribute=class_attribute,
        engines=chosen,
        filters=filters or (),
        ignore=ignore or (),
        **reading,
    )
    show_report(found, as_json=as_json, paths=report)
    if check:
        if found.results["agrees"] is False:
            raise ArffToolsError("the check failed: the native engine does not match Weka")
        say("Check passed." if found.results["agrees"] else "Nothing was checked: no scheme had a twin.")
