"""What a node gains by testing one feature, and the table of the branches that it would get.

Where sums are exact, the order of rows cannot matter, and they are counted by level. Elsewhere they are
added one by one, in the order in which Weka has them.
"""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Int32s
from arfftools_native.runtime.allocation_free import bare_subkernel, inlined
from arfftools_native.sample import Positions
from arfftools_native.trees.ranked.cuts import counted_class_cut, number_cut, number_table, ordered_class_cut
from arfftools_native.trees.ranked.impurity import (
    MOVED_SQUARES,
    SQUARES,
    SUM,
    WEIGHT,
    Sums,
    clear,
    error_after,
    row_total,
    squared_error,
)
from arfftools_native.trees.ranked.levels import Levels, rank_found, tally
from arfftools_native.trees.ranked.node import Node, add_row, sum_terms
from arfftools_native.weka.entropy import entropy_after, entropy_before
from arfftools_native.weka.tolerance import TOLERANCE

# A gain, and the ranks on either side of the cut.
Split = tuple[float, int, int]

NO_GAIN = -math.inf


class Feature(NamedTuple):
    """A column's `ranks`, its number of levels, and whether any of the node's rows may lack it."""

    ranks: Positions
    size: int
    is_nominal: bool
    has_gaps: bool


class Totals(NamedTuple):
    """A node's number of rows and of classes present, which is 0 if the class is numeric and has `sums`.

    `before` is its entropy, if its sums `are_exact` in any order, or its squared error.
    """

    rows: int
    classes: int
    has_whole_weights: bool
    are_exact: bool
    sums: Sums
    before: float


class Search(NamedTuple):
    """Working arrays. A search leaves its branches in `table`, and their `shares` of the known weight.

    `counts` must hold the node's class counts and their sum before a search by levels. `x_logs` is an
    `x_log_x_table`, which a blank one lacks.
    """

    table: Floats
    shares: Floats
    running: Floats
    entropies: Floats
    counts: Int32s
    lefts: Int32s
    x_logs: Floats


def blank_search(rows: int, branches: int, tallied: int, classes: int) -> Search:
    width = classes or 3
    counts, lefts = np.empty(classes + 1, np.int32), np.empty(min(rows, tallied) * classes, np.int32)
    table, running = np.zeros((branches + 1, width)), np.empty((4, width))
    return Search(table, np.empty(branches), running, np.empty(rows), counts, lefts, np.empty(0))


@inlined
def counted_split(
    feature: Feature, node: Node, totals: Totals, levels: Levels, search: Search, least_gain: float
) -> Split:
    """For whole weights and a numeric feature that no row lacks. A gain under `least_gain` is none."""
    count, classes, table = totals.rows, totals.classes, search.table
    found = tally(feature.ranks, feature.size, node, count, classes, levels)
    if classes:
        arrays = levels.counts, levels.found, search.counts, search.lefts, search.x_logs
        index, gain = counted_class_cut(arrays, found, classes, totals.before)
        for label in range(classes if gain >= least_gain else 0):
            table[0, label] = search.lefts[index * classes + label]
            table[1, label] = search.counts[label] - table[0, label]
    else:
        index, error = number_cut(
            levels.sums, levels.found, levels.found, found, SQUARES, totals.sums, 0.0, least_gain
        )
        gain = totals.before - error
        if gain >= least_gain:
            number_table(levels.sums, levels.found, index, SQUARES, totals.sums, table)
        for at in range(found):
            level = levels.found[at]
            levels.sums[level, SUM] = levels.sums[level, SQUARES] = levels.sums[level, WEIGHT] = 0.0
    if not (index and gain >= least_gain):
        return NO_GAIN, 0, 0
    return (
        gain,
        rank_found(levels, feature.size, count, index - 1),
        rank_found(levels, feature.size, count, index),
    )


@inlined
def summed_split(
    feature: Feature,
    node: Node,
    order: Positions,
    totals: Totals,
    targets: Floats,
    search: Search,
    least_gain: float,
    is_random: bool,
) -> Split:
    """For rows in `order`, which for a numeric feature is sorted and has their ranks beside it in `keys`."""
    count, branches, low, high = totals.rows, feature.size, 0, 0
    if feature.is_nominal:
        known, sums = (
            0 if feature.has_gaps else count,
            label_table(feature, node, order, totals, search.table),
        )
    else:
        known, branches = known_count(node.keys, count, feature.size), 2
        cut, sums = _ordered_cut(node, order, known, totals, search, least_gain)
        if not cut:
            return NO_GAIN, 0, 0
        low, high = int(np.intp(node.keys[cut - 1])), int(np.intp(node.keys[cut]))
    set_shares(
        search.table,
        branches,
        totals.classes,
        TOLERANCE if is_random and totals.classes else 0.0,
        search.shares,
    )
    gain = _gain_with_gaps(
        feature, node, order[known:count], totals.classes, sums, targets, branches, search, is_random
    )
    return gain if branches > 1 else NO_GAIN, low, high


