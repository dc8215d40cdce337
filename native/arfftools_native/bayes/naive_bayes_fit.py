"""Estimating each feature's distribution within each class."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Flags, Floats, Indices, StoredCells
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.threads import map_ranges
from arfftools_native.sample import (
    Sample,
    column_blocks,
    flags_of,
    label_offsets,
    nominal_features,
    numeric_features,
    sums_are_exact,
    whole_columns,
)
from arfftools_native.weka.sort import CELLS_CHEAP_TO_SORT, sorted_like_weka
from arfftools_native.weka.tolerance import TOLERANCE

PRINTED_DECIMALS = 4
_DEFAULT_PRECISION = 0.01
_DEVIATIONS_PER_STEP = 6  # A deviation is at least this fraction of the precision.
_SUM_NOISE = 1e-12  # How much, relatively, a long sum may depend on its order.
_NO_SPREAD = 1e-10
_CELLS_PER_BLOCK = 2_000_000
_WEIGHT, _VALUES, _SQUARES, _LAST_SPREAD = range(4)
_NO_KERNELS = np.empty(0, np.intp), np.empty(0), np.empty(0)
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


class _Counts(NamedTuple):
    classes: Floats  # And last, their total.
    labels: Floats  # (labels, classes)
    sums: Floats  # (classes, columns, 4)
    figures: Floats  # (3, columns, classes): the weight, mean and deviation that follow from `sums`.


class Estimator:
    """Fits estimates to subsets of one sample, whose numeric columns it sorts once.

    Weka adds rows up in the order that sorting by every numeric feature leaves. That costs more than all the
    rest, so it is done for small tables, and wherever it could change a probability or, with `for_printing`,
    a printed digit.
    """

    def __init__(self, sample: Sample, *, kernels: bool, for_printing: bool) -> None:
        self._sample, self._kernels, self._for_printing = sample, kernels, for_printing
        self._numeric, self._exact_weights = numeric_features(sample), sums_are_exact(sample.weights)
        self._offsets = label_offsets(sample.arity, sample.features)
        self._is_feature = flags_of(sample.features, len(sample.arity))
        if sample.stored is None:
            self._sorted = _sorted_columns(sample.values, np.arange(len(sample.values)), self._numeric)
            self._starts = np.arange(len(self._numeric) + 1) * len(sample.values)
        else:
            self._sorted, self._of_row, self._starts = _sorted_cells(sample.stored, len(sample.arity))

    def fit(self, rows: Indices) -> Estimates:
        """Estimate from these distinct rows."""
        sample, numeric = self._sample, self._numeric
        chosen = flags_of(rows, len(sample.values))
        grid = self._grid(chosen)
        if len(numeric):
            in_order = len(rows) * len(numeric) <= CELLS_CHEAP_TO_SORT
            in_order |= self._for_printing and (self._kernels or not self._exact_weights)
        else:
            in_order = not self._exact_weights
        if not in_order:
            estimates = self._estimates(chosen.nonzero()[0], grid, in_order=False)
            in_order = not self._kernels and _is_delicate(estimates, numeric, self._for_printing)
        if in_order:
            for block, _, places in column_blocks(sample, numeric):
                rows = sorted_like_weka(block, rows, places)
            estimates = self._estimates(rows, grid, in_order=True)
        return _with_kernels(estimates, sample, rows) if self._kernels else estimates

    def _grid(self, chosen: Flags) -> Floats:
        """Each column's precision (the mean gap between its distinct values), least value and greatest."""
        grid = np.zeros((3, len(self._sample.arity)))
        grid[0] = _DEFAULT_PRECISION
        if not len(self._numeric):
            return grid
        if self._sample.stored is None:
            unwanted = _sorted_columns(self._sample.values, (~chosen).nonzero()[0], self._numeric)
            cells, spans = self._sorted.ravel(), (self._starts[:-1], self._starts[1:])
        else:
            unwanted, (cells, starts) = np.empty((len(self._numeric), 0)), self._chosen_cells(chosen)
            spans = starts[self._numeric], starts[self._numeric + 1]
        _measure.sized(len(cells) / 4)(cells, *spans, unwanted, self._numeric, grid)
        if self._kernels:
            np.maximum(grid[0], TOLERANCE, out=grid[0])
        return grid

    def _chosen_cells(self, chosen: Flags) -> tuple[Floats, Indices]:
        """These sparse rows' sorted cells, with one zero for all unstored, and each column's start."""
        kept = np.append(chosen, False)[self._of_row]
        stored = np.add.reduceat(kept, self._starts[:-1], dtype=np.intp)
        kept[self._of_row == len(chosen)] = has_zero = stored < np.count_nonzero(chosen)
        return self._sorted[kept], np.append(0, np.cumsum(stored + has_zero))

    def _estimates(self, rows: Indices, grid: Floats, *, in_order: bool) -> Estimates:
        """If `rows` are `in_order`, this follows Weka's every step."""
        sample, offsets, columns = self._sample, self._offsets, len(self._sample.arity)
        counts = _Counts(
            np.array([1.0] * sample.classes + [sample.classes]),
            np.ones((offsets[-1], sample.classes)),
            np.zeros((sample.classes, columns, 4)),
            np.empty((3, columns, sample.classes)),
        )
        counts.sums[:, :, _WEIGHT] = sample.arity
        blocks: Iterable[tuple[Sample, Indices]] = [(sample, rows)]
        if sample.stored is not None and in_order and len(rows):
            blocks = _filled_in(sample, sample.stored, rows)
        elif sample.stored is not None:
            _add_zeros(sample, sample.stored, rows, offsets, counts)
        run = _add_up.sized(1.5 * (len(rows) + sample.classes) * columns)
        for block, some in blocks:
            run(block, block.stored, some, self._is_feature, offsets, grid[0], counts, in_order)
        prior = counts.classes[:-1] / counts.classes[-1]
        return Estimates._make((prior, offsets, counts.labels, *grid, *counts.figures, *_NO_KERNELS))


