"""The corrected resampled t-test of Nadeau and Bengio (Machine Learning 52, 2003), as Weka applies it."""

import math
from dataclasses import dataclass

import numpy as np

from arfftools_native.arrays import Floats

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
    """Compare paired scores from overlapping training sets. A pair that holds NaN is left out."""
    differences = first - second
    differences = differences[np.isfinite(differences)]
    if (count := len(differences)) < 2:
        return PairedTest(float(differences.mean()) if count else math.nan, 1.0)
    mean, deviation = float(differences.mean()), float(differences.std(ddof=1))
    if deviation <= _NO_DEVIATION:
        # Weka calls any steady difference significant, even that between two roundings of one number.
        return PairedTest(mean, 0.0 if abs(mean) > _NO_DEVIATION else 1.0)
    return PairedTest(mean, two_sided_p(mean / (deviation * math.sqrt(1 / count + test_to_train)), count - 1))


def two_sided_p(t: float, freedom: int) -> float:
    """The chance that Student's t is this far from zero. For whole `freedom` it is a finite series."""
    angle = math.atan2(abs(t), math.sqrt(freedom))
    is_odd, cosine = freedom % 2, math.cos(angle)
    term, series = cosine if is_odd else 1.0, 0.0
    for power in range(is_odd, freedom - 1, 2):
        series += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    within = math.sin(angle) * series
    return max(0.0, 1 - ((angle + within) * 2 / math.pi if is_odd else within))
