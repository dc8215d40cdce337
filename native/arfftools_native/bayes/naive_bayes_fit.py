"""Estimating each feature's distribution within each class."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel
from arfftools_native.runtime.threads import map_ranges
from arfftools_native.sample import Sample, flags_of, label_offsets, numeric_features, sums_are_exact
from arfftools_native.weka.sort import CELLS_CHEAP_TO_SORT, sorted_like_weka
from arfftools_native.weka.tolerance import TOLERANCE

PRINTED_DECIMALS = 4
_DEFAULT_PRECISION = 0.01
_DEVIATIONS_PER_STEP = 6  # A deviation is at least this fraction of the precision.
_SUM_NOISE = 1e-12  # How much, relatively, a long sum may depend on its order.
_COLUMNS_PER_PASS = 8  # Of a row, as many as one read from memory brings.


class Estimates(NamedTuple):
    """Arrays of (columns, classes) unless noted. Counts start from 1.

    A nominal column has the rows of `label_counts` from its entry in `offsets`, and their sum in `weight`. A
    numeric one is rounded to multiples of its `precision`, and ran from `low` to `high`. With kernels,
    those of column c and class k start at `kernel_starts[c * classes + k]`; without, that array is empty.
    """

    prior: Floats  # (classes,)
    offsets: Indices  # (columns + 1,)
    label_counts: Floats  # (labels, classes)
    precision: Floats  # (columns,)
    low: Floats  # (columns,)
    high: Floats  # (columns,)
    weight: Floats
    mean: Floats
    deviation: Floats
    kernel_starts: Indices
    kernel_means: Floats
    kernel_weights: Floats


class Estimator:
    """Fits estimates to subsets of one sample, whose numeric columns it sorts once.

    Weka adds rows up in the order that sorting by every numeric feature leaves. That costs more than all the
    rest, so it is done for small tables, and wherever it could change a probability or, with `for_printing`,
    a printed digit.
    """

    def __init__(self, sample: Sample, *, kernels: bool, for_printing: bool) -> None:
        self._sample, self._kernels, self._for_printing = sample, kernels, for_printing
        self._numeric, self._exact_weights = numeric_features(sample), sums_are_exact(sample.weights)
        self._sorted = _sorted_columns(sample.values, np.arange(len(sample.values)), self._numeric)

    def fit(self, rows: Indices) -> Estimates:
        """Estimate from these distinct rows."""
        sample, numeric = self._sample, self._numeric
        chosen = flags_of(rows, len(sample.values))
        grid = self._grid(np.flatnonzero(~chosen))
        if len(numeric):
            in_order = len(rows) * len(numeric) <= CELLS_CHEAP_TO_SORT
            in_order |= self._for_printing and (self._kernels or not self._exact_weights)
        else:
            in_order = not self._exact_weights
        if not in_order:
            estimates = _estimates(sample, np.flatnonzero(chosen), grid)
            in_order = not self._kernels and _is_delicate(estimates, numeric, self._for_printing)
        if in_order:
            rows = sorted_like_weka(sample.values, rows, numeric)
            estimates = _estimates(sample, rows, grid)
        return _with_kernels(estimates, sample, rows) if self._kernels else estimates

    def _grid(self, left_out: Indices) -> Floats:
        """Each column's precision (the mean gap between its distinct values), least value and greatest."""
        grid = np.zeros((3, len(self._sample.arity)))
        grid[0] = _DEFAULT_PRECISION
        unwanted = _sorted_columns(self._sample.values, left_out, self._numeric)
        _measure.sized(self._sorted.size / 4)(self._sorted, unwanted, self._numeric, grid)
        if self._kernels:
            np.maximum(grid[0], TOLERANCE, out=grid[0])
        return grid