def _sorted_cells(stored: StoredCells, width: int) -> tuple[Floats, Indices, Indices]:
    """Cells by column and value, their rows, and each column's start. Each has a zero in an extra row."""
    rows = len(stored.indptr) - 1
    of_row = np.repeat(np.arange(rows + 1), np.append(np.diff(stored.indptr), width))
    columns, values = np.append(stored.indices, np.arange(width)), np.append(stored.data, np.zeros(width))
    order = np.lexsort((values, columns))
    return values[order], of_row[order], np.searchsorted(columns[order], np.arange(width + 1))


def _sorted_columns(values: Floats, rows: Indices, features: Indices) -> Floats:
    columns = np.empty((len(features), len(rows)))
    gather = _gather.sized(columns.size / 2)

    def sort_range(start: int, stop: int) -> None:
        gather(values, rows, features[start:stop], columns[start:stop])
        columns[start:stop].sort()

    map_ranges(sort_range, len(features), smallest=1 + 100_000 // (len(rows) + 1))
    return columns


@bare_kernel
def _gather(values: Floats, rows: Indices, features: Indices, columns: Floats) -> None:
    for first in range(0, len(features), _COLUMNS_PER_PASS):
        for position in range(len(rows)):
            row = values[rows[position]]
            for index in range(first, min(first + _COLUMNS_PER_PASS, len(features))):
                columns[np.uint64(index), position] = row[np.uint64(features[np.uint64(index)])]


@bare_kernel
def _measure(
    cells: Floats, starts: Indices, stops: Indices, unwanted: Floats, features: Indices, grid: Floats
) -> None:
    """Fill in `grid` from each feature's span of sorted `cells`, less those in its row of `unwanted`."""
    for index in range(len(features)):
        low = high = math.nan
        total, gaps, skipped = 0.0, 0, 0
        for value in cells[starts[index] : stops[index]]:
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


@bare_kernel
def _add_up(
    sample: Sample,
    stored: StoredCells | None,
    rows: Indices,
    is_feature: Flags,
    offsets: Indices,
    precision: Floats,
    counts: _Counts,
    in_order: bool,
) -> None:
    """Add each row's cells to its class's counts, and to its sums of weights, values and squares.

    Weka works out the deviation after each row, and keeps the last that was not nil. Among large values with
    little spread, such as timestamps, rounding often makes the final one so.
    """
    for row in rows:
        label, weight = sample.labels[row], sample.weights[row]
        counts.classes[label] += weight
        counts.classes[sample.classes] += weight
        values, sums = sample.values[row], counts.sums[label]
        if stored is not None:
            values = stored.data[stored.indptr[row] : stored.indptr[row + 1]]
        for index in range(len(values)):
            feature = np.uint64(index if stored is None else stored.indices[stored.indptr[row] + index])
            value = values[index]
            if math.isnan(value) or not is_feature[feature]:
                continue
            sums[feature, _WEIGHT] += weight
            if sample.arity[feature]:
                counts.labels[np.uint64(offsets[feature] + int(value)), label] += weight
                continue
            rounded = np.rint(value / precision[feature]) * precision[feature]
            sums[feature, _VALUES] += rounded * weight
            sums[feature, _SQUARES] += rounded * rounded * weight
            if in_order:
                spread = _spread(sums[feature, _WEIGHT], sums[feature, _VALUES], sums[feature, _SQUARES])
                if spread > _NO_SPREAD:
                    sums[feature, _LAST_SPREAD] = spread
    _work_out(counts.sums, precision, counts.figures)


@inlined
def _spread(weight: float, total: float, squares: float) -> float:
    spread: float = np.sqrt(abs(squares - total / weight * total) / weight)
    return spread


@inlined
def _work_out(sums: Floats, precision: Floats, figures: Floats) -> None:
    for label in range(len(sums)):
        for column in range(len(precision)):
            weight, total = sums[label, column, _WEIGHT], sums[label, column, _VALUES]
            spread = _spread(weight, total, sums[label, column, _SQUARES]) if weight > 0 else 0.0
            if spread <= _NO_SPREAD:
                spread = sums[label, column, _LAST_SPREAD]
            least = precision[column] / _DEVIATIONS_PER_STEP
            figures[0, column, label] = weight
            figures[1, column, label] = total / weight if weight > 0 else 0.0
            figures[2, column, label] = least if spread < least else spread


def _add_zeros(sample: Sample, stored: StoredCells, rows: Indices, offsets: Indices, counts: _Counts) -> None:
    """Count the cells that `rows` do not store. They add only weight."""
    width, sizes = len(sample.arity), np.diff(stored.indptr)
    weights = np.where(flags_of(rows, len(sizes)), sample.weights, 0)
    places = np.repeat(sample.labels.astype(np.intp) * width, sizes) + stored.indices
    in_cells = np.bincount(places, np.repeat(weights, sizes), sample.classes * width).reshape(-1, width)
    zeros = np.bincount(sample.labels, weights, sample.classes)[:, None] - in_cells
    counts.sums[:, sample.features, _WEIGHT] += zeros[:, sample.features]
    nominal = nominal_features(sample)
    counts.labels[offsets[nominal]] += zeros[:, nominal].T


def _filled_in(sample: Sample, stored: StoredCells, rows: Indices) -> Iterator[tuple[Sample, Indices]]:
    """`rows` of a sparse sample as small dense samples, each with all its rows."""
    size = 1 + _CELLS_PER_BLOCK // len(sample.arity)
    for start in range(0, len(rows), size):
        some = rows[start : start + size]
        values = np.zeros((len(some), len(sample.arity)))
        for filled, row in zip(values, some, strict=True):
            span = slice(stored.indptr[row], stored.indptr[row + 1])
            filled[stored.indices[span]] = stored.data[span]
        labels, weights = sample.labels[some], sample.weights[some]
        yield (
            sample._replace(values=values, labels=labels, weights=weights, stored=None),
            np.arange(len(some)),
        )


def _is_delicate(estimates: Estimates, numeric: Indices, for_printing: bool) -> bool:
    """Whether sums in another order could give another deviation, or other printed digits."""
    if not len(numeric):
        return False
    mean, deviation = estimates.mean[numeric], estimates.deviation[numeric]
    with np.errstate(all="ignore"):
        size = np.hypot(mean, deviation)
        deviation_noise = _SUM_NOISE * size * size / deviation
        if np.any((deviation_noise > TOLERANCE * deviation) | (deviation < 1e4 * _NO_SPREAD)):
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
    for feature, column in whole_columns(sample, numeric_features(sample)):
        step = estimates.precision[feature]
        deviation[feature] = step / _DEVIATIONS_PER_STEP
        for label, members in enumerate(of_class):
            rounded = np.rint(column[members] / step) * step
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
