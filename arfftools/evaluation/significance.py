"""Tests of two schemes on one data set, and the correction for making many."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arfftools_native.arrays import Flags, Floats

# Weka takes a deviation up to this for none at all.
_NO_DEVIATION = 1e-6


@dataclass(frozen=True)
class PairedTest:
    """`difference` is the mean of the first sample less the second, and `p` is two-sided."""

    difference: float
    p: float

    def sign(self, level: float) -> int:
        """1 if the first sample is significantly higher, -1 if lower, and otherwise 0."""
        return 0 if self.p > level else 1 if self.difference > 0 else -1


def corrected_t_test(first: Floats, second: Floats, *, test_to_train: float) -> PairedTest:
    """Compare paired scores from overlapping training sets. A pair that holds NaN is left out.

    This is the test of Nadeau and Bengio (Machine Learning 52, 2003), as Weka applies it.
    """
    from scipy.special import stdtr

    differences = first - second
    differences = differences[np.isfinite(differences)]
    if (count := len(differences)) < 2:
        return PairedTest(float(differences.mean()) if count else math.nan, 1.0)
    mean, deviation = float(differences.mean()), float(differences.std(ddof=1))
    if deviation <= _NO_DEVIATION:
        # Weka calls any steady difference significant, even that between two roundings of one number.
        return PairedTest(mean, 0.0 if abs(mean) > _NO_DEVIATION else 1.0)
    t = mean / (deviation * math.sqrt(1 / count + test_to_train))
    return PairedTest(mean, float(2 * stdtr(count - 1, -abs(t))))


def corrected_margin(deviation: float, count: int, test_to_train: float, level: float) -> float:
    """Half the width of a mean's confidence interval, with the correction of `corrected_t_test`."""
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, 1 - level / 2)) * deviation * math.sqrt(1 / count + test_to_train)


@dataclass(frozen=True)
class McNemar:
    """The rows that only the first model got right, those that only the second did, and the two-sided p."""

    only_first: int
    only_second: int
    p: float


def mcnemar_test(first_is_right: Flags, second_is_right: Flags) -> McNemar:
    """The exact test of two models on the same rows."""
    from scipy.special import bdtr

    first, second = (
        int((first_is_right & ~second_is_right).sum()),
        int((second_is_right & ~first_is_right).sum()),
    )
    return McNemar(first, second, min(1.0, 2 * float(bdtr(min(first, second), first + second, 0.5))))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values raised by Holm's method, so that the level holds for all the tests together."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return [min(1.0, p) for p in adjusted.tolist()]
