"""Cutting a grown C4.5 tree back: collapsing, pruning by estimated errors, and reduced-error pruning."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.runtime.allocation_free import (
    OutOfRoomError,
    bare_kernel,
    bare_subkernel,
    inlined,
    long_kernel,
)
from arfftools_native.sample import Sample
from arfftools_native.trees.flat import LEAF, FlatTree
from arfftools_native.trees.members import (
    FREE,
    START,
    STOP,
    Members,
    assign_branches,
    children,
    copy_entries,
    count_classes,
    hand_down,
    members_of,
    share_by_known_weight,
)
from arfftools_native.weka.tolerance import TOLERANCE, majority, reaches

_COLLAPSE_SLACK = 1e-3
PRUNE_SLACK = 0.1  # The smaller tree wins unless it is this many errors worse.


class Draft(NamedTuple):
    """A tree that is being cut back, with class weights for outputs.

    A node that is `cut` is a leaf that remembers its test. `raised` marks a node that took over a child's
    test, and all below it.
    """

    tree: FlatTree
    cut: Flags
    raised: Flags


class Limit(NamedTuple):
    """How pessimistic an estimate of errors is. `z` is the normal quantile of 1 - `confidence`."""

    confidence: float
    z: float


def limit_of(confidence: float) -> Limit:
    single = np.float32(confidence)  # Weka holds it in 32 bits.
    return Limit(float(single), NormalDist().inv_cdf(min(float(1 - single), 1 - 1e-16)))


class Pruning(NamedTuple):
    """The settings and working space of `prune`."""

    limit: Limit
    raising: bool
    has_missing: Flags
    estimate: Floats
    meets_missing: Flags
    stacks: Indices
    counts: Floats


@inlined
def is_leaf(draft: Draft, node: int) -> bool:
    return bool(draft.tree.test[node] == LEAF or draft.cut[node])


@bare_kernel
def collapse(draft: Draft, errors: Floats) -> None:
    """Cut every subtree that makes no fewer training errors than a leaf would."""
    tree = draft.tree
    for node in range(len(errors) - 1, -1, -1):
        as_leaf = _total(tree.output[node]) - tree.output[node, majority(tree.output[node])]
        errors[node] = as_leaf if tree.test[node] == LEAF else 0.0
        for child in children(tree, node):
            errors[node] += errors[child]
        draft.cut[node] = tree.test[node] != LEAF and errors[node] >= as_leaf - _COLLAPSE_SLACK


@bare_kernel
def find_parents(draft: Draft, parents: Indices) -> None:
    """Fill in the parent of each node that is still in the tree. The root's entry must not be negative."""
    for node in range(len(parents)):
        if parents[node] >= 0 and not is_leaf(draft, node):
            for child in children(draft.tree, node):
                parents[child] = node


@long_kernel
def prune(sample: Sample, draft: Draft, members: Members, pruning: Pruning) -> None:
    """From the bottom up, make each node a leaf, or its heaviest branch, if that promises to be as good."""
    tree, stack = draft.tree, pruning.stacks[0]
    # A node is on the stack as itself on the way down, and as its complement on the way up.
    stack[0], waiting = 0, 1
    while waiting:
        waiting -= 1
        node = stack[waiting]
        if node < 0:
            if _decide(sample, draft, members, pruning, ~node):
                stack[waiting] = ~node
                waiting += 1
            continue
        if draft.raised[node]:
            rows, weights = members_of(members, node)
            count_classes(sample.labels, rows, weights, tree.output[node])
        if is_leaf(draft, node):
            if draft.raised[node]:
                tree.test[node], tree.branches[node] = LEAF, 0
            pruning.estimate[node] = estimated_errors(pruning.limit, tree.output[node])
            pruning.meets_missing[node] = False
            continue
        _divide(sample, tree, node, members)
        stack[waiting] = ~node
        waiting += 1
        for child in children(tree, node):
            draft.raised[child] |= draft.raised[node]
            stack[waiting] = child
            waiting += 1


@long_kernel
def prune_by_holdout(
    sample: Sample,
    draft: Draft,
    members: Members,
    labels: Indices,
    errors: Floats,
    counts: Floats,
    stack: Indices,
) -> None:
    """Cut every subtree that is no better than a leaf of its `labels` on the rows that the root is given."""
    tree = draft.tree
    stack[0], waiting = 0, 1
    while waiting:
        waiting -= 1
        node = stack[waiting]
        rows, weights = members_of(members, node)
        errors[node] = count_classes(sample.labels, rows, weights, counts) - counts[labels[node]]
        if tree.test[node] != LEAF:
            hand_down(tree, node, members, assign_branches(sample, tree, node, members), keep=True)
        for child in children(tree, node):
            stack[waiting] = child
            waiting += 1
    for node in range(len(errors) - 1, -1, -1):
        below = 0.0
        for child in children(tree, node):
            below += errors[child]
        if tree.test[node] != LEAF:
            draft.cut[node] = reaches(below, errors[node])
            errors[node] = errors[node] if draft.cut[node] else below


