"""Each column's extent, mean, mode and deviation. Sums run in row order, so they equal Weka's to the bit."""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices, Int32s
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel
from arfftools_native.runtime.vectors import (
    VECTOR,
    aligned_zeros,
    padded,
    partial_vector_at,
    put,
    vector_at,
    where,
)
from arfftools_native.weka.sums import in_order


class Rows(NamedTuple):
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
    total = in_order(weights)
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


class Moments(NamedTuple):
    """Of each column's known values: their extent, their weight, and weighted sums of them and their squares.

    `scatter` is the weighted sum of squared distances from the mean. An empty column has `low > high`.
    """

    low: Floats
    high: Floats
    weight: Floats
    sums: Floats
    squares: Floats
    scatter: Floats

    @property
    def means(self) -> Floats:
        means: Floats = self.sums / np.where(self.weight > 0, self.weight, np.inf)
        return means

    @property
    def deviations(self) -> Floats:
        """The variance divides by one less than the weight, or else is 0."""
        deviations: Floats = np.sqrt(
            np.fmax(self.scatter, 0) / np.where(self.weight > 1, self.weight - 1, np.inf)
        )
        return deviations


def moments(values: Floats, weights: Floats) -> Moments:
    """One pass over dense rows."""
    width = values.shape[1]
    stride = padded(width, VECTOR)
    found = aligned_zeros(7 * stride).reshape(7, stride)
    found[0], found[1], found[5] = np.inf, -np.inf, np.nan
    _accumulate.sized(5 * len(values) * stride)(values.ravel(), width, weights, found.reshape(-1))
    return Moments(*found[:6, :width])


def means_and_deviations(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Weighted, over known values."""
    found = moments(values, weights)
    return found.means, found.deviations


@bare_kernel
def _extents(data: Floats, indices: Int32s, indptr: Indices, low: Floats, high: Floats) -> None:
    for row in range(len(indptr) - 1):
        start = indptr[row]
        for entry in range(start, indptr[row + 1]):
            column = indices[entry] if len(indices) else entry - start
            if data[entry] < low[column]:
                low[column] = data[entry]
            if data[entry] > high[column]:
                high[column] = data[entry]


@bare_kernel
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


@bare_subkernel
def accumulate(cells: Floats, width: int, weights: Floats, found: Floats) -> None:
    """`found` has a row for each field of `Moments`, and one for the running mean of Welford's recurrence."""
    stride = len(found) // 7
    for row in range(len(weights)):
        weight = weights[row]
        for at in range(0, width, VECTOR):
            x = partial_vector_at(cells, row * width + at, width - at)
            low, high = vector_at(found, at), vector_at(found, stride + at)
            put(found, at, where(x < low, x, low))
            put(found, stride + at, where(x > high, x, high))
            is_known = x == x
            total = vector_at(found, 2 * stride + at) + where(is_known, weight, 0.0)
            put(found, 2 * stride + at, total)
            put(found, 3 * stride + at, vector_at(found, 3 * stride + at) + where(is_known, weight * x, 0.0))
            put(
                found,
                4 * stride + at,
                vector_at(found, 4 * stride + at) + where(is_known, weight * x * x, 0.0),
            )
            # A scatter of NaN means that the recurrence has yet to start. Rows without weight restart it.
            scatter, mean = vector_at(found, 5 * stride + at), vector_at(found, 6 * stride + at)
            has_started, step = scatter == scatter, weight * (x - mean)
            moved = where(has_started, mean + step / total, x)
            grown = where(has_started, scatter + step * (x - moved), 0.0)
            put(found, 5 * stride + at, where(is_known, grown, scatter))
            put(found, 6 * stride + at, where(is_known, moved, mean))


_accumulate = bare_kernel(accumulate)
