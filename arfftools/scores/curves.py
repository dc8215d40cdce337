"""ROC and precision-recall curves of one class against the rest."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from arfftools_native.arrays import Flags, Floats

_DRAWN_POINTS = 120


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """The weight of true and false positives, from none to all, as the threshold falls.

    There is a point just before and just after each positive's score: between them the curve is flat.
    """

    true_positives: Floats
    false_positives: Floats

    @classmethod
    def of(cls, scores: Floats, is_positive: Flags, weights: Floats) -> ThresholdCurve:
        falling = -scores
        positives, negatives = (_ranked(falling[side], weights[side]) for side in (is_positive, ~is_positive))
        ranks = positives[0]
        is_new = np.ones(len(ranks), dtype=bool)
        is_new[1:] = ranks[1:] != ranks[:-1]
        return cls(_corners(*positives, ranks[is_new]), _corners(*negatives, ranks[is_new]))

    @property
    def roc_area(self) -> float:
        """The chance that a positive outscores a negative, ties counting half. NaN without one of each."""
        pairs = self.true_positives[-1] * self.false_positives[-1]
        return float(np.trapezoid(self.true_positives, self.false_positives) / pairs) if pairs else math.nan

    def roc_points(self) -> tuple[list[float], list[float]]:
        """False and true positive rates, thinned for drawing."""
        found, wrong = self._thinned()
        return _rounded(wrong / wrong[-1]), _rounded(found / found[-1])

    def prc_points(self) -> tuple[list[float], list[float]]:
        """Recall and precision, thinned for drawing. The first precision holds from a recall of zero."""
        found, wrong = self._thinned()
        flagged = np.flatnonzero(found + wrong)
        precision = found[flagged] / (found + wrong)[flagged]
        return _rounded(np.append(0, found[flagged] / found[-1])), _rounded(
            np.append(precision[0], precision)
        )

    def _thinned(self) -> tuple[Floats, Floats]:
        """Points that are evenly spread along the ROC curve, with both ends of each long stretch."""
        found, wrong = self.true_positives, self.false_positives
        ends = np.searchsorted(found / found[-1] + wrong / wrong[-1], np.linspace(0, 2, _DRAWN_POINTS))
        kept = np.flatnonzero(np.bincount(np.append(ends, np.maximum(ends - 1, 0))))
        return found[kept], wrong[kept]


def _ranked(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The values in order, and the weight that lies before each position."""
    if not (weights == 1).all():
        order = values.argsort()
        return values[order], np.append(0.0, weights[order].cumsum())
    return np.sort(values), np.arange(len(values) + 1.0)  # Sorting is several times quicker than argsort.


def _corners(values: Floats, totals: Floats, thresholds: Floats) -> Floats:
    positions = np.zeros(2 * len(thresholds) + 2, dtype=np.intp)
    positions[1:-1:2] = values.searchsorted(thresholds, "left")
    positions[2:-1:2] = values.searchsorted(thresholds, "right")
    positions[-1] = len(values)
    return totals[positions]


def _rounded(values: Floats) -> list[float]:
    return [round(value, 4) for value in values.tolist()]
