"""Growing RandomTrees and REPTrees, depth first."""

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import OutOfRoomError, bare_kernel, inlined
from arfftools_native.runtime.short_loops import expect_short_loops
from arfftools_native.trees.ranked.batch import EMPTY, ERROR, LEAF, MEAN, Batch, Nodes, Rule
from arfftools_native.trees.ranked.choose import Choice, choose
from arfftools_native.trees.ranked.columns import IS_NOMINAL, Columns, value_at
from arfftools_native.trees.ranked.impurity import SUM, WEIGHT, clear, row_total
from arfftools_native.trees.ranked.levels import Levels, order_by_place
from arfftools_native.trees.ranked.node import (
    DEPTH,
    IS_WHOLE,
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
from arfftools_native.trees.ranked.splits import Search, Split, Totals, branch_weight
from arfftools_native.weka.entropy import entropy_before
from arfftools_native.weka.tolerance import TOLERANCE

# The fields of the cursor, with which `grow` carries on where it left off.
TREE, WAITING, NODE_COUNT = range(3)

_VISITS_PER_CALL = 8_000_000


@bare_kernel
def grow(
    columns: Columns,
    rule: Rule,
    batch: Batch,
    nodes: Nodes,
    stack: Stack,
    node: Node,
    levels: Levels,
    search: Search,
    choice: Choice,
    cursor: Indices,
) -> bool:
    """Grow for a fraction of a second, from a cursor that starts as zeros. Returns whether all is done."""
    expect_short_loops()
    visits = 0
    while visits < _VISITS_PER_CALL:
        if not cursor[WAITING]:
            nodes.roots[cursor[TREE]] = cursor[NODE_COUNT]
            if cursor[TREE] == len(batch.stops):
                return True
            _plant(columns, rule, batch, nodes, stack, choice.features, cursor[TREE])
            cursor[TREE], cursor[WAITING], cursor[NODE_COUNT] = cursor[TREE] + 1, 1, cursor[NODE_COUNT] + 1
        tree, top = cursor[TREE] - 1, cursor[WAITING] - 1
        at, start, stop = stack.waiting[top, NODE], stack.waiting[top, START], stack.waiting[top, STOP]
        cursor[WAITING], count = top, stop - start
        nodes.feature[at] = LEAF if count else EMPTY
        must_stop = nodes.weight[at] < 2 * rule.min_weight or stack.waiting[top, DEPTH] >= rule.max_depth
        if not count or (columns.classes and (must_stop or _is_pure(nodes.stats, at))):
            continue
        width = load(columns, batch.rows, stack.entries[start:stop], stack.weights[start:stop], node)
        classes, is_whole = width if columns.classes else 0, stack.waiting[top, IS_WHOLE] != 0
        totals = _totals(rule, batch, tree, nodes, at, node, count, classes, is_whole, levels, search)
        least_variance = rule.min_variance * nodes.root_variances[tree]
        if not classes and (must_stop or totals.before / nodes.weight[at] < least_variance):
            continue
        feature, split, tried = choose(columns, rule, batch, tree, node, totals, levels, search, choice)
        visits += tried * (count + 20) * (1 + classes // 8)
        if split[0] <= TOLERANCE:
            continue
        branches = assign_branches(columns, feature, split[2], node, count, stack.cursors)
        if rule.tries or _has_two_heavy_branches(choice.table, branches, classes, rule.min_weight):
            _branch_out(
                columns, nodes, at, feature, split, cursor[NODE_COUNT], branches, node, classes, choice
            )
            hand_down(node, count, choice.shares[:branches], cursor[NODE_COUNT], stack, top)
            nodes.gains[tree, feature, 0] += split[0]
            nodes.gains[tree, feature, 1] += 1
            cursor[WAITING], cursor[NODE_COUNT] = top + branches, cursor[NODE_COUNT] + branches
    return False


@inlined
def _plant(
    columns: Columns, rule: Rule, batch: Batch, nodes: Nodes, stack: Stack, features: Indices, tree: int
) -> None:
    root, total, squares, weight = nodes.roots[tree], 0.0, 0.0, 0.0
    if root >= len(nodes.feature):
        raise OutOfRoomError
    push_root(stack, root, batch.starts[tree], batch.stops[tree], batch.weights, rule.has_whole_weights)
    for feature in range(len(features)):
        features[feature] = feature
    clear(nodes.stats[root:], 1, columns.classes)
    for entry in range(batch.starts[tree], batch.stops[tree]):
        target, own = columns.targets[batch.rows[entry]], batch.weights[entry]
        total, squares, weight = total + target * own, squares + target * target * own, weight + own
        if columns.classes:
            nodes.stats[root, np.uint32(target)] += own
    if not columns.classes:
        nodes.stats[root, MEAN] = total / weight
    elif rule.tries:
        weight = row_total(nodes.stats, root, columns.classes)
    nodes.weight[root], nodes.root_variances[tree] = weight, (squares - total * total / weight) / weight


@inlined
def _is_pure(stats: Floats, at: int) -> bool:
    total = most = 0.0
    for label in range(stats.shape[1]):
        total, most = total + stats[at, label], max(most, stats[at, label])
    return abs(total - most) < TOLERANCE


@inlined
def _totals(
    rule: Rule,
    batch: Batch,
    tree: int,
    nodes: Nodes,
    at: int,
    node: Node,
    count: int,
    classes: int,
    is_whole: bool,
    levels: Levels,
    search: Search,
) -> Totals:
    """Add up the node that is loaded. With exact sums, its class counts go to `search`."""
    are_exact, sums, before = is_whole and rule.has_whole_targets, (0.0, 0.0, 0.0), 0.0
    if not classes:
        order = node.order
        if not rule.tries and not are_exact:  # REPTree adds along the first feature's list.
            size = batch.stops[tree] - batch.starts[tree]
            order_by_place(batch.places[0], size, node.entries, count, node.keys, levels)
            order = levels.found
        total, squares, weight = sums = sum_terms(node.terms, order, count)
        before = nodes.stats[at, ERROR] = squares - total * total / weight
    elif are_exact:
        for label in range(classes):
            search.counts[label] = search.table[0, label] = nodes.stats[at, node.present[label]]
        search.counts[classes] = nodes.weight[at]
        before = entropy_before(search.table, 1, classes, search.x_logs)
    return Totals(count, classes, is_whole, are_exact, sums, before)


@inlined
def _has_two_heavy_branches(table: Floats, branches: int, classes: int, min_weight: float) -> bool:
    heavy = 0
    for branch in range(branches):
        heavy += int(branch_weight(table, branch, classes) >= min_weight)
    return heavy > 1


@inlined
def _branch_out(
    columns: Columns,
    nodes: Nodes,
    at: int,
    feature: int,
    split: Split,
    first: int,
    branches: int,
    node: Node,
    classes: int,
    choice: Choice,
) -> None:
    """Give a node its test, and children that take their weights and means from the table."""
    if first + branches > len(nodes.feature):
        raise OutOfRoomError
    nodes.feature[at], nodes.first_child[at], table = feature, first, choice.table
    if not columns.about[feature, IS_NOMINAL]:
        low, high = value_at(columns, feature, split[1]), value_at(columns, feature, split[2])
        middle = (low + high) / 2
        nodes.threshold[at] = middle if low < middle <= high else high
    for branch in range(branches):
        child, weight = first + branch, branch_weight(table, branch, classes)
        nodes.parent[child], nodes.share[child], nodes.weight[child] = at, choice.shares[branch], weight
        for label in range(nodes.stats.shape[1]):
            nodes.stats[child, label] = 0.0
        for label in range(classes):
            nodes.stats[child, node.present[label]] = table[branch, label]
        if not classes:
            source = branch if weight > 0 else branches
            nodes.stats[child, MEAN] = table[source, SUM] / table[source, WEIGHT]
