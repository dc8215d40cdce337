"""ROC and precision-recall curves of one class against the rest."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from arfftools_native.arrays import Flags, Floats

_DRAWN_POINTS = 120


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """The weight of true and false positives as the threshold falls past each distinct score, from zero."""

    true_positives: Floats
    false_positives: Floats

    @classmethod
    def of(cls, scores: Floats, is_positive: Flags, weights: Floats) -> ThresholdCurve:
        order = np.argsort(-scores)
        last_of_ties = np.flatnonzero(np.diff(scores[order], append=-np.inf))
        positive, negative = (weights * is_positive)[order], (weights * ~is_positive)[order]
        return cls(
            np.append(0.0, positive.cumsum()[last_of_ties]), np.append(0.0, negative.cumsum()[last_of_ties])
        )

    @property
    def roc_area(self) -> float:
        """The chance that a positive outscores a negative, ties counting half. NaN without one of each."""
        pairs = self.true_positives[-1] * self.false_positives[-1]
        return float(np.trapezoid(self.true_positives, self.false_positives) / pairs) if pairs else math.nan

    @property
    def prc_area(self) -> float:
        """Average precision: the sum of steps, not interpolated. NaN without a positive."""
        steps = np.flatnonzero(gained := np.diff(self.true_positives))
        if len(steps) == 0:
            return math.nan
        found, wrong = self.true_positives[steps + 1], self.false_positives[steps + 1]
        return float(np.sum(found / (found + wrong) * (gained[steps] / found[-1])))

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


def _rounded(values: Floats) -> list[float]:
    return [round(value, 4) for value in values.tolist()]
