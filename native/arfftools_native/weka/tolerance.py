"""Weka's comparisons, which take numbers within a millionth of each other to be equal."""

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, inlined

TOLERANCE = 1e-6


@inlined
def beats(first: float, second: float) -> bool:
    """Larger by more than the tolerance."""
    return first - second > TOLERANCE


@inlined
def reaches(first: float, second: float) -> bool:
    """Larger, or smaller by less than the tolerance."""
    return second - first < TOLERANCE


@inlined
def majority(counts: Floats) -> int:
    """The heaviest class. A later one must beat the heaviest so far."""
    winner, most = 0, 0.0
    for label in range(len(counts)):
        if beats(counts[label], most):
            winner, most = label, counts[label]
    return winner


def majorities(counts: Floats) -> Indices:
    """The `majority` of each row."""
    winners = np.empty(len(counts), np.intp)
    _majorities.sized(counts.size / 4)(counts, winners)
    return winners


@bare_kernel
def _majorities(counts: Floats, winners: Indices) -> None:
    for row in range(len(counts)):
        winners[row] = majority(counts[row])
