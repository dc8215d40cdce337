"""One evaluation or one model as report blocks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np

from arfftools.core.learning import Model
from arfftools.core.numbers import weka_number
from arfftools.core.plurals import counted
from arfftools.evaluation.labels import short_labels
from arfftools.evaluation.protocols import Protocol
from arfftools.learners.filtered import FilteredModel
from arfftools.report.blocks import Block, Chart, Grid, Listing, Matrix, Series, TreeDrawing
from arfftools.report.content import Section
from arfftools.scores.evaluation import Evaluation
from arfftools.scores.text import class_details_text, confusion_text, fixed, summary_text
from arfftools_native.arrays import Floats

ROC_AXES = ("False positive rate", "True positive rate")

_MOST_CURVES = 6
_MOST_POINTS = 2000
_WIDEST_HEADING = 60
_CLASS_COLUMNS = {
    "Precision": "precision",
    "Recall": "recall",
    "F": "f_measure",
    "FP rate": "false_positive_rate",
    "MCC": "mcc",
    "ROC area": "roc_area",
    "PRC area": "prc_area",
}


def scheme_listing(scheme: str) -> list[Block]:
    """The scheme in full, if its label has left something out."""
    return [] if short_labels([scheme]) == [scheme] else [Listing(scheme, "The scheme in full.")]


def model_section(model: Model, text: str) -> Section:
    return Section("Classifier model (full training set)", [*tree_drawing(model), Listing(text)])


def evaluation_sections(evaluation: Evaluation) -> list[Section]:
    """Weka's own text, under Weka's headings, and for pages the charts."""
    summary = Section("Summary", [Listing(summary_text(evaluation))])
    if not evaluation.is_nominal:
        return [summary, Section("Predictions", [fit_chart(evaluation)])]
    figures: list[Block] = [
        confusion_matrix(evaluation, "Confusion matrix."),
        *roc_chart(evaluation, "ROC curves."),
    ]
    return [
        summary,
        Section("Detailed Accuracy By Class", [Listing(class_details_text(evaluation))]),
        Section("Confusion Matrix", [Listing(confusion_text(evaluation))]),
        Section("Charts", figures, in_terminal=False),
    ]


def score_cells(found: Evaluation) -> dict[str, str]:
    """The main figures, by their columns' headings."""
    if not found.is_nominal:
        errors = {"Correlation": found.correlation, "MAE": found.mae, "RMSE": found.rmse}
        relative = {} if found.truth.priors is None else {"RRSE": f"{fixed(found.rrse, 2)}%"}
        return {name: fixed(value, 4) for name, value in errors.items()} | relative
    return {
        "Accuracy": f"{fixed(100 * found.accuracy, 2)}%",
        "Kappa": fixed(found.kappa, 4),
        "Weighted F": fixed(found.weighted_average.f_measure, 3),
        "ROC area": fixed(found.weighted_average.roc_area, 3),
    } | ({} if found.truth.costs is None else _cost_cells(found))


def _cost_cells(found: Evaluation) -> dict[str, str]:
    return {"Total cost": weka_number(found.total_cost, 4), "Average cost": fixed(found.average_cost, 4)}


def data_sentence(protocol: Protocol, filters: Sequence[str] = ()) -> str:
    """What was learned from, what was predicted, and how it was tested."""
    table, target = protocol.train, protocol.train.class_attribute
    kind = f"has {counted(len(target.labels), 'label')}" if target.is_nominal else "is numeric"
    filtering = f" Filtered by {', then '.join(filters)}, fitted on training rows only." if filters else ""
    return (
        f"{counted(len(table), 'training row')} of {counted(len(table.attributes), 'attribute')}. "
        f"The class attribute, {target.name!r}, {kind}. Tested by {protocol.description}.{filtering}"
    )


def class_grid(evaluation: Evaluation, caption: str = "") -> Grid:
    """Precision, recall and the rest, for each class and on average."""
    rows = [
        [
            scores.label,
            f"{scores.support:,.2f}".removesuffix(".00"),
            *(fixed(getattr(scores, field), 3) for field in _CLASS_COLUMNS.values()),
        ]
        for scores in (*evaluation.per_class, evaluation.weighted_average)
    ]
    return Grid(["Class", "Rows", *_CLASS_COLUMNS], rows, caption)


def confusion_matrix(evaluation: Evaluation, caption: str = "") -> Matrix:
    """Long labels give way to letters, as in Weka, so that the columns fit a terminal or a page."""
    rows = columns = evaluation.labels
    if len(rows) <= len(ascii_lowercase) and sum(map(len, rows)) > _WIDEST_HEADING:
        columns = tuple(ascii_lowercase[: len(rows)])
        rows = tuple(f"{letter} = {label}" for letter, label in zip(columns, rows, strict=True))
    return Matrix(evaluation.confusion.round(2).tolist(), rows, columns, caption=caption)


def roc_chart(evaluation: Evaluation, caption: str = "") -> list[Chart]:
    """A curve for each class, or for those with the least area; no chart if only one class was tested."""
    areas = {index: scores.roc_area for index, scores in enumerate(evaluation.per_class)}
    drawable = sorted((index for index, area in areas.items() if not math.isnan(area)), key=areas.__getitem__)
    if len(drawable) > _MOST_CURVES:
        caption = f"{caption} The {_MOST_CURVES} classes with the least area.".strip()
    curves = [roc_series(evaluation.labels[i], evaluation, i) for i in sorted(drawable[:_MOST_CURVES])]
    return [Chart(curves, *ROC_AXES, caption)] if curves else []


def roc_series(name: str, evaluation: Evaluation, label: int) -> Series:
    area = fixed(evaluation.per_class[label].roc_area, 3)
    return Series(f"{name} ({area})", *evaluation.curve(label).roc_points())


def fit_chart(evaluation: Evaluation, caption: str = "") -> Chart:
    """Predicted numbers against actual ones, with the line on which they would be equal."""
    actual, predicted = evaluation.truth.actual, evaluation.predicted
    known = np.flatnonzero(np.isfinite(actual + predicted))
    shown = known[:: max(1, math.ceil(len(known) / _MOST_POINTS))]
    span = [float(np.nanmin(actual)), float(np.nanmax(actual))]
    points = Series("rows", actual[shown].tolist(), predicted[shown].tolist(), "scatter")
    name = evaluation.truth.class_attribute.name
    return Chart([points, Series("exact", span, span, "dashed")], f"Actual {name}", "Predicted", caption)


def model_blocks(model: Model, name: str) -> list[Block]:
    """A model's text, after its drawing if it is a tree."""
    drawing = tree_drawing(model, f"The tree of {name}.")
    return [*drawing, Listing(model.describe(), f"The model of {name}.")]


def tree_drawing(model: Model, caption: str = "") -> list[TreeDrawing]:
    base = model.base if isinstance(model, FilteredModel) else model
    if not hasattr(base, "outline") or (outline := base.outline()) is None:
        return []
    parents, labels, edges = outline
    return [TreeDrawing(parents, labels, edges, caption)]


def prediction_text(value: float, labels: Sequence[str], distribution: Floats | None = None) -> str:
    """A label, with its probability if `distribution` is given, or a number."""
    if math.isnan(value):
        return "?"
    if not labels:
        return weka_number(value, 6)
    return labels[int(value)] + ("" if distribution is None else f" ({distribution[int(value)]:.6f})")
