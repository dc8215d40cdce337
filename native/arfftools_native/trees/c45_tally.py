"""The final weights of a C4.5 tree, added up in the order in which Weka adds them.

Choosing tests and pruning allow a millionth for rounding. Which of two equally heavy classes a leaf predicts,
and whether 2.125 prints as 2.12 or 2.13, do not: they hang on the last digit of a sum of fractions. Weka
sorts a node's rows by every numeric feature in turn, and sums at set points on the way. This does the same
at the nodes marked `careful`, and skips the sorting elsewhere.
"""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.bare import bare_kernel, bare_subkernel
from arfftools_native.sample import Sample
from arfftools_native.tolerance import TOLERANCE, majority
from arfftools_native.trees.c45_prune import Draft
from arfftools_native.trees.flat import AT_MOST, EQUALS, LEAF, FlatTree
from arfftools_native.trees.members import (
    UNKNOWN,
    Members,
    assign_branches,
    children,
    count_classes,
    hand_down,
    members_of,
)
from arfftools_native.weka_order import PENDING_SHAPE, sort_by_column


class Tally(NamedTuple):
    """Each node that is `reached`, as it counts itself (`total` and its output) and as its parent does.

    Predictions use the first, and the printed tree the second: `weight`, `counts` and their `label`.
    """

    reached: Flags
    total: Floats
    weight: Floats
    counts: Floats
    label: Indices


class Sorting(NamedTuple):
    """Which nodes sort their rows, by which features, and working space."""

    careful: Flags
    numeric: Indices
    weight_of_row: Floats
    pending: Indices
    stack: Indices


def blank_tally(tree: FlatTree) -> Tally:
    nodes = len(tree.test)
    reached, label = np.zeros(nodes, np.bool_), np.zeros(nodes, np.intp)
    return Tally(reached, np.zeros(nodes), np.zeros(nodes), np.zeros(tree.output.shape), label)


def new_sorting(sample: Sample, numeric: Indices, careful: Flags) -> Sorting:
    pending, stack = np.empty(PENDING_SHAPE, np.intp), np.empty(len(careful), np.intp)
    return Sorting(careful, numeric, np.empty(len(sample.values)), pending, stack)


@bare_kernel
def count_nodes(sample: Sample, draft: Draft, members: Members, sorting: Sorting, tally: Tally) -> None:
    """Fill in a blank `tally`, and the tree's outputs and shares."""
    tree, stack = draft.tree, sorting.stack
    # Below a raised node Weka does not sort rows again. Nodes there are stacked as their complements.
    stack[0], waiting = 0, 1
    while waiting:
        waiting -= 1
        node = max(stack[waiting], ~stack[waiting])
        tally.reached[node] = True
        if tree.test[node] == LEAF:
            rows, weights = members_of(members, node)
            tally.total[node] = count_classes(sample.labels, rows, weights, tree.output[node])
            continue
        sorted_by = len(sorting.numeric) if sorting.careful[node] and stack[waiting] >= 0 else 0
        unknown = _count_branches(sample, draft, members, sorting, tally, node, sorting.numeric[:sorted_by])
        if not draft.cut[node]:
            hand_down(tree, node, members, unknown, np.bool_(True))
            for child in children(tree, node):
                is_empty = tally.weight[child] <= TOLERANCE
                tally.label[child] = majority(tree.output[node] if is_empty else tally.counts[child])
                stack[waiting] = ~child if draft.raised[node] else child
                waiting += 1
    tally.weight[0], tally.label[0] = tally.total[0], majority(tree.output[0])
    for label in range(sample.classes):
        tally.counts[0, label] = tree.output[0, label]


@bare_subkernel
def _count_branches(
    sample: Sample,
    draft: Draft,
    members: Members,
    sorting: Sorting,
    tally: Tally,
    node: int,
    numeric: Indices,
) -> int:
    """Count a node and its branches, sorting by `numeric`. Returns the number of rows without a branch."""
    tree = draft.tree
    unknown = assign_branches(sample.values, tree, node, members)
    early = 0
    while early < len(numeric) and (draft.raised[node] or numeric[early] <= tree.feature[node]):
        early += 1
    _sort(sample.values, members, node, numeric[:early], sorting)
    _count_known(sample, tree, members, tally, node)
    left, right = int(tree.first_child[node]), int(tree.first_child[node]) + 1
    if tree.test[node] == AT_MOST and not draft.raised[node]:
        tally.total[node] = tally.weight[left] + tally.weight[right]
    if tree.test[node] == EQUALS and not draft.raised[node]:
        tally.weight[right] = tally.total[node] - tally.weight[left]
        for label in range(sample.classes):
            tally.counts[right, label] = tree.output[node, label] - tally.counts[left, label]
    _sort(sample.values, members, node, numeric[early:], sorting)
    _set_shares(tree, tally, node)
    if unknown:
        _count_unknown(sample, tree, members, tally, node)
        _set_shares(tree, tally, node)
    return unknown


@bare_subkernel
def _sort(values: Floats, members: Members, node: int, features: Indices, sorting: Sorting) -> None:
    if not len(features):
        return
    rows, weights = members_of(members, node)
    for position in range(len(rows)):
        sorting.weight_of_row[rows[position]] = weights[position]
    for feature in features:
        sort_by_column(values, rows, feature, members.spare_numbers, sorting.pending)
    for position in range(len(rows)):
        weights[position] = sorting.weight_of_row[rows[position]]


@bare_subkernel
def _count_known(sample: Sample, tree: FlatTree, members: Members, tally: Tally, node: int) -> None:
    rows, weights = members_of(members, node)
    own, total = tree.output[node], 0.0
    for label in range(len(own)):
        own[label] = 0.0
    for position in range(len(rows)):
        branch = members.branch_of_row[rows[position]]
        if branch != UNKNOWN:
            child, of_class = tree.first_child[node] + branch, sample.labels[rows[position]]
            tally.counts[child, of_class] += weights[position]
            tally.weight[child] += weights[position]
            own[of_class] += weights[position]
            total += weights[position]
    tally.total[node] = total


@bare_subkernel
def _count_unknown(sample: Sample, tree: FlatTree, members: Members, tally: Tally, node: int) -> None:
    rows, weights = members_of(members, node)
    for position in range(len(rows)):
        if members.branch_of_row[rows[position]] == UNKNOWN:
            of_class = sample.labels[rows[position]]
            tree.output[node, of_class] += weights[position]
            tally.total[node] += weights[position]
            for child in children(tree, node):
                tally.counts[child, of_class] += tree.share[child] * weights[position]
                tally.weight[child] += tree.share[child] * weights[position]


@bare_subkernel
def _set_shares(tree: FlatTree, tally: Tally, node: int) -> None:
    total = tally.total[node]
    for child in children(tree, node):
        tree.share[child] = tally.weight[child] / total if total >= TOLERANCE else 1 / tree.branches[node]