@bare_subkernel
def _decide(sample: Sample, draft: Draft, members: Members, pruning: Pruning, node: int) -> bool:
    """Settle a node whose children are pruned. True if a branch was raised, to be pruned in its turn."""
    tree = draft.tree
    as_tree = most = 0.0
    heaviest, meets_missing = 0, pruning.has_missing[tree.feature[node]]
    for child in children(tree, node):
        as_tree += pruning.estimate[child]
        meets_missing |= pruning.meets_missing[child]
        weight = _total(tree.output[child])
        if reaches(weight, most):
            heaviest, most = child, weight
    as_leaf, as_branch = estimated_errors(pruning.limit, tree.output[node]), math.inf
    if pruning.raising and not is_leaf(draft, heaviest):
        _gather_for_trial(members, node, heaviest, meets_missing)
        as_branch = _errors_on_trial(sample, draft, members, pruning, heaviest, not meets_missing)

    if reaches(min(as_tree, as_branch) + PRUNE_SLACK, as_leaf):
        draft.cut[node], pruning.estimate[node], pruning.meets_missing[node] = True, as_leaf, False
        return False
    if reaches(as_tree + PRUNE_SLACK, as_branch):
        tree.test[node], tree.feature[node] = tree.test[heaviest], tree.feature[heaviest]
        tree.first_child[node], tree.branches[node] = tree.first_child[heaviest], tree.branches[heaviest]
        tree.threshold[node], draft.raised[node] = tree.threshold[heaviest], True
        return True
    pruning.estimate[node], pruning.meets_missing[node] = as_tree, meets_missing
    return False


@bare_subkernel
def _gather_for_trial(members: Members, node: int, child: int, own_rows_too: bool) -> None:
    """Give `child` a copy of its parent's rows.

    Unless a missing value is shared out, its own rows would only end where they are counted already. Leaving
    them out keeps the cost of a very deep tree from growing with the square of its depth.
    """
    start, stop, free = members.spans[node, START], members.spans[node, STOP], members.spans[node, FREE]
    gap_start = stop if own_rows_too else members.spans[child, START]
    gap_stop = stop if own_rows_too else members.spans[child, STOP]
    middle = free + gap_start - start
    end = middle + stop - gap_stop
    if end > len(members.rows):
        raise OutOfRoomError
    rows, weights = members.rows, members.weights
    copy_entries(rows[start:gap_start], weights[start:gap_start], rows[free:], weights[free:])
    copy_entries(rows[gap_stop:stop], weights[gap_stop:stop], rows[middle:], weights[middle:])
    members.spans[child, START], members.spans[child, STOP], members.spans[child, FREE] = free, end, end


@bare_subkernel
def _errors_on_trial(
    sample: Sample, draft: Draft, members: Members, pruning: Pruning, top: int, on_top_of_own: bool
) -> float:
    """The estimated errors of a subtree for the rows that `_gather_for_trial` gave it."""
    tree, stack, counts = draft.tree, pruning.stacks[1], pruning.counts
    stack[0], waiting, errors = top, 1, 0.0
    while waiting:
        waiting -= 1
        node = stack[waiting]
        rows, weights = members_of(members, node)
        if not len(rows):
            errors += pruning.estimate[node] if on_top_of_own else 0.0
        elif is_leaf(draft, node):
            count_classes(sample.labels, rows, weights, counts)
            for label in range(len(counts) if on_top_of_own else 0):
                counts[label] += tree.output[node, label]
            errors += estimated_errors(pruning.limit, counts)
        else:
            _divide(sample, tree, node, members)
            for child in children(tree, node):
                stack[waiting] = child
                waiting += 1
    return errors


@bare_subkernel
def _divide(sample: Sample, tree: FlatTree, node: int, members: Members) -> None:
    unknown = assign_branches(sample, tree, node, members)
    if unknown:
        share_by_known_weight(tree, node, members)
    hand_down(tree, node, members, unknown, keep=True)


@bare_subkernel
def estimated_errors(limit: Limit, counts: Floats) -> float:
    """The upper confidence limit of the errors of a leaf with these class weights."""
    total = _total(counts)
    if total < TOLERANCE:
        return 0.0
    errors = total - counts[majority(counts)]
    if limit.confidence > 0.5:
        return float(errors)
    if errors >= 1:
        return float(errors + _added_errors(total, errors, limit.z))
    flawless = total * (1 - math.pow(limit.confidence, 1 / total))
    return float(errors + flawless + errors * (_added_errors(total, 1.0, limit.z) - flawless))


@bare_subkernel
def _added_errors(total: float, errors: float, z: float) -> float:
    """Wilson's upper limit with a continuity correction, less the errors seen."""
    if errors + 0.5 >= total:
        return max(total - errors, 0.0)
    rate = (errors + 0.5) / total
    spread = math.sqrt(rate / total - rate * rate / total + z * z / (4 * total * total))
    return (rate + z * z / (2 * total) + z * spread) / (1 + z * z / total) * total - errors


@bare_subkernel
def _total(counts: Floats) -> float:
    total = 0.0
    for count in counts:
        total += count
    return total
