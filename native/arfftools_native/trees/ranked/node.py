"""The rows of the node that is being worked on, and the stack on which other nodes' rows wait."""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices, Int32s
from arfftools_native.runtime.allocation_free import OutOfRoomError, bare_subkernel, inlined
from arfftools_native.runtime.lanes import LANES
from arfftools_native.sample import Positions
from arfftools_native.trees.ranked.columns import IS_NOMINAL, LEVELS, Columns
from arfftools_native.trees.ranked.impurity import MOVED_SQUARES, SQUARES, SUM, WEIGHT

# The fields of `Stack.waiting`. IS_WHOLE says that no row above the node was shared out.
NODE, START, STOP, DEPTH, IS_WHOLE = range(5)


class Node(NamedTuple):
    """A node's rows side by side. `entries` are their places in the bags.

    With a nominal class, `labels` counts only the classes that are `present`, and `copies` is each weight
    as a whole number. With a numeric one, `terms` is what each row adds to a table. `order` lists positions
    in these arrays, as the latest sort left them, and `keys` is for sorting by.
    """

    entries: Positions
    rows: Positions
    weights: Floats
    labels: Positions
    copies: Int32s
    terms: Floats
    present: Positions
    label_of_class: Positions
    order: Positions
    keys: Positions


class Stack(NamedTuple):
    """Each waiting node has a span of `entries` and `weights`. The last node has the last span."""

    waiting: Indices
    entries: Positions
    weights: Floats
    cursors: Indices


def blank_node(rows: int, classes: int) -> Node:
    """Room for this many rows."""
    entries, own_rows, labels, order, keys = np.empty((5, rows + LANES), np.uint32)
    present, label_of_class = np.zeros((2, classes + 1), np.uint32)
    copies, terms = np.empty(rows, np.int32), np.empty((0 if classes else rows, 4))
    return Node(
        entries, own_rows, np.empty(rows), labels, copies, terms, present, label_of_class, order, keys
    )


def blank_stack(entries: int, nodes: int, branches: int) -> Stack:
    waiting, cursors = np.empty((nodes, 5), np.intp), np.empty(branches + 1, np.intp)
    return Stack(waiting, np.empty(entries, np.uint32), np.empty(entries), cursors)


@bare_subkernel
def load(columns: Columns, bag_rows: Positions, entries: Positions, weights: Floats, node: Node) -> int:
    """Make these entries the node's. Returns the width of its tables."""
    count, width = len(entries), 0
    for position in range(count):
        node.entries[position], node.weights[position] = entries[position], weights[position]
        node.copies[position], node.order[position] = int(min(weights[position], 2.0**30)), position
    if not columns.classes:
        for position in range(count):
            row = node.rows[position] = bag_rows[entries[position]]
            target, weight, terms = columns.targets[row], weights[position], node.terms
            terms[position, SUM], terms[position, SQUARES] = target * weight, target * target * weight
            terms[position, WEIGHT], terms[position, MOVED_SQUARES] = weight, target * (target * weight)
        return 3
    for label in range(columns.classes):
        node.label_of_class[label] = 0
    for position in range(count):
        row = node.rows[position] = bag_rows[entries[position]]
        own_class = node.labels[position] = np.uint32(columns.targets[row])
        node.label_of_class[own_class] = 1
    for label in range(columns.classes):
        is_present = np.intp(node.label_of_class[label])
        node.present[np.uintp(width)], node.label_of_class[label] = label, width
        width += int(is_present)
    for position in range(count if width < columns.classes else 0):
        node.labels[position] = node.label_of_class[node.labels[position]]
    return width


@inlined
def add_row(node: Node, position: int, has_classes: bool, table: Floats, branch: int) -> None:
    """Add one of the node's rows to a branch of a table."""
    if has_classes:
        table[branch, node.labels[position]] += node.weights[position]
    else:
        table[branch, SUM] += node.terms[position, SUM]
        table[branch, SQUARES] += node.terms[position, SQUARES]
        table[branch, WEIGHT] += node.terms[position, WEIGHT]


