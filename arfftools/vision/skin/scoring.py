"""Comparing found skin with true masks."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import astuple, dataclass

import numpy as np

from arfftools_native.arrays import Flags


@dataclass(frozen=True)
class SkinScore:
    """Pixels of skin found and missed, and other pixels taken for skin and left. 0 over 0 is NaN."""

    tp: int
    fn: int
    fp: int
    tn: int

    @classmethod
    def of(cls, found: Flags, truth: Flags) -> SkinScore:
        tp, skin, marked = (int(np.count_nonzero(pixels)) for pixels in (found & truth, truth, found))
        return cls(tp, skin - tp, marked - tp, truth.size - skin - marked + tp)

    @classmethod
    def pooled(cls, scores: Iterable[SkinScore]) -> SkinScore:
        """All their pixels together, so that a large photo counts for more."""
        return cls(*map(sum, zip(*map(astuple, scores), strict=True)))

    @property
    def precision(self) -> float:
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float:
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> float:
        return _ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def accuracy(self) -> float:
        return _ratio(self.tp + self.tn, sum(astuple(self)))

    @property
    def percentages(self) -> list[float]:
        """TP and FN as percentages of the skin pixels, then FP and TN as percentages of the others."""
        skin, other = self.tp + self.fn, self.fp + self.tn
        return [100 * _ratio(*pair) for pair in zip(astuple(self), (skin, skin, other, other), strict=True)]


def mean_percentages(scores: Iterable[SkinScore]) -> list[float]:
    """`percentages` averaged over photos. A photo without pixels of a class has no say in its rates."""
    rates = np.array([score.percentages for score in scores]).T
    return [_ratio(float(np.nansum(rate)), int(np.count_nonzero(~np.isnan(rate)))) for rate in rates]


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan
