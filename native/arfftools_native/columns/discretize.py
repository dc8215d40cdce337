"""Supervised discretisation by minimum description length (Fayyad and Irani, IJCAI 1993), as in Weka."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel, inlined, long_kernel
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.weka.sort import sorted_like_weka
from arfftools_native.weka.tolerance import TOLERANCE

# What naming a cut costs: the logarithm of one less than the rows (the Discretize filter and NaiveBayes -D),
# or of the number of candidate cuts (Discretize -E and information-gain ranking).
Penalty = Literal["rows", "candidates"]

_LN_2 = math.log(2)
_CELLS_WORTH_THREADS = 50_000


def mdl_cuts(
    values: Floats,
    columns: Sequence[int],
    labels: ArrayLike,
    weights: Floats,
    classes: int,
    *,
    penalty: Penalty = "rows",
) -> list[Floats]:
    """The rising cut points of each of these columns of `values`, which may hold NaN.

    `labels` are class indices, none missing. A column with no cut worth its cost gets an empty array.
    """
    values, codes = np.ascontiguousarray(values, dtype=np.float64), np.asarray(labels).astype(np.intp)
    if not len(values) == len(codes) == len(weights) or np.any((codes < 0) | (codes >= classes)):
        raise ValueError(f"need a weight and a class from 0 to {classes - 1} for each row")
    run = _find_cuts.sized(len(values) * len(columns) * (2 + 1.5 * classes))
    table = x_log_x_table(len(values))

    def cuts_of(column: int, order: Indices | None = None) -> Floats:
        keys = values[:, column].copy()
        order = keys.argsort() if order is None else order
        if np.count_nonzero(is_missing := np.isnan(keys)):
            order = order[~is_missing[order]]
        ordered, is_cut = keys[order], np.zeros(len(order), np.bool_)
        pending, counts = np.empty((len(order) + 1, 2), np.intp), np.empty((5, classes))
        run(ordered, codes[order], weights[order], penalty == "rows", table, is_cut, pending, counts)
        above = is_cut.nonzero()[0]
        with np.errstate(over="ignore", invalid="ignore"):  # Weka's cut between huge values is infinite too.
            return (ordered[above - 1] + ordered[above]) / 2

    if np.all(weights == np.rint(weights)):
        spread = parallel_map if len(values) * len(columns) > _CELLS_WORTH_THREADS else map
        return list(spread(cuts_of, columns))
    # Sums of fractions depend on their order. Weka sorts one list of rows by each column, last to first.
    order, cuts = np.arange(len(values)), {}
    for column in sorted(columns, reverse=True):
        order = sorted_like_weka(values, order, np.array([column], np.intp))
        cuts[column] = cuts_of(column, order)
    return [cuts[column] for column in columns]


def bin_indices(values: Floats, cuts: Floats) -> Floats:
    """Each value's bin, or NaN if it is missing. A value equal to a cut belongs to the lower bin."""
    return np.where(np.isnan(values), np.nan, np.searchsorted(cuts, values))


def x_log_x_table(most: int) -> Floats:
    """With the kernel's logarithm. NumPy's may differ in the last digit, which decides ties."""
    table = np.empty(most + 1)
    _tabulate.sized(len(table))(table)
    return table


@bare_kernel
def _tabulate(table: Floats) -> None:
    for count in range(len(table)):
        table[count] = count * math.log(count) if count else 0.0


@long_kernel
def _find_cuts(
    values: Floats,
    labels: Indices,
    weights: Floats,
    charge_rows: bool,
    table: Floats,
    is_cut: Flags,
    pending: Indices,
    counts: Floats,
) -> None:
    mark_cuts(values, labels, weights, charge_rows, table, is_cut, pending, counts)


@bare_subkernel
def mark_cuts(
    values: Floats,
    labels: Indices,
    weights: Floats,
    charge_rows: bool,
    table: Floats,
    is_cut: Flags,
    pending: Indices,
    counts: Floats,
) -> None:
    """Mark each sorted value that has a cut just below it."""
    pending[0, 0], pending[0, 1] = 0, len(values)
    waiting = 1
    while waiting:
        waiting -= 1
        start, stop = pending[waiting, 0], pending[waiting, 1]
        cut = _accepted_cut(
            values[start:stop], labels[start:stop], weights[start:stop], charge_rows, table, counts
        )
        if cut:
            is_cut[start + cut] = True
            pending[waiting, 1] = start + cut
            pending[waiting + 1, 0], pending[waiting + 1, 1] = start + cut, stop
            waiting += 2


@bare_subkernel
def _accepted_cut(
    values: Floats, labels: Indices, weights: Floats, charge_rows: bool, table: Floats, counts: Floats
) -> int:
    """How many values lie below the cut of least entropy, or 0 if it does not pay for itself."""
    whole, sides, best_sides = counts[0], counts[1:3], counts[3:5]
    total = 0.0
    for label in range(len(whole)):
        whole[label] = 0.0
    for row in range(len(values)):
        whole[np.uintp(labels[row])] += weights[row]
        total += weights[row]
    for label in range(len(whole)):
        sides[0, label], sides[1, label] = 0.0, whole[label]

    before = least = _entropy(whole, table)
    cut = candidates = 0
    for row in range(len(values) - 1):
        own, weight = np.uintp(labels[row]), weights[row]
        sides[0, own] += weight
        sides[1, own] -= weight
        if values[row] < values[row + 1]:
            candidates += 1
            after = _entropy_within(sides, table)
            if after < least:
                least, cut = after, row + 1
                for label in range(len(whole)):
                    best_sides[0, label], best_sides[1, label] = sides[0, label], sides[1, label]
    if not cut:
        return 0
    naming = math.log(len(values) - 1 if charge_rows else candidates) / _LN_2
    return cut if before - least > (naming + _coding_cost(whole, best_sides, table)) / total else 0


@bare_subkernel
def _coding_cost(whole: Floats, sides: Floats, table: Floats) -> float:
    classes = _present(whole)
    # Past 646 classes the power overflows, in Weka too, and then no cut is accepted.
    partitions = math.log(3.0**classes - 2) / _LN_2 if classes <= 646 else math.inf
    saved = classes * _entropy(whole, table) - _present(sides[1]) * _entropy(sides[1], table)
    return partitions - (saved - _present(sides[0]) * _entropy(sides[0], table))


@bare_subkernel
def _present(counts: Floats) -> int:
    present = 0
    for count in counts:
        present += 1 if count > 0 else 0
    return present


@bare_subkernel
def _entropy(counts: Floats, table: Floats) -> float:
    terms = total = 0.0
    for count in counts:
        terms -= _x_log_x(count, table)
        total += count
    return (terms + _x_log_x(total, table)) / (total * _LN_2) if abs(total) >= TOLERANCE else 0.0


@inlined
def _entropy_within(sides: Floats, table: Floats) -> float:
    terms = total = 0.0
    for side in range(2):
        weight = 0.0
        for label in range(sides.shape[1]):
            terms += _x_log_x(sides[side, label], table)
            weight += sides[side, label]
        terms -= _x_log_x(weight, table)
        total += weight
    return -terms / (total * _LN_2) if abs(total) >= TOLERANCE else 0.0


@inlined
def _x_log_x(count: float, table: Floats) -> float:
    if 0 <= count < len(table) and count == int(count):
        return float(table[np.uintp(int(count))])
    return count * math.log(count) if count > 0 else 0.0
