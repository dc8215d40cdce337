"""arfftools classify"""

from pathlib import Path
from typing import Annotated, Any

import typer

from arfftools.cli import evaluation_options as shared
from arfftools.cli import options
from arfftools.cli.output import show_report
from arfftools.cli.reading import with_read_options
from arfftools.core.errors import UsageError


@with_read_options
def command(
    scheme: Annotated[
        str | None, typer.Argument(help='Weka\'s name and options, in quotes: "J48 -C 0.1".')
    ] = None,
    train: shared.OptionalTrain = None,
    test: options.Test = None,
    folds: options.Folds = None,
    split: shared.Split = None,
    preserve_order: shared.PreserveOrder = False,
    class_attribute: options.ClassAttribute = None,
    seed: options.Seed = 1,
    filters: shared.Filters = None,
    save: options.OptionalSaveModel = None,
    load: Annotated[
        Path | None, typer.Option("-l", "--load", help="Print this saved model, and score it on -T.")
    ] = None,
    engine: options.EngineChoice = None,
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
    """Train a classifier or regressor and test it.

    It is tested on the file -T, on a --split, or else by cross-validation with 10 folds, and the figures are
    those that Weka prints.

    Example: arfftools classify "J48 -C 0.25" -t iris.arff -x 10 -d iris.model
    """
    scoring: dict[str, Any] = {"costs": costs, "positive": positive, "predictions": predictions}
    scoring |= {"class_attribute": class_attribute, **reading}
    if load is not None:
        from arfftools.studies.classify_saved import evaluate_model

        shared.refuse_beside_saved_models(
            scheme=scheme,
            train=train,
            folds=folds,
            split=split,
            preserve_order=preserve_order,
            filter=filters,
            group=group,
            learning_curve=learning_curve,
            ignore=ignore,
            save=save,
            engine=engine,
        )
        show_report(evaluate_model(load, test, **scoring), as_json=as_json, paths=report, wrote=[predictions])
        return
    if scheme is None or train is None:
        raise UsageError(
            "classify needs a scheme and training data",
            hint="give both, as in: J48 -t data.arff; or a saved model with -l",
        )
    from arfftools.studies.classify import classify

    found = classify(
        scheme,
        train,
        test,
        folds=folds,
        split=split,
        preserve_order=preserve_order,
        seed=seed,
        engine=engine,
        filters=filters or (),
        save=save,
        ignore=ignore or (),
        no_cv=no_cv,
        group=group,
        learning_curve=learning_curve,
        **scoring,
    )
    show_report(found, as_json=as_json, paths=report, wrote=[predictions, save])
