"""arfftools compare"""

from pathlib import Path
from typing import Annotated, Any

import typer

from arfftools.cli import evaluation_options as shared
from arfftools.cli import options
from arfftools.cli.output import say, show_report
from arfftools.cli.reading import with_read_options
from arfftools.core.errors import ArffToolsError, UsageError


@with_read_options
def command(
    schemes: shared.Schemes = None,
    train: shared.OptionalTrain = None,
    test: options.Test = None,
    folds: options.Folds = None,
    split: shared.Split = None,
    preserve_order: shared.PreserveOrder = False,
    class_attribute: Annotated[
        str | None,
        typer.Option(
            "-c", "--class", help="The class: first, last, a position or a name. Clusterers need none."
        ),
    ] = None,
    seed: options.Seed = 1,
    filters: shared.Filters = None,
    engines: shared.Engines = None,
    baselines: Annotated[
        bool, typer.Option("--baselines", help="Also run scikit-learn's tree and naive Bayes.")
    ] = False,
    load: Annotated[
        list[Path] | None, typer.Option("-l", "--load", help="Compare saved models on -T. May be repeated.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Exit with 1 if a native scheme and its Weka twin disagree.")
    ] = False,
    no_cv: shared.NoCv = False,
    group: shared.Group = None,
    costs: shared.Costs = None,
    positive: shared.Positive = None,
    learning_curve: shared.LearningCurve = None,
    predictions: shared.Predictions = None,
    ignore: shared.Ignore = None,
    as_json: options.AsJson = False,
    report: options.ReportPaths = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Run schemes natively and in Weka, side by side.

    All get the very same rows. The report shows scores, times and whether the engines agree, and
    McNemar's test of each pair of schemes. Clusterers can be compared too.

    Example: arfftools compare J48 NaiveBayes InfoGainTree -t train.arff -T test.arff --check --report out.pdf
    """
    scoring: dict[str, Any] = {"costs": costs, "positive": positive, "predictions": predictions}
    scoring |= {"class_attribute": class_attribute, **reading}
    if load:
        from arfftools.studies.classify_saved import compare_models

        shared.refuse_beside_saved_models(
            scheme=schemes,
            train=train,
            folds=folds,
            split=split,
            preserve_order=preserve_order,
            filter=filters,
            group=group,
            learning_curve=learning_curve,
            ignore=ignore,
            engine=engines,
            baselines=baselines,
            check=check,
        )
        if test is None:
            raise UsageError("there are no rows to compare the models on", hint="give test data with -T")
        show_report(compare_models(load, test, **scoring), as_json=as_json, paths=report, wrote=[predictions])
        return
    if not schemes or train is None:
        raise UsageError(
            "compare needs schemes and training data",
            hint="give both, as in: J48 NaiveBayes -t data.arff; or saved models with -l",
        )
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
        engines=chosen,
        baselines=baselines,
        filters=filters or (),
        ignore=ignore or (),
        no_cv=no_cv,
        group=group,
        learning_curve=learning_curve,
        **scoring,
    )
    show_report(found, as_json=as_json, paths=report, wrote=[predictions])
    if check:
        if found.results["agrees"] is False:
            raise ArffToolsError("the check failed: the native engine does not match Weka")
        say("Check passed." if found.results["agrees"] else "Nothing was checked: no scheme had a twin.")
