"""Growing RandomTrees and REPTrees, depth first. They differ in the features they try and how they sort."""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices, Int32s
from arfftools_native.runtime.allocation_free import OutOfRoomError, bare_kernel, inlined
from arfftools_native.sample import Positions
from arfftools_native.trees.ranked.columns import GAPS, IS_NOMINAL, LEVELS, Columns, value_at
from arfftools_native.trees.ranked.impurity import (
    SUM,
    WEIGHT,
    clear,
    copy_rows,
    entropy_before,
    row_total,
)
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
from arfftools_native.trees.ranked.splits import (
    NO_GAIN,
    Search,
    Split,
    Sums,
    branch_weight,
    counted_split,
    gain_with_gaps,
    label_table,
    ordered_split,
    set_shares,
)
from arfftools_native.weka.java_random import RandomState, next_int
from arfftools_native.weka.sort import sort_by_keys
from arfftools_native.weka.tolerance import TOLERANCE

# In `Nodes.feature`, a leaf, and one that no row reached.
LEAF, EMPTY = -1, -2
# The columns of `Nodes.stats` for a numeric class.
MEAN, ERROR = range(2)
# The fields of the cursor, with which `grow` carries on where it left off.
TREE, WAITING, NODE_COUNT = range(3)

_VISITS_PER_CALL = 8_000_000


class Rule(NamedTuple):
    """A RandomTree tries `tries` features at a node, and a REPTree, for which that is 0, tries them all.

    `min_variance` is a share of the root's. `is_whole` says that the bags' sums are exact in any order, and
    a feature with more than `tallied` levels is never counted by level.
    """

    tries: int
    min_weight: float
    min_variance: float
    max_depth: int
    first_drawn_wins: bool
    is_whole: bool
    tallied: int
    tallies_all: bool


class Batch(NamedTuple):
    """Several trees' bags, end to end. Tree t grows on the entries from `starts[t]` to `stops[t]`.

    It holds out the rest. `states` are the trees' generators. For REPTrees, `places[feature, entry]` is
    the entry's place when its bag is sorted by that feature.
    """

    rows: Positions
    weights: Floats
    starts: Indices
    stops: Indices
    states: RandomState
    places: Positions


class Nodes(NamedTuple):
    """The trees of a batch, one after another from their `roots`. The test is `<`.

    `stats` holds a node's class weights, or its mean and squared error. `gains[tree, feature]` is the sum
    of the gains at the tests of that feature, and then their number.
    """

    feature: Int32s
    threshold: Floats
    first_child: Positions
    parent: Positions
    share: Floats
    weight: Floats
    stats: Floats
    roots: Indices
    root_variances: Floats
    gains: Floats


class Choice(NamedTuple):
    """The `table` and `shares` of the best split so far, and the features as the draws leave them."""

    table: Floats
    shares: Floats
    features: Indices
    pending: Indices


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
        sums, before = _sum_up(rule, batch, tree, nodes, at, node, count, classes, is_whole, levels, search)
        least_variance = rule.min_variance * nodes.root_variances[tree]
        if not classes and (must_stop or before / nodes.weight[at] < least_variance):
            continue
        feature, split, tried = _choose(
            columns, rule, batch, tree, node, count, classes, is_whole, sums, before, levels, search, choice
        )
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
    push_root(stack, root, batch.starts[tree], batch.stops[tree], batch.weights, rule.is_whole)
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
def _sum_up(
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
) -> tuple[Sums, float]:
    """The node's sums and squared error. For classes, the entropy and `totals` for counting by level."""
    if not classes:
        order = node.order
        if not rule.tries and not is_whole:  # REPTree adds along the first feature's list.
            size = batch.stops[tree] - batch.starts[tree]
            order_by_place(batch.places[0], size, node.entries, count, node.keys, levels)
            order = levels.found
        total, squares, weight = sum_terms(node.terms, order, count)
        error = nodes.stats[at, ERROR] = squares - total * total / weight
        return (total, squares, weight), error
    if not is_whole:
        return (0.0, 0.0, 0.0), 0.0
    for label in range(classes):
        search.totals[label] = search.table[0, label] = nodes.stats[at, node.present[label]]
    search.totals[classes] = nodes.weight[at]
    return (0.0, 0.0, 0.0), entropy_before(search.table, 1, classes, search.x_logs)