def _sorted_columns(values: Floats, rows: Indices, features: Indices) -> Floats:
    columns = np.empty((len(features), len(rows)))
    gather = _gather.sized(columns.size / 2)

    def sort_range(start: int, stop: int) -> None:
        for first in range(start, stop, _COLUMNS_PER_PASS):
            some = slice(first, min(first + _COLUMNS_PER_PASS, stop))
            gather(values, rows, features[some], columns[some])
            columns[some].sort()

    map_ranges(sort_range, len(features), smallest=1 + 100_000 // (len(rows) + 1))
    return columns


@bare_kernel
def _gather(values: Floats, rows: Indices, features: Indices, columns: Floats) -> None:
    for position in range(len(rows)):
        row = values[rows[position]]
        for index in range(len(features)):
            columns[index, position] = row[np.uint64(features[index])]


@bare_kernel
def _measure(columns: Floats, unwanted: Floats, features: Indices, grid: Floats) -> None:
    """Fill in `grid` from sorted `columns`, less the values in the sorted columns `unwanted`."""
    for index in range(len(features)):
        low = high = math.nan
        total, gaps, skipped = 0.0, 0, 0
        for position in range(columns.shape[1]):
            value = columns[index, position]
            if skipped < unwanted.shape[1] and value == unwanted[index, skipped]:
                skipped += 1
            elif value > high:
                total, gaps, high = total + (value - high), gaps + 1, value
            elif math.isnan(low):
                low = high = value
        if gaps:
            grid[0, features[index]] = total / gaps
        if not math.isnan(low):
            grid[1, features[index]], grid[2, features[index]] = low, high


def _estimates(sample: Sample, rows: Indices, grid: Floats) -> Estimates:
    offsets, (precision, low, high) = label_offsets(sample.arity, sample.features), grid
    class_counts, label_counts = np.ones(sample.classes), np.ones((offsets[-1], sample.classes))
    sums = np.zeros((sample.classes, len(precision), 3))
    sums[:, :, 0] = sample.arity
    total = _add_up.sized(1.5 * len(rows) * (len(sample.features) + 1))(
        sample, rows, offsets, precision, class_counts, label_counts, sums
    )
    weight, values, squares = np.ascontiguousarray(sums.T)
    with np.errstate(all="ignore"):
        mean = np.where(weight > 0, values / weight, 0)
        spread = np.where(weight > 0, np.sqrt(np.abs(squares - mean * values) / weight), 0)
    deviation = np.maximum(np.where(spread <= 1e-10, 0, spread), precision[:, None] / _DEVIATIONS_PER_STEP)
    no_kernels = np.empty(0, np.intp), np.empty(0), np.empty(0)
    prior = class_counts / total
    return Estimates(prior, offsets, label_counts, precision, low, high, weight, mean, deviation, *no_kernels)


@bare_kernel
def _add_up(
    sample: Sample,
    rows: Indices,
    offsets: Indices,
    precision: Floats,
    class_counts: Floats,
    label_counts: Floats,
    sums: Floats,
) -> float:
    """Add each row to its class's counts, and to its sums of weights, values and squares."""
    total = float(sample.classes)
    for row in rows:
        values, label, weight = sample.values[row], sample.labels[row], sample.weights[row]
        class_counts[label] += weight
        total += weight
        for index in range(len(sample.features)):
            feature = np.uint64(sample.features[index])
            value = values[feature]
            if math.isnan(value):
                continue
            sums[label, feature, 0] += weight
            if sample.arity[feature]:
                label_counts[np.uint64(offsets[feature] + int(value)), label] += weight
            else:
                rounded = np.rint(value / precision[feature]) * precision[feature]
                sums[label, feature, 1] += rounded * weight
                sums[label, feature, 2] += rounded * rounded * weight
    return total


def _is_delicate(estimates: Estimates, numeric: Indices, for_printing: bool) -> bool:
    """Whether sums in another order could give another deviation, or other printed digits."""
    if not len(numeric):
        return False
    mean, deviation = estimates.mean[numeric], estimates.deviation[numeric]
    with np.errstate(all="ignore"):
        size = np.hypot(mean, deviation)
        deviation_noise = _SUM_NOISE * size * size / deviation
        if np.any(deviation_noise > TOLERANCE * deviation):
            return True
        if not for_printing:
            return False
        step, mean_noise = 10.0**-PRINTED_DECIMALS, _SUM_NOISE * size
        on_edge = np.abs(mean % step - step / 2) < mean_noise
        on_edge |= np.abs(deviation % step - step / 2) < deviation_noise
        on_edge |= (np.abs(mean) < mean_noise) & (estimates.low[numeric, None] < 0)  # It may print as -0.
        is_whole = (estimates.precision[numeric, None] % 1 == 0) & (
            size * size * estimates.weight[numeric] < 2**42
        )
    return bool(np.any(on_edge & ~is_whole))


def _with_kernels(estimates: Estimates, sample: Sample, rows: Indices) -> Estimates:
    """A kernel for each distinct rounded value of each class, as wide as its range over root weight."""
    rows = rows[sample.weights[rows] != 0]
    rows = rows[np.argsort(sample.labels[rows], kind="stable")]
    of_class = np.split(rows, np.cumsum(np.bincount(sample.labels[rows], minlength=sample.classes))[:-1])
    sizes, deviation = np.zeros(estimates.weight.shape, np.intp), estimates.deviation
    means: list[NDArray[Any]] = [np.empty(0)]
    weights = means.copy()
    for feature in numeric_features(sample):
        step = estimates.precision[feature]
        deviation[feature] = step / _DEVIATIONS_PER_STEP
        for label, members in enumerate(of_class):
            rounded = np.rint(sample.values[members, feature] / step) * step
            known = ~np.isnan(rounded)
            # Asking for indices makes the sort stable, so the first of 0 and -0 is kept, as in Weka.
            distinct, _, which = np.unique(rounded[known], return_index=True, return_inverse=True)
            means.append(distinct)
            weights.append(np.bincount(which, sample.weights[members[known]]))
            sizes[feature, label] = len(distinct)
            if len(distinct):
                width = (distinct[-1] - distinct[0]) / math.sqrt(estimates.weight[feature, label])
                deviation[feature, label] = max(width, deviation[feature, label])
    starts = np.concatenate(([0], np.cumsum(sizes))).astype(np.intp)
    return estimates._replace(
        kernel_starts=starts, kernel_means=np.concatenate(means), kernel_weights=np.concatenate(weights)
    )
