"""What happens if a row is called positive whenever that class's probability reaches a threshold."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from arfftools.scores.metrics import Scores, ratio
from arfftools_native.arrays import Floats, Indices

_ROUND_THRESHOLDS = np.arange(1, 10) / 10
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class AtThreshold:
    """Sums of row weights, and what follows from them. `total_cost` is NaN without costs."""

    threshold: float
    true_positives: float
    false_positives: float
    false_negatives: float
    precision: float
    recall: float
    f_measure: float
    total_cost: float


@dataclass(frozen=True)
class Thresholds:
    """`table` has the round thresholds and the two best of all. Of equally good ones, the highest counts."""

    label: str
    table: list[AtThreshold]
    best_f: AtThreshold
    cheapest: AtThreshold | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class CalibrationBin:
    """Rows with like probabilities: their weight, their mean probability, and the share that are positive."""

    weight: float
    predicted: float
    observed: float


def thresholds_of(scores: Scores, label: int) -> Thresholds:
    """A row below the threshold gets the likeliest of the other classes, which matters only to its cost."""
    actual, weights, distributions = _labelled(scores)
    order = np.argsort(-distributions[:, label])
    falling, is_positive = distributions[order, label], actual == label

    def running(values: Floats) -> Floats:
        """The sum over the first 0, 1, 2... rows, from the likeliest down."""
        return np.append(0.0, (values * weights)[order].cumsum())

    found, wrong = running(is_positive * 1.0), running(~is_positive * 1.0)
    with np.errstate(all="ignore"):
        f_measures, costs = 2 * found / (found + wrong + found[-1]), np.full(len(found), np.nan)
    if (matrix := scores.truth.costs) is not None:
        otherwise = np.where(np.arange(len(matrix)) == label, -1, distributions).argmax(axis=1)
        spared = running(matrix[actual, otherwise])
        costs = running(matrix[actual, label]) + (spared[-1] - spared)

    def at(threshold: float) -> AtThreshold:
        count = np.searchsorted(-falling, -threshold, "right")
        tp, fp, positives = float(found[count]), float(wrong[count]), float(found[-1])
        rates = ratio(tp, tp + fp), ratio(tp, positives), float(f_measures[count])
        return AtThreshold(threshold, tp, fp, positives - tp, *rates, float(costs[count]))

    def best(merits: Floats) -> AtThreshold:
        bounds = np.concatenate([[1.0 if falling[0] < 1 else falling[0] + 0.015], falling, [-1.0]])
        count = np.where(bounds[:-1] > bounds[1:], np.nan_to_num(merits), -np.inf).argmax()
        return at(_roundest(float(bounds[count + 1]), float(bounds[count])))

    best_f, cheapest = best(f_measures), None if matrix is None else best(-costs)
    shown = {*_ROUND_THRESHOLDS.tolist(), *(each.threshold for each in (best_f, cheapest) if each)}
    return Thresholds(scores.labels[label], list(map(at, sorted(shown))), best_f, cheapest)


def calibration_of(scores: Scores, label: int) -> list[CalibrationBin]:
    """The tenths of the range of probabilities that hold any rows."""
    actual, weights, distributions = _labelled(scores)
    shares = distributions[:, label]
    bins = np.searchsorted(np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1], shares)
    sums = (np.bincount(bins, weights * each).tolist() for each in (1, shares, actual == label))
    return [CalibrationBin(all_, p / all_, hit / all_) for all_, p, hit in zip(*sums, strict=True) if all_]


def _labelled(scores: Scores) -> tuple[Indices, Floats, Floats]:
    known = ~np.isnan(scores.truth.actual)
    distributions = np.fmax(scores.distributions[known], 0)
    return scores.truth.actual[known].astype(np.intp), scores.truth.weights[known], distributions


def _roundest(below: float, highest: float) -> float:
    """The number with the fewest decimals that is above `below` and at most `highest`."""
    candidates = (math.floor(highest * 10**decimals) / 10**decimals for decimals in range(17))
    return next((each for each in candidates if below < each <= highest), highest)
