"""The final weights of a C4.5 tree, added up in the order in which Weka adds them.

Choosing tests and pruning allow a millionth for rounding. Which of two equally heavy classes a leaf predicts,
and whether 2.125 prints as 2.12 or 2.13, do not: they hang on the last digit of a sum of fractions. Weka
sorts a node's rows by every numeric feature in turn, and sums at set points on the way. This does the same
at the nodes marked `careful`.
"""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.runtime.allocation_free import bare_subkernel, long_kernel
from arfftools_native.runtime.interruption import spend, work_meter
from arfftools_native.sample import Sample, cell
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
from arfftools_native.weka.sort import MISSING_KEY, PENDING_SHAPE, sort_by_keys
from arfftools_native.weka.tolerance import TOLERANCE


class Tally(NamedTuple):
    """Each node as it counts itself (`total`, and its output), and as its parent does (`weight`, `counts`).

    Predictions use the first, and the printed tree the second.
    """

    total: Floats
    weight: Floats
    counts: Floats


class Sorting(NamedTuple):
    """Which nodes sort their rows, by which features, and working space."""

    careful: Flags
    numeric: Indices
    weight_of_row: Floats
    pending: Indices
    stack: Indices
    meter: Indices


def new_sorting(sample: Sample, numeric: Indices, careful: Flags) -> Sorting:
    pending, stack = np.empty(PENDING_SHAPE, np.intp), np.empty(len(careful), np.intp)
    return Sorting(careful, numeric, np.empty(len(sample.values)), pending, stack, work_meter())


@long_kernel
def recount(sample: Sample, draft: Draft, members: Members, sorting: Sorting, tally: Tally) -> None:
    """Count the careful nodes again, and their branches. The parent of a careful node must be one too."""
    tree, stack = draft.tree, sorting.stack
    # Below a raised node Weka does not sort rows again. Nodes there are stacked as their complements.
    stack[0], waiting = 0, 1
    while waiting:
        waiting -= 1
        node = max(stack[waiting], ~stack[waiting])
        if tree.test[node] == LEAF:
            rows, weights = members_of(members, node)
            tally.total[node] = count_classes(sample.labels, rows, weights, tree.output[node])
            continue
        numeric = sorting.numeric[: len(sorting.numeric) if stack[waiting] >= 0 else 0]
        unknown = count_branches(sample, draft, members, sorting, tally, node, numeric)
        if not draft.cut[node]:
            hand_down(tree, node, members, unknown, keep=True)
            for child in children(tree, node):
                stack[waiting] = ~child if draft.raised[node] else child
                waiting += 1 if sorting.careful[child] else 0


@bare_subkernel
def count_branches(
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
    unknown = assign_branches(sample, tree, node, members)
    early = 0
    while early < len(numeric) and (draft.raised[node] or numeric[early] <= tree.feature[node]):
        early += 1
    _sort(sample, members, node, numeric[:early], sorting)
    _count_known(sample, tree, members, tally, node)
    left, right = int(tree.first_child[node]), int(tree.first_child[node]) + 1
    if tree.test[node] == AT_MOST and not draft.raised[node]:
        tally.total[node] = tally.weight[left] + tally.weight[right]
    if tree.test[node] == EQUALS and not draft.raised[node]:
        tally.weight[right] = tally.total[node] - tally.weight[left]
        for label in range(sample.classes):
            tally.counts[right, label] = tree.output[node, label] - tally.counts[left, label]
    _sort(sample, members, node, numeric[early:], sorting)
    _set_shares(tree, tally, node)
    if unknown:
        _count_unknown(sample, tree, members, tally, node)
        _set_shares(tree, tally, node)
    return unknown


@bare_subkernel
def _sort(sample: Sample, members: Members, node: int, features: Indices, sorting: Sorting) -> None:
    if not len(features):
        return
    rows, weights = members_of(members, node)
    for position in range(len(rows)):
        sorting.weight_of_row[rows[position]] = weights[position]
    for feature in features:
        spend(sorting.meter, 20 * len(rows))
        for position in range(len(rows)):
            value = cell(sample.values, sample.stored, rows[position], feature)
            members.spare_numbers[position] = value if value == value else MISSING_KEY
        sort_by_keys(members.spare_numbers, rows, sorting.pending)
    for position in range(len(rows)):
        weights[position] = sorting.weight_of_row[rows[position]]


@bare_subkernel
def _count_known(sample: Sample, tree: FlatTree, members: Members, tally: Tally, node: int) -> None:
    rows, weights = members_of(members, node)
    own, total = tree.output[node], 0.0
    for label in range(len(own)):
        own[label] = 0.0
    for child in children(tree, node):
        tally.weight[child] = 0.0
        for label in range(len(own)):
            tally.counts[child, label] = 0.0
    for position in range(len(rows)):
        branch = members.branch_of_row[rows[position]]
        if branch != UNKNOWN:
            taken, of_class = tree.first_child[node] + branch, sample.labels[rows[position]]
            tally.counts[taken, of_class] += weights[position]
            tally.weight[taken] += weights[position]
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