@inlined
def _ordered_cut(
    node: Node, order: Positions, known: int, totals: Totals, search: Search, least_gain: float
) -> tuple[int, Sums]:
    """The cut among the `known` rows, and their sums."""
    table, classes, sums = search.table, totals.classes, totals.sums
    if not classes:
        if known < totals.rows or not totals.are_exact:
            sums = sum_terms(node.terms, order, known)
        bound = least_gain if totals.has_whole_weights else NO_GAIN
        cut, error = number_cut(node.terms, order, node.keys, known, MOVED_SQUARES, sums, 0.0, bound)
        if known == totals.rows and squared_error(sums[0], sums[1], sums[2]) - error < least_gain:
            return 0, sums
        number_table(node.terms, order, cut, MOVED_SQUARES, sums, table)
        return cut, sums
    clear(table, 2, classes)
    for index in range(known):
        table[1, node.labels[order[index]]] += node.weights[order[index]]
    before, spare = entropy_before(table, 2, classes, search.x_logs), (search.running, search.entropies)
    # Sharing out the rows that lack the value can only lower the gain, so `least_gain` holds before it too.
    cut = ordered_class_cut(node, order, known, table, (2, classes), spare, search.x_logs, before, least_gain)
    return cut, sums


@inlined
def known_count(keys: Positions, count: int, size: int) -> int:
    """How many of these sorted keys are not missing."""
    while count and keys[count - 1] == size:
        count -= 1
    return count


@inlined
def label_table(feature: Feature, node: Node, order: Positions, totals: Totals, table: Floats) -> Sums:
    """Add up the rows, in `order`, by label. Those that lack one make a further branch."""
    ranks, size, count, classes = feature.ranks, feature.size, totals.rows, totals.classes
    clear(table, size + 1, classes or 3)
    for index in range(count):
        position = order[index]
        add_row(node, position, classes > 0, table, ranks[node.rows[position]])
    total = squares = weight = 0.0
    for branch in range(0 if classes else size):
        total, squares = total + table[branch, SUM], squares + table[branch, SQUARES]
        weight += table[branch, WEIGHT]
    return total, squares, weight


@inlined
def branch_weight(table: Floats, branch: int, classes: int) -> float:
    return row_total(table, branch, classes) if classes else float(table[branch, WEIGHT])


@bare_subkernel
def set_shares(table: Floats, branches: int, classes: int, negligible: float, shares: Floats) -> None:
    """Each branch's part of the weight, or equal parts if that is `negligible`."""
    total = 0.0
    for branch in range(branches):
        shares[branch] = branch_weight(table, branch, classes)
        total += shares[branch]
    for branch in range(branches):
        shares[branch] = shares[branch] / total if total > negligible else 1 / branches


@inlined
def _gain_with_gaps(
    feature: Feature,
    node: Node,
    order: Positions,
    classes: int,
    sums: Sums,
    targets: Floats,
    branches: int,
    search: Search,
    is_random: bool,
) -> float:
    """Add the rows in `order` that lack the value to each branch by its share, and return the table's gain.

    With a numeric class the totals, which start as `sums`, are left in the table's next row. RandomTree then
    adds every row from the first such one on, even those that it has counted already.
    """
    table, shares, (total, squares, weight) = search.table, search.shares, sums
    adds_all = False
    for position in order:
        row, row_weight = node.rows[position], node.weights[position]
        if feature.ranks[row] != feature.size and not adds_all:
            continue
        if classes:
            for branch in range(branches):
                table[branch, node.labels[position]] += shares[branch] * row_weight
            continue
        for branch in range(branches):
            part = shares[branch] * targets[row]
            table[branch, SUM] += part * row_weight
            table[branch, SQUARES] += part * targets[row] * row_weight
            table[branch, WEIGHT] += shares[branch] * row_weight
        total, squares = total + node.terms[position, SUM], squares + node.terms[position, SQUARES]
        weight, adds_all = weight + row_weight, is_random
    if classes:
        before = entropy_before(table, branches, classes, search.x_logs)
        return before - entropy_after(table, branches, classes, search.x_logs)
    table[branches, SUM], table[branches, WEIGHT] = total, weight
    return squared_error(total, squares, weight) - error_after(table, branches)
