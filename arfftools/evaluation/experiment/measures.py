"""What is recorded for each fold, under the names that Weka's Experimenter gives it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from arfftools.core.errors import UsageError, suggestion
from arfftools.scores.evaluation import Evaluation
from arfftools.scores.metrics import ratio

TRAINING_SIZE, TESTING_SIZE = "Number_of_training_instances", "Number_of_testing_instances"


@dataclass(frozen=True)
class Measure:
    """`better` is 1 if more is better and -1 if less is. `needs` is the kind of class, if it matters."""

    name: str
    of: Callable[[Evaluation], float]
    needs: Literal["nominal", "numeric"] | None
    better: int = 1
    decimals: int = 4


MEASURES = (
    Measure("Number_correct", lambda e: e.correct, "nominal", 1, 2),
    Measure("Number_incorrect", lambda e: e.incorrect, "nominal", -1, 2),
    Measure("Number_unclassified", lambda e: e.unclassified, None, -1, 2),
    Measure("Percent_correct", lambda e: ratio(100 * e.correct, e.total), "nominal", 1, 2),
    Measure("Percent_incorrect", lambda e: ratio(100 * e.incorrect, e.total), "nominal", -1, 2),
    Measure("Kappa_statistic", lambda e: e.kappa, "nominal"),
    Measure("Correlation_coefficient", lambda e: e.correlation, "numeric"),
    Measure("Mean_absolute_error", lambda e: e.mae, None, -1),
    Measure("Root_mean_squared_error", lambda e: e.rmse, None, -1),
    Measure("Relative_absolute_error", lambda e: e.rae, None, -1, 2),
    Measure("Root_relative_squared_error", lambda e: e.rrse, None, -1, 2),
    Measure("IR_precision", lambda e: e.per_class[0].precision, "nominal"),
    Measure("IR_recall", lambda e: e.per_class[0].recall, "nominal"),
    Measure("F_measure", lambda e: e.per_class[0].f_measure, "nominal"),
    Measure("Matthews_correlation", lambda e: e.per_class[0].mcc, "nominal"),
    Measure("Area_under_ROC", lambda e: e.per_class[0].roc_area, "nominal"),
    Measure("Area_under_PRC", lambda e: e.per_class[0].prc_area, "nominal"),
    Measure("Weighted_avg_F_measure", lambda e: e.weighted_average.f_measure, "nominal"),
    Measure("Weighted_avg_area_under_ROC", lambda e: e.weighted_average.roc_area, "nominal"),
)
COLUMNS = (TRAINING_SIZE, TESTING_SIZE, *(measure.name for measure in MEASURES))

_SHORT_NAMES = {
    "accuracy": "Percent_correct",
    "kappa": "Kappa_statistic",
    "correlation": "Correlation_coefficient",
    "mae": "Mean_absolute_error",
    "rmse": "Root_mean_squared_error",
    "rae": "Relative_absolute_error",
    "rrse": "Root_relative_squared_error",
}


def measure_named(name: str) -> Measure:
    """By Weka's name in any letter case, or by a short one such as accuracy or rmse."""
    spelling = name.strip().casefold().replace(" ", "_").replace("-", "_")
    for measure in MEASURES:
        if _SHORT_NAMES.get(spelling, spelling).casefold() == measure.name.casefold():
            return measure
    known = [measure.name for measure in MEASURES]
    hint = suggestion(name, [*known, *_SHORT_NAMES]) or f"choose among {', '.join(known)}"
    raise UsageError(f"there is no measure {name!r}", hint=hint)


def fold_scores(evaluation: Evaluation, training_rows: int) -> list[float]:
    """One fold's value for each of `COLUMNS`; NaN where a measure does not suit the class."""
    suits = (None, "nominal" if evaluation.is_nominal else "numeric")
    scores = [measure.of(evaluation) if measure.needs in suits else math.nan for measure in MEASURES]
    return [training_rows, evaluation.total, *scores]
