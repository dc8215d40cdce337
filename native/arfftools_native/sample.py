"""Training data in the form that the classifiers' kernels take."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Flags, Floats, Indices

# Unsigned, because numba tests every signed index for counting back from the end.
Positions = NDArray[np.uint32]


class Sample(NamedTuple):
    """A table's rows, of which each fit is given some. The columns in `features` are the ones to learn from.

    `arity` is each column's number of labels, or 0 if it is numeric. Kernels index with `labels` and with
    nominal values, so whoever makes a sample checks that they are in range.
    """

    values: Floats
    labels: Positions
    weights: Floats
    classes: int
    arity: Indices
    features: Indices


def numeric_features(sample: Sample) -> Indices:
    return sample.features.compress(sample.arity[sample.features] == 0)


def nominal_features(sample: Sample) -> Indices:
    return sample.features.compress(sample.arity[sample.features] > 0)


def label_offsets(arity: Indices, features: Indices) -> Indices:
    """Where each column starts in a list of all nominal features' labels, and last that list's length."""
    sizes = np.zeros(len(arity) + 1, np.intp)
    sizes[features + 1] = arity[features]
    return np.cumsum(sizes)


def flags_of(rows: Indices, size: int) -> Flags:
    """Which of `size` rows are among `rows`. Its `flatnonzero` lists them as they lie in memory."""
    flags = np.zeros(size, np.bool_)
    flags[rows] = True
    return flags


def sums_are_exact(weights: Floats) -> bool:
    """Whether these weights, such as whole numbers and halves, add up to the same in any order."""
    scaled = weights * 1024
    return bool(np.all(scaled == np.rint(scaled)) and scaled.sum() < 2**53)
