"""ROC and precision-recall curves of one class against the rest."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from arfftools_native.arrays import Flags, Floats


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

    def roc_points(self, most: int = 200) -> tuple[list[float], list[float]]:
        """False and true positive rates for drawing: up to `most` points, evenly spread along the curve."""
        x, y = self.false_positives / self.false_positives[-1], self.true_positives / self.true_positives[-1]
        kept = np.unique(np.searchsorted(x + y, np.linspace(0, 2, most)))
        return x[kept].round(5).tolist(), y[kept].round(5).tolist()
