"""Growing the unpruned tree. Each node keeps its rows in the order that Weka's sorts leave them."""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.interruption import spend, work_meter
from arfftools_native.runtime.lanes import LANES
from arfftools_native.runtime.machine_words import bits_of_float, float_from_bits
from arfftools_native.runtime.threads import parallel_map, thread_count
from arfftools_native.sample import Positions
from arfftools_native.trees.ranked.columns import FIRST_VALUE, LEVELS, Columns
from arfftools_native.weka.sort import PENDING_SHAPE, sort_by_keys
from arfftools_native.weka.sums import in_order
from arfftools_native.weka.tolerance import TOLERANCE

# The fields of `Skeleton.nodes`. A leaf's FEATURE is -1. The right child follows the LEFT one.
START, STOP, DEPTH, FEATURE, LEFT, PARENT = range(6)

_LEAST_SPREAD = 0.05
_CELLS_WORTH_THREADS = 10_000
_MIDDLES = 1 + (np.arange(128) + 0.5) / 128
_RECIPROCALS, _ROOTS, _ROOTS_OF_POWERS = 1 / _MIDDLES, _MIDDLES**0.2, 2 ** ((np.arange(2048) - 1023) / 5)
# Far more than the share by which a rough fifth root can be wrong.
_ROUGHNESS = 1e-7


class Skeleton(NamedTuple):
    """A node's rows are `orders[DEPTH, START:STOP]`. Children come after their parents in `nodes`.

    `deviation` is that of all the rows' targets.
    """

    nodes: Indices
    thresholds: Floats
    orders: Positions
    deviation: float


def grown(columns: Columns, min_rows: float) -> Skeleton:
    """The tree for all the rows of `columns`, which lack no value. The nodes of a level share the cores."""
    rows, features = len(columns.targets), len(columns.about)
    # A child has at most about four fifths of its parent's rows, and at least two.
    orders = np.empty((int(math.log(rows, 1.2)) + 3, rows), np.uint32)
    orders[0] = np.arange(rows)
    skeleton = Skeleton(
        np.empty((rows + 1, 6), np.intp), np.zeros(rows + 1), orders, _deviation_of(columns.targets)
    )
    skeleton.nodes[0] = 0, rows, 0, -1, -1, -1
    steps = 12.0 * rows * features * math.log2(rows + 1)
    parts = thread_count() if rows * features > _CELLS_WORTH_THREADS else 1
    rooms = [
        (np.empty(rows + LANES, np.uint32), np.empty(rows), np.empty(PENDING_SHAPE, np.intp), work_meter())
        for _ in range(parts)
    ]
    split, link, first, count = _split_level.sized(steps), _link_level.sized(steps / 20), 0, 1

    def split_part(part: int) -> None:
        split(
            columns,
            skeleton,
            first,
            count,
            rows * part // parts,
            rows * (part + 1) // parts,
            min_rows,
            *rooms[part],
        )

    while first < count:
        list(parallel_map(split_part, range(parts)))
        first, count = count, link(skeleton.nodes, first, count)
    return skeleton._replace(nodes=skeleton.nodes[:count], thresholds=skeleton.thresholds[:count])


def _deviation_of(targets: Floats) -> float:
    """Of the whole population."""
    return float(_deviation(in_order(targets), in_order(targets * targets), len(targets)))


@inlined
def _deviation(total: float, squares: float, count: int) -> float:
    return math.sqrt(abs((squares - total * total / count) / count)) if count > 1 else 0.0


