"""Train one scheme and test it, as Weka's command line does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from arfftools.core.arguments import as_texts
from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.core.fitted import Engine
from arfftools.core.learning import Learner
from arfftools.evaluation.labels import short_labels
from arfftools.evaluation.learning_curve import Sizes, learning_curve_of, smaller_sizes
from arfftools.evaluation.sources import Source, data_name
from arfftools.learners.filtered import behind_filters, filtered_learner
from arfftools.report.blocks import Paragraph
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.scores.costs import Costs
from arfftools.scores.text import ENGINE_NAMES
from arfftools.studies.classify_blocks import (
    data_sentence,
    evaluation_sections,
    model_section,
    scheme_listing,
)
from arfftools.studies.classify_findings import Findings, chosen_positive
from arfftools.studies.classify_setting import Setting


def classify(
    scheme: str | Learner,
    train: Source,
    test: Source | None = None,
    *,
    folds: int | None = None,
    split: float | None = None,
    preserve_order: bool = False,
    no_cv: bool = False,
    seed: int = 1,
    class_attribute: int | str | None = None,
    engine: Engine | None = None,
    filters: Sequence[str] = (),
    group: str | None = None,
    costs: Costs | None = None,
    positive: str | None = None,
    learning_curve: Sizes = None,
    predictions: PathLike | None = None,
    save: PathLike | None = None,
    ignore: Sequence[str] = (),
    **reading: Any,
) -> Report:
    """Train a classifier or regressor, and test it. The figures are those that Weka prints.

    Parameters
    ----------
    scheme
        Weka's name and options, such as "J48 -C 0.1", or a learner.
    train, test
        Each is a path, a table or a data frame. Without `test`, `split` or `no_cv`, it cross-validates.
    folds
        The number of folds; 10 by default.
    split, preserve_order
        Train on this percentage of the rows, shuffled unless the order is preserved, and test on the rest.
    no_cv
        Fit once, and score the training rows themselves.
    seed
        Seeds the folds or the split.
    class_attribute
        A name, a position from 0, "first" or "last". By default the data's own, or else the last column.
    engine
        "native", "weka" or "sklearn". By default native where that has the scheme, and otherwise Weka.
    filters
        Filters to run first, in order. They are fitted anew inside each fold.
    group
        A column, such as a patient's id. Rows that share its value stay on one side. It is no feature.
    costs
        A cost matrix: a file in Weka's form, a text such as "[0 1; 5 0]", or an array. Rows are true classes.
    positive
        The class that thresholds and calibration are about. By default the rarest.
    learning_curve
        Percentages of the training rows to train on as well, such as [10, 25, 50].
    predictions
        A file that receives each tested row, followed by its prediction and probabilities.
    save
        A file that receives the model. Like the one that is shown, it is fitted on all the training data.
    ignore
        Columns to drop before anything else.
    **reading
        The options of `read`.

    Returns
    -------
    Report
        Its `results` hold the model's text and the figures, such as `accuracy` and `confusion`.

    Examples
    --------
    >>> arfftools.classify("J48", iris).results["accuracy"]
    0.96
    """
    filters, sizes = as_texts(filters), smaller_sizes(learning_curve)
    learner = _learner(scheme, filters, engine)
    if save is not None and learner.engine == "sklearn":
        raise UsageError("a scikit-learn baseline cannot be saved", hint="leave out --engine sklearn")
    setting = Setting(
        train=train,
        test=test,
        folds=folds,
        split=split,
        preserve_order=preserve_order,
        no_cv=no_cv,
        has_learning_curve=bool(sizes),
        seed=seed,
        class_attribute=class_attribute,
        ignore=as_texts(ignore),
        group=group,
        costs=costs,
        predictions=predictions,
        reading=reading,
    )
    (label,) = short_labels([learner.scheme])
    with setting.reading_twice():
        protocol = setting.protocol([learner])
        sought = chosen_positive(protocol, positive)
        model = learner.fit(protocol.train)
        evaluation, text = protocol.evaluate(learner, model), model.describe()
        setting.write_predictions(protocol, {label: evaluation})
    if save is not None:
        from arfftools.learners.saved import save_model

        save_model(model, save)
    curves = {label: learning_curve_of(learner, protocol, evaluation, sizes, seed)} if sizes else {}
    findings = Findings(protocol, {label: evaluation}, sought, positive is not None, curves)
    options = {"scheme": learner.scheme, "engine": model.engine, "filters": "; ".join(filters) or None}
    facts = {**options, "filters": filters, "tested_by": protocol.description}
    about = [*scheme_listing(learner.scheme), Paragraph(data_sentence(protocol, filters))]
    return Report(
        title=f"{label} on {data_name(train, protocol.train)}",
        subtitle=f"Run by the {ENGINE_NAMES[model.engine]} engine",
        sections=[
            Section("Run information", about),
            model_section(model, text),
            *evaluation_sections(evaluation),
            *findings.sections(),
        ],
        provenance=provenance(
            options | setting.options(protocol), setting.paths, used_weka=model.engine == "weka"
        ),
        results={"model": text, **evaluation.to_dict(), **findings.results_of(label), **facts},
    )


def _learner(scheme: str | Learner, filters: Sequence[str], engine: Engine | None) -> Learner:
    if not isinstance(scheme, Learner):
        return filtered_learner(scheme, filters, engine=engine)
    if engine not in (None, scheme.engine):
        raise UsageError(f"this learner already has the {scheme.engine} engine", hint="leave out the engine")
    return behind_filters(scheme, filters)