@inlined
def _choose(
    columns: Columns,
    rule: Rule,
    batch: Batch,
    tree: int,
    node: Node,
    count: int,
    classes: int,
    is_whole: bool,
    sums: Sums,
    before: float,
    levels: Levels,
    search: Search,
    choice: Choice,
) -> tuple[int, Split, int]:
    """The best feature, its split, and how many were tried. Gains up to the tolerance are all alike."""
    features, is_random, state = choice.features, rule.tries > 0, batch.states[tree:]
    has_gaps = _has_gaps(columns, node, count)
    # Once sums are exact and no row can be shared out, no node below cares about the order of the rows.
    is_chained = is_random and (has_gaps or not is_whole or not rule.tallies_all)
    best, best_split, tried = -1, (TOLERANCE, 0, 0), 0
    while tried < len(features) and (tried < rule.tries or best < 0 or not is_random):
        feature, last = tried, len(features) - 1 - tried
        if is_random:
            drawn = next_int(state, last + 1)
            feature = features[drawn]
            features[drawn], features[last] = features[last], feature
        tried += 1
        ranks, size, least = columns.ranks[feature], columns.about[feature, LEVELS], best_split[0]
        is_nominal, is_gappy = (
            columns.about[feature, IS_NOMINAL],
            has_gaps and columns.about[feature, GAPS] > 0,
        )
        is_counted = is_whole and not is_gappy and size <= rule.tallied and not is_nominal
        order, branches = node.order, size if is_nominal else 2
        if not is_nominal and (is_chained or not is_counted):
            if not is_random:
                entries = batch.stops[tree] - batch.starts[tree]
                order_by_place(batch.places[feature], entries, node.entries, count, node.keys, levels)
                order = levels.found
            for index in range(count):
                node.keys[index] = ranks[node.rows[order[index]]]
            if is_random:
                sort_by_keys(node.keys, order[:count], choice.pending)
        if is_counted:
            split = counted_split(ranks, size, node, count, classes, sums, levels, search, before, least)
            if split[0] >= least:
                set_shares(search.table, 2, classes, 0.0, search.shares)
        else:
            split = _summed_split(
                columns,
                ranks,
                size,
                is_nominal,
                is_gappy,
                node,
                order,
                count,
                classes,
                search,
                least,
                is_random,
            )
        if split[0] > least or (split[0] == least and feature < best and not rule.first_drawn_wins):
            best, best_split = feature, split
            copy_rows(search.table, 0, choice.table, 0, branches + 1, classes or 3)
            for branch in range(branches):
                choice.shares[branch] = search.shares[branch]
    return best, best_split, tried


@inlined
def _summed_split(
    columns: Columns,
    ranks: Positions,
    size: int,
    is_nominal: bool,
    is_gappy: bool,
    node: Node,
    order: Positions,
    count: int,
    classes: int,
    search: Search,
    least_gain: float,
    is_random: bool,
) -> Split:
    if is_nominal:
        low, high, branches, known = 0, 0, size, 0 if is_gappy else count
        sums = label_table(ranks, size, node, order, count, classes, search.table)
    else:
        cut, known, sums = ordered_split(size, node, order, count, classes, search, least_gain)
        if not cut:
            return NO_GAIN, 0, 0
        low, high, branches = int(np.intp(node.keys[cut - 1])), int(np.intp(node.keys[cut])), 2
    rest = order[known:count]
    gain = gain_with_gaps(
        ranks, size, node, rest, classes, sums, columns.targets, branches, search, is_random
    )
    return gain if branches > 1 else NO_GAIN, low, high


@inlined
def _has_gaps(columns: Columns, node: Node, count: int) -> bool:
    position = 0 if len(columns.has_gap) else count
    while position < count and not columns.has_gap[node.rows[position]]:
        position += 1
    return position < count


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
