"""Each column's extent, mean, mode and deviation. Sums run in row order, so they equal Weka's to the bit."""

from dataclasses import dataclass

import numpy as np

from arfftools_native.arrays import Floats, Indices, Int32s
from arfftools_native.runtime.jit import kernel


@dataclass(frozen=True, eq=False)
class Rows:
    """Compressed sparse rows. Dense rows are the case without `indices`: each has all `width` cells."""

    data: Floats
    indices: Int32s
    indptr: Indices
    width: int

    @classmethod
    def dense(cls, values: Floats) -> "Rows":
        rows, width = values.shape
        return cls(values.ravel(), np.empty(0, np.int32), np.arange(rows + 1) * width, width)


def extents(rows: Rows) -> tuple[Floats, Floats]:
    """The least and greatest known value of each column, or NaN if it has none."""
    low, high = np.full(rows.width, np.inf), np.full(rows.width, -np.inf)
    _extents.sized(len(rows.data))(rows.data, rows.indices, rows.indptr, low, high)
    if len(rows.data) < (len(rows.indptr) - 1) * rows.width:
        has_zero = np.bincount(rows.indices, minlength=rows.width) < len(rows.indptr) - 1
        low[has_zero], high[has_zero] = np.minimum(low[has_zero], 0), np.maximum(high[has_zero], 0)
    return np.where(low > high, np.nan, low), np.where(low > high, np.nan, high)


def means_and_modes(rows: Rows, weights: Floats, label_counts: Indices, *, least_weight: float) -> Floats:
    """The first most frequent code of columns that have labels, and the mean of the rest.

    A column whose known weight is at most `least_weight` gets 0.
    """
    total = float(np.cumsum(weights)[-1]) if len(weights) else 0.0
    starts = np.append(0, np.cumsum(label_counts))
    sums, known, tallies = np.zeros(rows.width), np.full(rows.width, total), np.zeros(starts[-1])
    # The first label starts with all the weight and gives it up, which covers the cells that are not stored.
    tallies[starts[:-1][label_counts > 0]] = total
    run = _tally.sized(2 * len(rows.data))
    run(rows.data, rows.indices, rows.indptr, weights, starts, sums, known, tallies)
    centres: Floats = np.divide(sums, known, out=np.zeros(rows.width), where=known > least_weight)
    for column in np.flatnonzero(label_counts):
        centres[column] = tallies[starts[column] : starts[column + 1]].argmax()
    return centres


def means_and_deviations(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Weighted, over known values. The variance divides by one less than the weight, or else is 0."""
    known, sums, running, squares = np.zeros((4, values.shape[1]))
    _accumulate_moments.sized(3 * values.size)(values, weights, known, sums, running, squares)
    means = np.divide(sums, known, out=np.zeros_like(sums), where=known > 0)
    variances = np.divide(squares, known - 1, out=np.zeros_like(sums), where=known > 1)
    return means, np.sqrt(np.maximum(variances, 0))


@kernel
def _extents(data: Floats, indices: Int32s, indptr: Indices, low: Floats, high: Floats) -> None:
    for row in range(len(indptr) - 1):
        start = indptr[row]
        for entry in range(start, indptr[row + 1]):
            column = indices[entry] if len(indices) else entry - start
            if data[entry] < low[column]:
                low[column] = data[entry]
            if data[entry] > high[column]:
                high[column] = data[entry]


@kernel
def _tally(
    data: Floats,
    indices: Int32s,
    indptr: Indices,
    weights: Floats,
    starts: Indices,
    sums: Floats,
    known: Floats,
    tallies: Floats,
) -> None:
    for row in range(len(weights)):
        start, weight = indptr[row], weights[row]
        for entry in range(start, indptr[row + 1]):
            column = indices[entry] if len(indices) else entry - start
            value, first, labels = data[entry], starts[column], starts[column + 1] - starts[column]
            if labels:
                if 0 <= value < labels:
                    tallies[first + int(value)] += weight
                tallies[first] -= weight
            elif value == value:
                sums[column] += weight * value
            else:
                known[column] -= weight


@kernel
def _accumulate_moments(
    values: Floats, weights: Floats, known: Floats, sums: Floats, running: Floats, squares: Floats
) -> None:
    """Welford's recurrence, with weights."""
    for row in range(len(values)):
        weight = weights[row]
        for column in range(values.shape[1]):
            value = values[row, column]
            if value != value:
                continue
            sums[column] += weight * value
            if known[column] == 0:
                known[column], running[column] = weight, value
            else:
                step = weight * (value - running[column])
                known[column] += weight
                running[column] += step / known[column]
                squares[column] += step * (value - running[column])