@bare_kernel
def _split_level(
    columns: Columns,
    skeleton: Skeleton,
    first: int,
    last: int,
    low: int,
    high: int,
    min_rows: float,
    keys: Positions,
    targets: Floats,
    pending: Indices,
    meter: Indices,
) -> None:
    """Split those of the nodes from `first` to `last` whose middle rows lie from `low` to `high`.

    LEFT is set to the number of rows on the left, for `_link_level`.
    """
    for at in range(first, last):
        node = skeleton.nodes[at]
        if not low <= (node[START] + node[STOP]) // 2 < high:
            continue
        order, count = skeleton.orders[node[DEPTH], node[START] : node[STOP]], node[STOP] - node[START]
        for index in range(count):
            targets[index] = columns.targets[order[index]]
        total, squares = _sums(targets, 0, count)
        if (
            count < max(min_rows, 4.0)
            or _deviation(total, squares, count) < skeleton.deviation * _LEAST_SPREAD
        ):
            continue
        best_score, best_rank = -1e20, 0
        for feature in range(len(columns.about)):
            if columns.about[feature, LEVELS] < 2:  # Weka drops it, and so never sorts by it.
                continue
            for index in range(count):
                keys[index] = columns.ranks[feature, order[index]]
            sort_by_keys(keys, order, pending)
            spend(meter, 8 * count)
            if keys[0] == keys[count - 1]:
                continue
            for index in range(count):
                targets[index] = columns.targets[order[index]]
            values = columns.values[columns.about[feature, FIRST_VALUE] :]
            cut, score = _best_cut(keys, values, targets, count, best_score + TOLERANCE)
            if cut and score - best_score > TOLERANCE:
                best_score, best_rank, node[FEATURE], node[LEFT] = (
                    score,
                    int(np.intp(keys[cut])),
                    feature,
                    cut,
                )
                below, above = values[keys[cut - 1]], values[keys[cut]]
                middle = (below + above) * 0.5
                skeleton.thresholds[at] = middle if middle < above else below
        if node[FEATURE] >= 0:
            below_order, left, right = skeleton.orders[node[DEPTH] + 1, node[START] :], 0, node[LEFT]
            for row in order:
                is_right = int(columns.ranks[node[FEATURE], row] >= best_rank)
                below_order[left + (right - left) * is_right] = row
                left, right = left + 1 - is_right, right + is_right


@bare_kernel
def _link_level(nodes: Indices, first: int, count: int) -> int:
    """Give the nodes that were split their children. Returns the new number of nodes."""
    for at in range(first, count):
        if nodes[at, FEATURE] >= 0:
            middle, nodes[at, LEFT] = nodes[at, START] + nodes[at, LEFT], count
            nodes[count, START], nodes[count, STOP] = nodes[at, START], middle
            nodes[count + 1, START], nodes[count + 1, STOP] = middle, nodes[at, STOP]
            for child in range(count, count + 2):
                nodes[child, DEPTH], nodes[child, PARENT] = nodes[at, DEPTH] + 1, at
                nodes[child, FEATURE] = nodes[child, LEFT] = -1
            count += 2
    return count


@inlined
def _best_cut(
    keys: Positions, values: Floats, targets: Floats, count: int, least: float
) -> tuple[int, float]:
    """The first cut that most lowers the fifth root of the variance, if that may be by more than `least`.

    A fifth of the rows must stay on each side, and one more.
    """
    margin, best, best_score = max(1, count // 5), 0, least
    (left_sum, left_squares), (right_sum, right_squares) = (
        _sums(targets, 0, margin),
        _sums(targets, margin, count),
    )
    total, squares = _sums(targets, 0, count)
    whole = abs((squares - total * total / count) / count) ** 0.2
    for left in range(margin + 1, count - margin):
        target, right = targets[left - 1], count - left
        left_sum, left_squares = left_sum + target, left_squares + target * target
        right_sum, right_squares = right_sum - target, right_squares - target * target
        if keys[left] != keys[left - 1] and values[keys[left]] - values[keys[left - 1]] >= TOLERANCE:
            on_left = abs((left * left_squares - left_sum * left_sum) / (left * left))
            on_right = abs((right * right_squares - right_sum * right_sum) / (right * right))
            rough = left * _rough_fifth_root(on_left) + right * _rough_fifth_root(on_right)
            if rough * (1 - _ROUGHNESS) <= (whole - best_score) * count + _ROUGHNESS:
                score = whole - left / count * on_left**0.2 - right / count * on_right**0.2
                if score > best_score:
                    best, best_score = left, score
    return best, best_score


@inlined
def _sums(targets: Floats, start: int, stop: int) -> tuple[float, float]:
    total = squares = 0.0
    for target in targets[start:stop]:
        total, squares = total + target, squares + target * target
    return total, squares


@inlined
def _rough_fifth_root(x: float) -> float:
    """Of a number that is not negative, to eight digits. It saves most of the powers, which are dear."""
    bits = bits_of_float(x)
    entry, fraction = (bits >> 45) & 127, float_from_bits(bits & ((1 << 52) - 1) | 1023 << 52)
    rest = fraction * _RECIPROCALS[entry] - 1
    return float(_ROOTS_OF_POWERS[(bits >> 52) & 2047] * _ROOTS[entry] * (1 + rest * (0.2 - 0.08 * rest)))
