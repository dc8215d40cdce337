"""The search for DecisionStump's test, which has a third branch for the rows that lack the value."""

import math

import numpy as np

from arfftools_native.arrays import Floats
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.sample import Positions
from arfftools_native.trees.ranked.columns import GAPS, IS_NOMINAL, LEVELS, Columns, value_at
from arfftools_native.trees.ranked.cuts import number_cut, number_table, ordered_class_cut
from arfftools_native.trees.ranked.impurity import (
    SQUARES,
    SUM,
    WEIGHT,
    clear,
    copy_rows,
    error_after,
    squared_error,
)
from arfftools_native.trees.ranked.levels import Levels
from arfftools_native.trees.ranked.node import Node, add_row, load, sum_terms
from arfftools_native.trees.ranked.splits import (
    Feature,
    Search,
    Totals,
    counted_split,
    known_count,
    label_table,
)
from arfftools_native.weka.entropy import entropy_after

# The fields of the best test so far. MEAN is that of all the rows, as Weka added them for that test.
IMPURITY, FEATURE, POINT, MEAN = range(4)


@bare_kernel
def search_features(
    columns: Columns,
    rows: Positions,
    entries: Positions,
    weights: Floats,
    orders: Positions,
    span: tuple[int, int],
    node: Node,
    levels: Levels,
    search: Search,
    best: Floats,
    best_table: Floats,
) -> None:
    """Try a span of the features. Without `orders`, numeric ones are counted by level.

    The very first feature counts as the best even if it cannot be cut, until another can.
    """
    count, table, spare = len(rows), search.table, search.running
    width = load(columns, rows, entries, weights, node)
    classes, order, sums = width if columns.classes else 0, entries, (0.0, 0.0, 0.0)
    if not classes:
        sums = sum_terms(node.terms, entries, count)
    elif not len(orders):
        for label in range(classes + 1):
            search.counts[label] = 0
        for position in range(count):
            search.counts[node.labels[position]] += node.copies[position]
        for label in range(classes):
            search.counts[classes] += search.counts[label]
    for feature in range(span[0] if len(orders) else 0):
        if not columns.about[feature, IS_NOMINAL]:
            order = orders[feature]
    totals = Totals(count, classes, True, True, sums, 0.0)
    for feature in range(span[0], span[1]):
        ranks, size, unsorted = columns.ranks[feature], columns.about[feature, LEVELS], order
        tested = Feature(ranks, size, False, False)
        least, low, high = best[IMPURITY], 0, 0
        if columns.about[feature, IS_NOMINAL]:
            label_table(tested, node, order, totals, table)
            impurity, point = _best_label(table, size, classes, spare, search.x_logs)
            has_gaps = columns.about[feature, GAPS] > 0 and _lacks(ranks, size, rows)
        else:
            if len(orders):
                order = orders[feature]
                impurity, low, high, has_gaps = _best_cut(
                    ranks, size, node, unsorted, order, classes, search, least
                )
            else:
                clear(table, 3, width)
                gain, low, high = counted_split(tested, node, totals, levels, search, -least)
                impurity, has_gaps = -gain, False
                for label in range(classes):
                    table[1, label] = table[1, label] if high else search.counts[label]
                    table[0, label], table[3, label] = table[0, label] if high else 0.0, search.counts[label]
            point = (value_at(columns, feature, low) + value_at(columns, feature, high)) / 2 if high else 0.0
        if impurity < least or not feature:
            best[IMPURITY], best[FEATURE], best[POINT] = impurity, feature, point
            if not classes:
                total, _, weight = sum_terms(node.terms, unsorted, count)
                best[MEAN] = total / weight if weight > 0 else 0.0
                copy_rows(table, 0, best_table, 0, 3, 3)
            for label in range(classes):
                for branch in range(3):  # If no row lacks the value, the third branch takes all the rows.
                    source = 3 if branch == 2 and not has_gaps else branch
                    best_table[branch, node.present[label]] = table[source, label]


@inlined
def _lacks(ranks: Positions, size: int, rows: Positions) -> bool:
    position = 0
    while position < len(rows) and ranks[rows[position]] != size:
        position += 1
    return position < len(rows)


@inlined
def _impurity(table: Floats, classes: int, x_logs: Floats) -> float:
    return entropy_after(table, 3, classes, x_logs) if classes else error_after(table, 3)


@inlined
def _best_label(table: Floats, size: int, classes: int, sides: Floats, x_logs: Floats) -> tuple[float, float]:
    """Turn a `label_table` into the three branches of its best label, and a fourth of all the known rows."""
    width, best, best_impurity = classes or 3, 0, math.inf
    for column in range(width):
        sides[2, column], sides[3, column] = table[size, column], 0.0
        for label in range(size):
            sides[3, column] += table[label, column]
    for turn in range(size + 1):
        label = turn if turn < size else best  # The last turn brings back the winner.
        for column in range(width):
            sides[0, column], sides[1, column] = table[label, column], sides[3, column] - table[label, column]
        impurity = _impurity(sides, classes, x_logs)
        if impurity < best_impurity:
            best, best_impurity = label, impurity
    copy_rows(sides, 0, table, 0, 4, width)
    return best_impurity, float(best)


@inlined
def _best_cut(
    ranks: Positions,
    size: int,
    node: Node,
    unsorted: Positions,
    order: Positions,
    classes: int,
    search: Search,
    least: float,
) -> tuple[float, int, int, bool]:
    """The same for a numeric feature: the impurity, the ranks beside the cut, and whether rows lack it."""
    table, count = search.table, len(order)
    clear(table, 3, classes or 3)
    for index in range(count):  # Weka adds the rows up before it sorts them.
        position = unsorted[index]
        add_row(node, position, classes > 0, table, 1 + int(ranks[node.rows[position]] == size))
        node.keys[index] = ranks[node.rows[order[index]]]
    copy_rows(table, 1, table, 3, 1, classes)
    known = known_count(node.keys, count, size)
    if classes:
        spare = search.running, search.entropies
        cut = ordered_class_cut(
            node, order, known, table, (3, classes), spare, search.x_logs, 0.0, -min(least, 1e300)
        )
    else:
        right = table[1, SUM], table[1, SQUARES], table[1, WEIGHT]
        third = squared_error(table[2, SUM], table[2, SQUARES], table[2, WEIGHT])
        cut, error = number_cut(node.terms, order, node.keys, known, SQUARES, right, third, 0.0)
        cut = cut if error < least else 0
        number_table(node.terms, order, cut, SQUARES, right, table)
    if not cut:
        return math.inf, 0, 0, known < count
    low, high = int(np.intp(node.keys[cut - 1])), int(np.intp(node.keys[cut]))
    return _impurity(table, classes, search.x_logs), low, high, known < count
