"""Rows that a tree does not grow on: setting them aside, and pruning or refitting the tree with them."""

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.short_loops import expect_short_loops
from arfftools_native.trees.ranked.batch import EMPTY, ERROR, LEAF, MEAN, Batch, Nodes
from arfftools_native.trees.ranked.columns import IS_NOMINAL, LEVELS, Columns, value_at
from arfftools_native.trees.ranked.impurity import copy_rows
from arfftools_native.trees.ranked.node import (
    NODE,
    START,
    STOP,
    Node,
    Stack,
    assign_branches,
    hand_down,
    load,
    push_root,
    sum_terms,
)
from arfftools_native.weka.folds import group_by_class
from arfftools_native.weka.java_random import RandomState, shuffle_in_place

# The columns of the held-out rows' table for a numeric class. Classes have a column each, and then the error.
HELD_SUM, HELD_WEIGHT, HELD_ERROR = 0, 1, -1


@bare_kernel
def set_aside(
    labels: Floats,
    bounds: Indices,
    states: RandomState,
    folds: int,
    held: int,
    order: Indices,
    stops: Indices,
    spare: Indices,
) -> None:
    """Shuffle each bag and make folds, stratified if there are `labels`, one for each entry.

    `order` gets each bag's other folds, shuffled again, up to `stops`, and then its fold number `held`. If
    that is -1, it gets all the folds as they are.
    """
    for tree in range(len(stops)):
        start, count, state = bounds[tree], bounds[tree + 1] - bounds[tree], states[tree:]
        shuffled, codes, arranged = spare[0, :count], spare[1, :count], order[start:]
        for index in range(count):
            shuffled[index] = start + index
        shuffle_in_place(shuffled, state)
        if len(labels):
            for index in range(count):
                codes[index] = labels[shuffled[index]]
            group_by_class(shuffled, codes)
        kept = count - (count // folds + int(held < count % folds) if held >= 0 else 0)
        dealt = 0
        for fold in range(min(folds, count)):
            size = count // folds + int(fold < count % folds)
            at = kept if fold == held else dealt - (count - kept if fold > held else 0)
            for index in range(size):
                arranged[at + index] = shuffled[fold + index * folds if len(labels) else dealt + index]
            dealt += size
        if held >= 0:
            shuffle_in_place(arranged[:kept], state)
        stops[tree] = start + kept


@inlined
def class_shares(counts: Floats, at: int, prior: float, shares: Floats) -> int:
    """Fill in the probabilities that a row of `counts` gives, and return the first likeliest class."""
    total, likeliest = 0.0, 0
    for label in range(len(shares)):
        total += counts[at, label] + prior
    for label in range(len(shares)):
        shares[label] = (counts[at, label] + prior) / total
        likeliest = label if shares[label] > shares[likeliest] else likeliest
    return likeliest


@inlined
def branch_count(columns: Columns, feature: int) -> int:
    return int(columns.about[feature, LEVELS]) if columns.about[feature, IS_NOMINAL] else 2


@bare_kernel
def send_down(
    columns: Columns,
    batch: Batch,
    nodes: Nodes,
    stack: Stack,
    node: Node,
    held: Floats,
    prior: float,
    refits: bool,
    spare: Floats,
) -> None:
    """Add up in `held`, which starts as zeros, the held-out rows that reach each node. Then prune.

    With `refits` they replace the nodes' own figures and shares instead, as RandomTree's -N has it.
    """
    expect_short_loops()
    for tree in range(len(batch.stops)):
        root, waiting = nodes.roots[tree], 1
        push_root(stack, root, batch.stops[tree], batch.starts[tree + 1], batch.weights, False)
        while waiting:
            waiting -= 1
            at, start, stop = (
                stack.waiting[waiting, NODE],
                stack.waiting[waiting, START],
                stack.waiting[waiting, STOP],
            )
            count, feature = stop - start, nodes.feature[at]
            if not count:
                nodes.feature[at] = EMPTY if refits else feature
                continue
            load(columns, batch.rows, stack.entries[start:stop], stack.weights[start:stop], node)
            _add_up(columns, nodes, at, node, count, held, prior, spare)
            if refits:
                _refit(columns, nodes, at, held, at == root)
            if feature < 0:
                continue
            cut, first = (
                _first_rank_from(columns, feature, nodes.threshold[at]),
                np.intp(nodes.first_child[at]),
            )
            shares = nodes.share[
                first : first + assign_branches(columns, feature, cut, node, count, stack.cursors)
            ]
            if refits and not _reshare(node, count, shares):
                nodes.feature[at] = LEAF
                if not columns.classes:  # Weka gives such a leaf the weight of all the held-out rows.
                    total, squares, weight = sum_terms(node.terms, node.order, count)
                    nodes.stats[at, ERROR], nodes.weight[at] = (
                        squares - total * total / weight,
                        held[root, HELD_WEIGHT],
                    )
                continue
            hand_down(node, count, shares, int(first), stack, waiting)
            waiting += len(shares)
    if not refits:
        _prune(columns, nodes, held, spare)


@inlined
def _add_up(
    columns: Columns, nodes: Nodes, at: int, node: Node, count: int, held: Floats, prior: float, spare: Floats
) -> None:
    """Errors are those of the node as a leaf. An empty one predicts as its parent does."""
    error = 0.0
    if columns.classes:
        predicted = class_shares(
            nodes.stats,
            nodes.parent[at] if nodes.feature[at] == EMPTY else at,
            prior,
            spare[: columns.classes],
        )
        for position in range(count):
            label, weight = node.present[node.labels[position]], node.weights[position]
            held[at, label] += weight
            error += weight * int(label != predicted)
    else:
        mean = nodes.stats[nodes.parent[at] if nodes.feature[at] == EMPTY else at, MEAN]
        held[at, HELD_SUM], _, held[at, HELD_WEIGHT] = sum_terms(node.terms, node.order, count)
        for position in range(count):
            miss = mean - columns.targets[node.rows[position]]
            error += miss * miss * node.weights[position]
    held[at, HELD_ERROR] = error


@inlined
def _refit(columns: Columns, nodes: Nodes, at: int, held: Floats, is_root: bool) -> None:
    nodes.feature[at] = max(nodes.feature[at], LEAF)
    if columns.classes:
        copy_rows(held, at, nodes.stats, at, 1, columns.classes)
    else:  # Without weight, the root's mean is missing and any other is 0.
        total, weight = held[at, HELD_SUM], held[at, HELD_WEIGHT]
        nodes.stats[at, MEAN] = total / weight if weight > 0 or is_root else 0.0


@inlined
def _reshare(node: Node, count: int, shares: Floats) -> bool:
    """Set the shares from the rows that have a branch. Returns whether those have any weight."""
    total = 0.0
    for branch in range(len(shares)):
        shares[branch] = 0.0
    for position in range(count):
        if node.keys[position] < len(shares):
            shares[node.keys[position]] += node.weights[position]
    for branch in range(len(shares)):
        total += shares[branch]
    for branch in range(len(shares)):
        shares[branch] /= total
    return total > 0


@inlined
def _first_rank_from(columns: Columns, feature: int, threshold: float) -> int:
    low, high = 0, 0 if columns.about[feature, IS_NOMINAL] else columns.about[feature, LEVELS]
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if value_at(columns, feature, middle) < threshold else (low, middle)
    return low


@inlined
def _prune(columns: Columns, nodes: Nodes, held: Floats, errors: Floats) -> None:
    """From the leaves up, make a leaf of each node whose subtree does no better on the held-out rows."""
    for at in range(len(held) - 1, -1, -1):
        errors[at] = held[at, HELD_ERROR]
        if nodes.feature[at] >= 0:
            below, first = 0.0, np.intp(nodes.first_child[at])
            for child in range(first, first + branch_count(columns, nodes.feature[at])):
                below += errors[child]
            if below >= errors[at]:
                nodes.feature[at] = LEAF
            else:
                errors[at] = below
