"""The best cut of a numeric feature: the first with the least entropy or squared error.

Each search returns the index at which the right side starts, or 0 if it finds no cut. DecisionStump has a
third branch, which counts but never changes.
"""

import math

import numpy as np

from arfftools_native.arrays import Floats, Int32s
from arfftools_native.runtime.allocation_free import bare_subkernel, inlined
from arfftools_native.sample import Positions
from arfftools_native.trees.ranked.impurity import (
    ROUNDING,
    SQUARES,
    SUM,
    WEIGHT,
    Sums,
    clear,
    copy_rows,
    rough_x_log_x,
    row_total,
    squared_error,
)
from arfftools_native.trees.ranked.node import Node
from arfftools_native.weka.entropy import LN2, entropy_after
from arfftools_native.weka.tolerance import TOLERANCE

# Per unit of weight, twenty times the most by which a rough entropy can be wrong.
_ROUGHNESS = 1e-7
_Tally = tuple[Int32s, Positions, Int32s, Int32s, Floats]


@bare_subkernel
def counted_class_cut(arrays: _Tally, found: int, classes: int, before: float) -> tuple[int, float]:
    """The cut among the `found` levels of a tally, whose `counts` it wipes, and its gain. It fills no table.

    `totals` holds each class's count, and then their sum. Row i of `lefts` gets the counts before level i.
    """
    # The same three times, but with the loops over a few classes written out by the compiler.
    if classes == 2:
        return _counted_class_cut(arrays, found, 2, before)
    if classes == 3:
        return _counted_class_cut(arrays, found, 3, before)
    return _counted_class_cut(arrays, found, classes, before)


@inlined
def _counted_class_cut(arrays: _Tally, found: int, classes: int, before: float) -> tuple[int, float]:
    counts, levels, totals, lefts, x_logs = arrays
    total, best, best_gain = np.intp(totals[classes]), 0, -math.inf
    for label in range(classes):
        lefts[label] = 0
    for index in range(1, found):
        level, left, running, weight = np.intp(levels[index - 1]) * classes, index * classes, 0.0, 0
        for label in range(classes):
            count = lefts[np.uintp(left - classes + label)] + counts[np.uintp(level + label)]
            lefts[np.uintp(left + label)], counts[np.uintp(level + label)] = count, 0
            running += x_logs[np.uintp(count)]
            weight += count
        running -= x_logs[np.uintp(weight)]
        for label in range(classes):
            running += x_logs[np.uintp(totals[label] - lefts[np.uintp(left + label)])]
        gain = before + (running - x_logs[np.uintp(total - weight)]) / (total * LN2)
        best += (index - best) * int(gain > best_gain)
        best_gain = max(best_gain, gain)
    for label in range(classes):
        counts[np.uintp(np.intp(levels[found - 1]) * classes + label)] = 0
    return best, best_gain


@inlined
def ordered_class_cut(
    node: Node,
    order: Positions,
    known: int,
    table: Floats,
    shape: tuple[int, int],
    spare: tuple[Floats, Floats],
    x_logs: Floats,
    before: float,
    least_gain: float,
) -> int:
    """For rows in `order`, with `keys` beside them, that start on the right of a table of this `shape`.

    The table is left with the cut's two sides. Logarithms are dear, so only cuts that come close to the best
    by a rough entropy get Weka's own. Those that gain clearly less than `least_gain` are passed over.
    """
    (branches, classes), (running, entropies) = shape, spare
    total = row_total(table, 1, classes) + (row_total(table, 2, classes) if branches == 3 else 0.0)
    slack = _ROUGHNESS * total if total > 2 * TOLERANCE else math.inf
    bound = (before - least_gain) * total * LN2 + slack
    bound, stop = _screen(node, order, known, table, classes, running, entropies, bound, slack)
    best, best_gain = 0, -math.inf
    copy_rows(table, 0, running, 0, branches, classes)
    for index in range(1, stop + 1):
        position = order[index - 1]
        running[0, node.labels[position]] += node.weights[position]
        running[1, node.labels[position]] -= node.weights[position]
        if entropies[index] <= bound:
            gain = before - entropy_after(running, branches, classes, x_logs)
            if gain > best_gain:
                best, best_gain = index, gain
                copy_rows(running, 0, table, 0, 2, classes)
    return best


