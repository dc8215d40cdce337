"""Sums as Weka forms them: from 0, so that none is minus zero."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Floats


def in_order(terms: NDArray[Any]) -> float:
    """A sum from left to right, so that what ties in Weka ties here. NumPy's own adds in pairs."""
    return 0.0 + float(terms.cumsum()[-1]) if len(terms) else 0.0


def sums_in_order(terms: NDArray[Any], axis: int) -> Floats:
    """`in_order` along one axis of an array."""
    sums: Floats = 0 + terms.cumsum(axis).take(-1, axis)
    return sums


def weight_in_order(weights: Floats, *, start: float) -> float:
    """`start`, and then each of `weights` added in turn."""
    return in_order(np.append(start, weights)) if np.count_nonzero(weights != 1) else start + len(weights)
