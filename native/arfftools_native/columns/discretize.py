"""Supervised discretisation by minimum description length (Fayyad and Irani, IJCAI 1993), as in Weka."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.runtime.allocation_free import bare_subkernel, long_kernel
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.weka.entropy import LN2, entropy_after, entropy_before, x_log_x_table
from arfftools_native.weka.sort import sorted_like_weka

# What naming a cut costs: the logarithm of one less than the rows (the Discretize filter and NaiveBayes -D),
# or of the number of candidate cuts (Discretize -E and information-gain ranking).
Penalty = Literal["rows", "candidates"]

# The rows of `counts`: all the values, both sides of the cut that is tried, and both sides of the best.
_WHOLE, _SIDES, _BEST = 0, 1, 3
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
    whole, sides, best_sides = counts[_WHOLE], counts[_SIDES:_BEST], counts[_BEST:]
    total = 0.0
    for label in range(len(whole)):
        whole[label] = 0.0
    for row in range(len(values)):
        whole[np.uintp(labels[row])] += weights[row]
        total += weights[row]
    for label in range(len(whole)):
        sides[0, label], sides[1, label] = 0.0, whole[label]

    before = least = entropy_before(counts, 1, len(whole), table)
    cut = candidates = 0
    for row in range(len(values) - 1):
        own, weight = np.uintp(labels[row]), weights[row]
        sides[0, own] += weight
        sides[1, own] -= weight
        if values[row] < values[row + 1]:
            candidates += 1
            after = entropy_after(sides, 2, len(whole), table)
            if after < least:
                least, cut = after, row + 1
                for label in range(len(whole)):
                    best_sides[0, label], best_sides[1, label] = sides[0, label], sides[1, label]
    if not cut:
        return 0
    naming = math.log(len(values) - 1 if charge_rows else candidates) / LN2
    return cut if before - least > (naming + _coding_cost(counts, table)) / total else 0


@bare_subkernel
def _coding_cost(counts: Floats, table: Floats) -> float:
    classes = _present(counts[_WHOLE])
    # Past 646 classes the power overflows, in Weka too, and then no cut is accepted.
    partitions = math.log(3.0**classes - 2) / LN2 if classes <= 646 else math.inf
    saved = _bits(counts[_WHOLE:], table) - _bits(counts[_BEST + 1 :], table)
    return partitions - (saved - _bits(counts[_BEST:], table))


@bare_subkernel
def _bits(counts: Floats, table: Floats) -> float:
    """The entropy of the first row, times the classes that it has."""
    return _present(counts[0]) * entropy_before(counts, 1, counts.shape[1], table)


@bare_subkernel
def _present(counts: Floats) -> int:
    present = 0
    for count in counts:
        present += 1 if count > 0 else 0
    return present
