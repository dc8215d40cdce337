"""PART's partial trees (Frank and Witten, 1998): C4.5 grown only until one branch needs no more pruning."""

import math
from typing import NamedTuple

from arfftools_native.arrays import Bytes, Floats, Indices
from arfftools_native.rules.part_split import Chooser, best_test
from arfftools_native.runtime.allocation_free import OutOfRoomError, bare_subkernel
from arfftools_native.sample import Positions, Sample
from arfftools_native.trees.c45_grow import set_test
from arfftools_native.trees.c45_prune import PRUNE_SLACK, Draft, Limit, estimated_errors
from arfftools_native.trees.c45_split import THRESHOLD, stops_here, x_log_x
from arfftools_native.trees.c45_tally import Sorting, Tally, count_branches
from arfftools_native.trees.members import Members, children, count_classes, hand_down, members_of
from arfftools_native.weka.entropy import LN2
from arfftools_native.weka.tolerance import TOLERANCE, beats, reaches

UNSEEN, IS_LEAF, IS_INNER = 0, 1, 2  # A node's `status`.


class PartialTree(NamedTuple):
    """One tree after another. `spine[d]` is the node that was last opened at depth d.

    If it `reuses`, the first `kept[0]` nodes of the spine still have their tables, counts and branches from
    the tree before, which saves most of the work, since a rule takes few rows and seldom changes a test.
    `chosen` is the branch that leads to a node's `heaviest` leaf. `order` lists the root's rows.
    """

    draft: Draft
    members: Members
    sorting: Sorting
    tally: Tally
    limit: Limit
    prunes: bool
    reuses: bool
    tables: Floats
    places: Positions
    kept: Indices
    spine: Indices
    status: Bytes
    chosen: Indices
    heaviest: Floats
    order: Positions


@bare_subkernel
def grow_partial_tree(sample: Sample, chooser: Chooser, partial: PartialTree) -> None:
    """Open the purest branches first, for as long as they end as leaves. Then set the `chosen` path."""
    status, depth = partial.status, 0
    partial.spine[0], status[0] = 0, UNSEEN
    if _is_plain_leaf(sample, chooser, partial, 0, depth):
        return
    while True:
        node = partial.spine[depth]
        if status[node] == UNSEEN:
            status[node] = IS_INNER if _open(sample, chooser, partial, depth) else IS_LEAF
        if status[node] == IS_INNER:
            child = _purest_unseen(partial, node, chooser.rules.min_weight)
            if child >= 0 and _is_plain_leaf(sample, chooser, partial, child, depth + 1):
                continue
            if child >= 0:
                depth += 1
                if partial.spine[depth] != child:
                    partial.spine[depth], partial.kept[0] = child, min(partial.kept[0], depth)
                continue
            if not _is_pruned(sample, partial, node):
                break
            status[node] = IS_LEAF
        partial.heaviest[node], partial.kept[0] = partial.tally.total[node], min(partial.kept[0], depth)
        if depth == 0:
            return
        depth -= 1
    for level in range(depth, -1, -1):
        _choose_branch(partial, partial.spine[level], chooser.rules.min_weight)


@bare_subkernel
def _is_plain_leaf(sample: Sample, chooser: Chooser, partial: PartialTree, node: int, depth: int) -> bool:
    """Count a node, and make it a leaf if it is too light or too pure for a test."""
    is_kept = depth < partial.kept[0] and partial.spine[depth] == node
    if not is_kept:
        _count(sample, partial, node)
    if not stops_here(chooser.rules, partial.draft.tree.output[node], partial.tally.total[node]):
        return False
    partial.status[node], partial.heaviest[node] = IS_LEAF, partial.tally.total[node]
    partial.kept[0] = depth if is_kept else partial.kept[0]
    return True


