"""Training data in the form that the classifiers' kernels take."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Flags, Floats, Indices, StoredCells
from arfftools_native.runtime.allocation_free import inlined

_CELLS_PER_BLOCK = 2_000_000

# Unsigned, because numba tests every signed index for counting back from the end.
Positions = NDArray[np.uint32]


class Sample(NamedTuple):
    """A table's rows, of which each fit is given some. The columns in `features` are the ones to learn from.

    `arity` is each column's number of labels, or 0 if it is numeric. Kernels index with `labels` and with
    nominal values, so whoever makes a sample checks that they are in range. A sparse sample has its cells
    in `stored`, and no columns in `values`.
    """

    values: Floats
    labels: Positions
    weights: Floats
    classes: int
    arity: Indices
    features: Indices
    stored: StoredCells | None = None


@inlined
def cell(values: Floats, stored: StoredCells | None, row: int, column: int) -> float:
    """One cell of a sample. The compiler drops the sparse case from the code for dense ones."""
    if stored is None:
        return float(values[row, column])
    return stored_cell(stored, row, column)


@inlined
def stored_cell(stored: StoredCells, row: int, column: int) -> float:
    low, high = stored.indptr[row], stored.indptr[row + 1]
    while low < high:
        middle = (low + high) // 2
        if stored.indices[middle] == column:
            return float(stored.data[middle])
        low, high = (middle + 1, high) if stored.indices[middle] < column else (low, middle)
    return 0.0


def column_blocks(sample: Sample, columns: Indices) -> Iterator[tuple[Floats, Indices, Indices]]:
    """Dense arrays that hold `columns` between them, each with some of those and their positions in it."""
    if (stored := sample.stored) is None:
        yield sample.values, columns, columns
        return
    rows, size = len(sample.values), 1 + _CELLS_PER_BLOCK // (len(sample.values) + 1)
    of_row = np.repeat(np.arange(rows), np.diff(stored.indptr))
    for start in range(0, len(columns), size):
        some, places = columns[start : start + size], np.full(len(sample.arity), -1)
        places[some] = np.arange(len(some))
        entries, block = np.flatnonzero(places[stored.indices] >= 0), np.zeros((rows, len(some)))
        block[of_row[entries], places[stored.indices[entries]]] = stored.data[entries]
        yield block, some, np.arange(len(some))


def whole_columns(sample: Sample, columns: Indices) -> Iterator[tuple[int, Floats]]:
    """Each of `columns`, with its cells."""
    for block, some, places in column_blocks(sample, columns):
        yield from zip(some.tolist(), (block[:, place] for place in places), strict=True)


def columns_with(test: Callable[[Floats], Flags], sample: Sample) -> Flags:
    """Which features have a cell that passes `test`, which is `np.isnan` or `np.isinf`."""
    found = np.zeros(len(sample.arity), np.bool_)
    if sample.stored is not None:
        found[sample.stored.indices[test(sample.stored.data)]] = True
    elif not np.isfinite([sample.values.min(initial=0), sample.values.max(initial=0)]).all():
        found[:] = test(sample.values).any(axis=0)
    return found & flags_of(sample.features, len(found))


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