@bare_subkernel
def sum_terms(terms: Floats, order: Positions, count: int) -> tuple[float, float, float]:
    """The sum, squares and weight of the first `count` rows in `order`."""
    total = squares = weight = 0.0
    for index in range(count):
        at = order[index]
        total, squares, weight = (
            total + terms[at, SUM],
            squares + terms[at, SQUARES],
            weight + terms[at, WEIGHT],
        )
    return total, squares, weight


@inlined
def push_root(stack: Stack, root: int, start: int, stop: int, weights: Floats, is_whole: bool) -> None:
    """Make the bags' entries from `start` to `stop` the only waiting node."""
    for position in range(stop - start):
        stack.entries[position], stack.weights[position] = start + position, weights[start + position]
    _wait(stack.waiting, 0, root, 0, stop - start, 0, is_whole)


@inlined
def assign_branches(columns: Columns, feature: int, cut: int, node: Node, count: int, sizes: Indices) -> int:
    """Put each row's branch in `keys`, count them in `sizes`, and return the number of branches.

    Ranks below `cut` go left. A row that lacks the value gets the branch after the last.
    """
    ranks, levels = columns.ranks[feature], columns.about[feature, LEVELS]
    if columns.about[feature, IS_NOMINAL]:
        for branch in range(levels + 1):
            sizes[branch] = 0
        for position in range(count):
            branch = node.keys[position] = ranks[node.rows[position]]
            sizes[branch] += 1
        return int(levels)
    beyond = unknown = 0
    for position in range(count):
        rank = np.intp(ranks[node.rows[position]])
        is_beyond, is_unknown = int(rank >= cut), int(rank == levels)
        node.keys[position] = is_beyond + is_unknown
        beyond, unknown = beyond + is_beyond, unknown + is_unknown
    sizes[0], sizes[1], sizes[2] = count - beyond, beyond - unknown, unknown
    return 2


@inlined
def hand_down(node: Node, count: int, shares: Floats, first_child: int, stack: Stack, top: int) -> None:
    """After `assign_branches`, put the node's children in its place at `top`, with the first one last.

    Rows keep their `order`. One that lacks the value goes to each branch that has a share, with that share.
    """
    branches, cursors, waiting = len(shares), stack.cursors, stack.waiting
    unknown, free, depth = cursors[branches], waiting[top, START], waiting[top, DEPTH] + 1
    is_whole = waiting[top, IS_WHOLE] != 0 and unknown == 0
    if top + branches > len(waiting):
        raise OutOfRoomError
    for place in range(branches):
        branch = branches - 1 - place
        stop = free + cursors[branch] + (unknown if shares[branch] > 0 else 0)
        _wait(waiting, top + place, first_child + branch, free, stop, depth, is_whole)
        cursors[branch], free = free, stop
    if free > len(stack.entries):
        raise OutOfRoomError
    if branches == 2 and not unknown:
        left, right = cursors[0], cursors[1]
        for index in range(count):
            position = node.order[index]
            is_right = np.intp(node.keys[position])
            at = np.uintp(left + (right - left) * is_right)
            stack.entries[at], stack.weights[at] = node.entries[position], node.weights[position]
            left, right = left + 1 - is_right, right + is_right
        return
    for index in range(count):
        position = node.order[index]
        taken, entry, weight = node.keys[position], node.entries[position], node.weights[position]
        if taken < branches:
            _append(stack, taken, entry, weight)
            continue
        for branch in range(branches):
            if shares[branch] > 0:
                _append(stack, np.uint32(branch), entry, shares[branch] * weight)


@inlined
def _append(stack: Stack, branch: np.uint32, entry: int, weight: float) -> None:
    at = np.uintp(stack.cursors[branch])
    stack.entries[at], stack.weights[at] = entry, weight
    stack.cursors[branch] += 1


@inlined
def _wait(waiting: Indices, at: int, node: int, start: int, stop: int, depth: int, is_whole: bool) -> None:
    waiting[at, NODE], waiting[at, START], waiting[at, STOP] = node, start, stop
    waiting[at, DEPTH], waiting[at, IS_WHOLE] = depth, is_whole
