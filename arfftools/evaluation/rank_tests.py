"""Tests of schemes across data sets, after Demšar (Journal of Machine Learning Research 7, 2006)."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from arfftools_native.arrays import Floats

# Means that agree to this many digits are one figure, added up in another order.
_DIGITS = 11
_MOST_FOR_EXACT_P = 50


@dataclass(frozen=True)
class Friedman:
    """Each scheme's average rank, where 1 is best. `statistic` and `p` allow for ties.

    By Nemenyi's test, two schemes differ if their ranks are at least `critical_difference` apart.
    """

    statistic: float
    p: float
    ranks: list[float]
    critical_difference: float


def friedman_test(scores: Floats, level: float) -> Friedman:
    """`scores` are shaped (data sets, schemes), and higher is better."""
    from scipy import stats

    rows, count = scores.shape
    ranks = stats.rankdata(-_relative(scores, np.abs(scores).max(axis=1, keepdims=True)), axis=1)
    centred = ranks - (count + 1) / 2
    spread = float((centred**2).sum())  # Ties shrink this, which is the correction for them.
    statistic = (count - 1) * float((centred.sum(axis=0) ** 2).sum()) / spread if spread else 0.0
    difference = _studentized_range(level, count) * math.sqrt(count * (count + 1) / (12 * rows))
    return Friedman(
        statistic, float(stats.chi2.sf(statistic, count - 1)), ranks.mean(axis=0).tolist(), difference
    )


def wilcoxon_p(first: Floats, second: Floats) -> float:
    """Two-sided signed ranks. Equal pairs are left out. Up to 50 others, p is exact, even with ties."""
    from scipy import stats

    differences = _relative(first - second, np.abs([first, second]).max())
    differences = differences[differences != 0]
    ranks = stats.rankdata(np.abs(differences))
    smaller = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    if len(ranks) > _MOST_FOR_EXACT_P:
        return float(2 * stats.norm.cdf(smaller, ranks.sum() / 2, math.sqrt((ranks**2).sum()) / 2))
    # SciPy tries every choice of signs once there are ties, which takes seconds for each pair of schemes.
    chances = np.zeros(int(2 * ranks.sum()) + 1)  # Of each sum of doubled ranks, which are whole.
    chances[0] = 1
    for step in (2 * ranks).astype(np.intp):
        chances = (chances + np.roll(chances, step)) / 2
    return min(1.0, 2 * float(chances[: int(2 * smaller) + 1].sum()))


@functools.cache
def _studentized_range(level: float, count: int) -> float:
    from scipy import stats

    return float(stats.studentized_range.isf(level, count, math.inf))


def _relative(values: Floats, scale: Floats) -> Floats:
    return np.round(values / np.where(scale > 0, scale, 1), _DIGITS)