@inlined
def _screen(
    node: Node,
    order: Positions,
    known: int,
    table: Floats,
    classes: int,
    running: Floats,
    entropies: Floats,
    bound: float,
    slack: float,
) -> tuple[float, int]:
    """Note each cut's rough entropy in nats times weight, or NaN. Returns a bound and the last cut within it.

    Moving a weight d out of r lowers that entropy by at most d (ln classes + 8) + r / e^8. So after a poor
    cut, those that follow closely need no look.
    """
    clear(running, 1, classes)
    total, moved, too_soon, stop = row_total(table, 1, classes), 0.0, -1.0, 0
    reach = 1 / (rough_x_log_x(float(classes)) / classes + 8)
    for index in range(1, known):
        position = order[index - 1]
        running[0, node.labels[position]] += node.weights[position]
        moved += node.weights[position]
        entropies[index] = math.nan
        if moved >= too_soon and node.keys[index] != node.keys[index - 1]:
            entropy = rough_x_log_x(moved) + rough_x_log_x(total - moved)
            for label in range(classes):
                left = running[0, label]
                entropy -= rough_x_log_x(left) + rough_x_log_x(table[1, label] - left)
            entropies[index] = entropy
            if entropy <= bound:
                bound, stop = min(bound, entropy + slack), index
            too_soon = moved + (entropy - bound - total / 2900) * reach
    return bound, stop


@inlined
def number_cut(
    terms: Floats,
    order: Positions,
    keys: Positions,
    known: int,
    squares: int,
    right: Sums,
    third: float,
    least_gain: float,
) -> tuple[int, float]:
    """The cut and its squared error, for the `terms` of rows or whole levels in `order`. It fills no table.

    They start on the `right`. `squares` is the column of `terms` that moves with the sum and the weight,
    and `third` is the error of a third branch. Cuts that gain clearly less than `least_gain` are passed
    over, which is safe only if the weights are whole.
    """
    left, best, least = (0.0, 0.0, 0.0), 0, math.inf
    if known < 2:
        return best, least
    mean, bound = right[SUM] / right[WEIGHT], (least_gain - ROUNDING * right[SQUARES]) / right[WEIGHT]
    for index in range(1, known):
        left, right = _moved(terms, order[index - 1], squares, left, right)
        excess = left[SUM] - mean * left[WEIGHT]  # The gain is its square times W / (left W * right W).
        if excess * excess < bound * left[WEIGHT] * right[WEIGHT]:
            continue
        error = squared_error(left[0], left[1], left[2]) + squared_error(right[0], right[1], right[2]) + third
        is_better = (error < least) & (keys[index] != keys[index - 1])
        best, least = best + (index - best) * int(is_better), error if is_better else least
    return best, least


@inlined
def number_table(terms: Floats, order: Positions, cut: int, squares: int, right: Sums, table: Floats) -> None:
    """The two sides of a `number_cut`. Most cuts lose to another feature's, and never need them."""
    left = (0.0, 0.0, 0.0)
    for index in range(cut):
        left, right = _moved(terms, order[index], squares, left, right)
    table[0, SUM], table[0, SQUARES], table[0, WEIGHT] = left
    table[1, SUM], table[1, SQUARES], table[1, WEIGHT] = right


@inlined
def _moved(terms: Floats, at: int, squares: int, left: Sums, right: Sums) -> tuple[Sums, Sums]:
    total, square, weight = terms[at, SUM], terms[at, squares], terms[at, WEIGHT]
    return (left[0] + total, left[1] + square, left[2] + weight), (
        right[0] - total,
        right[1] - square,
        right[2] - weight,
    )
