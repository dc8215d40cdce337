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
from arfftools_native.trees.ranked.cuts import counted_class_cut, number_cut, ordered_class_cut
from arfftools_native.trees.ranked.impurity import (
    MOVED_SQUARES,
    SQUARES,
    SUM,
    WEIGHT,
    clear,
    entropy_after,
    entropy_before,
    error_after,
    row_total,
    squared_error,
)
from arfftools_native.trees.ranked.levels import Levels, rank_found, tally
from arfftools_native.trees.ranked.node import Node, add_row, sum_terms
from arfftools_native.weka.tolerance import TOLERANCE

# A gain, and the ranks on either side of the cut.
Split = tuple[float, int, int]
Sums = tuple[float, float, float]

NO_GAIN = -math.inf


class Search(NamedTuple):
    """Working arrays. A search leaves its branches in `table`, and their `shares` of the known weight.

    `totals` must hold the node's class counts and their sum before a search by levels. `x_logs` is an
    `x_log_x_table`, which a blank one lacks.
    """

    table: Floats
    shares: Floats
    running: Floats
    entropies: Floats
    totals: Int32s
    lefts: Int32s
    x_logs: Floats


def blank_search(rows: int, branches: int, tallied: int, classes: int) -> Search:
    width = classes or 3
    totals, lefts = np.empty(classes + 1, np.int32), np.empty(min(rows, tallied) * classes, np.int32)
    table, running = np.zeros((branches + 1, width)), np.empty((4, width))
    return Search(table, np.empty(branches), running, np.empty(rows), totals, lefts, np.empty(0))


@inlined
def counted_split(
    ranks: Positions,
    size: int,
    node: Node,
    count: int,
    classes: int,
    sums: Sums,
    levels: Levels,
    search: Search,
    before: float,
    least_gain: float,
) -> Split:
    """For whole weights and a numeric feature with `size` levels, which none of the rows lacks.

    `classes` are those present, or 0 if the class is numeric and the node has these `sums`. The table is
    filled only if the gain is at least `least_gain`.
    """
    found, table = tally(ranks, size, node, count, classes, levels), search.table
    if classes:
        totals, lefts = search.totals, search.lefts
        if classes == 2:  # The same, but with the loops over classes written out by the compiler.
            index, gain = counted_class_cut(
                levels.counts, levels.found, found, 2, totals, lefts, search.x_logs, before
            )
        else:
            index, gain = counted_class_cut(
                levels.counts, levels.found, found, classes, totals, lefts, search.x_logs, before
            )
        for label in range(classes if gain >= least_gain else 0):
            table[0, label] = lefts[index * classes + label]
            table[1, label] = totals[label] - table[0, label]
    else:
        table[1, SUM], table[1, SQUARES], table[1, WEIGHT] = sums
        index = number_cut(levels.sums, levels.found, levels.found, found, SQUARES, table, 2)
        gain = before - error_after(table, 2)
        for at in range(found):
            level = levels.found[at]
            levels.sums[level, SUM] = levels.sums[level, SQUARES] = levels.sums[level, WEIGHT] = 0.0
    if not (index and gain >= least_gain):
        return NO_GAIN, 0, 0
    return gain, rank_found(levels, size, count, index - 1), rank_found(levels, size, count, index)


@inlined
def ordered_split(
    size: int, node: Node, order: Positions, count: int, classes: int, search: Search, least_gain: float
) -> tuple[int, int, Sums]:
    """For rows sorted into `order`, with ranks in `keys`: the cut, and the known rows' count and sums."""
    known, table = known_count(node.keys, count, size), search.table
    if not classes:
        sums = table[1, SUM], table[1, SQUARES], table[1, WEIGHT] = sum_terms(node.terms, order, known)
        return number_cut(node.terms, order, node.keys, known, MOVED_SQUARES, table, 2), known, sums
    clear(table, 2, classes)
    for index in range(known):
        table[1, node.labels[order[index]]] += node.weights[order[index]]
    before, spare = entropy_before(table, 2, classes, search.x_logs), (search.running, search.entropies)
    # Sharing out the rows that lack the value can only lower the gain, so `least_gain` holds before it too.
    cut = ordered_class_cut(node, order, known, table, (2, classes), spare, search.x_logs, before, least_gain)
    return cut, known, (0.0, 0.0, 0.0)


@inlined
def known_count(keys: Positions, count: int, size: int) -> int:
    """How many of these sorted keys are not missing."""
    while count and keys[count - 1] == size:
        count -= 1
    return count


@inlined
def label_table(
    ranks: Positions, size: int, node: Node, order: Positions, count: int, classes: int, table: Floats
) -> Sums:
    """Add up the rows, in `order`, by each of `size` labels. Those that lack one make a further branch."""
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
def gain_with_gaps(
    ranks: Positions,
    size: int,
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
    set_shares(table, branches, classes, TOLERANCE if is_random and classes else 0.0, shares)
    adds_all = False
    for position in order:
        row, row_weight = node.rows[position], node.weights[position]
        if ranks[row] != size and not adds_all:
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