@bare_subkernel
def _count(sample: Sample, partial: PartialTree, node: int) -> None:
    tally, counts = partial.tally, partial.draft.tree.output[node]
    if partial.reuses and node:  # Whole rows add up to what the parent counted, in any order.
        tally.total[node] = tally.weight[node]
        for label in range(len(counts)):
            counts[label] = tally.counts[node, label]
    else:
        rows, weights = members_of(partial.members, node)
        tally.total[node] = count_classes(sample.labels, rows, weights, counts)


@bare_subkernel
def _open(sample: Sample, chooser: Chooser, partial: PartialTree, depth: int) -> bool:
    """Give the node at this depth its test and its branches, if it is worth one."""
    tree, members, tally, node = partial.draft.tree, partial.members, partial.tally, partial.spine[depth]
    (rows, weights), counts, is_kept = members_of(members, node), tree.output[node], depth < partial.kept[0]
    slot = min(depth, len(partial.tables) - 1)
    table = partial.tables[slot], partial.places[slot]
    feature, is_filled = best_test(sample, chooser, rows, weights, counts, tally.total[node], table, is_kept)
    if feature < 0:
        return False
    merit, is_binary = chooser.search.merits[feature], chooser.rules.binary
    is_by_label = sample.arity[feature] > 0 and not is_binary
    if not (
        is_kept
        and feature == tree.feature[node]
        and (is_by_label or merit[THRESHOLD] == tree.threshold[node])
    ):
        set_test(tree, node, feature, sample.arity[feature], is_binary, merit)
        tree.first_child[node] = first = children(tree, partial.spine[depth - 1]).stop if depth else 1
        if first + tree.branches[node] > len(tree.test):
            raise OutOfRoomError
        unknown = count_branches(
            sample, partial.draft, members, partial.sorting, tally, node, partial.sorting.numeric
        )
        for position in range(0 if depth or partial.reuses else len(rows)):
            partial.order[position] = rows[position]  # The next tree starts from the order of these sorts.
        hand_down(tree, node, members, unknown, True)
        can_keep = partial.reuses and is_filled and depth + 1 < len(partial.tables)
        partial.kept[0] = depth + 1 if can_keep and partial.kept[0] >= depth else min(partial.kept[0], depth)
    for child in children(tree, node):
        partial.status[child] = UNSEEN
    return True


@bare_subkernel
def _purest_unseen(partial: PartialTree, node: int, min_weight: float) -> int:
    """The branch of least entropy among those that are heavy enough and not yet opened, or -1."""
    best, least = -1, math.inf
    for child in children(partial.draft.tree, node):
        weight = partial.tally.weight[child]
        if partial.status[child] == UNSEEN and weight > 0 and not beats(min_weight, weight):
            entropy = x_log_x(weight)
            for count in partial.tally.counts[child]:
                entropy -= x_log_x(count)
            entropy /= weight * LN2
            if entropy < TOLERANCE:
                return child
            if beats(least, entropy):
                best, least = child, entropy
    return best


@bare_subkernel
def _is_pruned(sample: Sample, partial: PartialTree, node: int) -> bool:
    """Make leaves of the branches that were too light to open, and see whether one leaf would do for all."""
    tree, errors = partial.draft.tree, 0.0
    for child in children(tree, node):
        if partial.status[child] == UNSEEN:
            _count(sample, partial, child)
            partial.status[child], partial.heaviest[child] = IS_LEAF, partial.tally.total[child]
        errors += estimated_errors(partial.limit, tree.output[child])
    return partial.prunes and reaches(
        errors + PRUNE_SLACK, estimated_errors(partial.limit, tree.output[node])
    )


@bare_subkernel
def _choose_branch(partial: PartialTree, node: int, min_weight: float) -> None:
    tree, most = partial.draft.tree, -math.inf
    best = children(tree, node).start
    for child in children(tree, node):
        is_open = partial.status[child] != UNSEEN and reaches(partial.tally.weight[child], min_weight)
        if is_open and beats(partial.heaviest[child], most):
            best, most = child, partial.heaviest[child]
    partial.chosen[node], partial.heaviest[node] = best, most
