"""Choosing a node's test. RandomTree and REPTree differ in the features they try and in how they sort."""

from typing import NamedTuple

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import inlined
from arfftools_native.runtime.lanes import LANES
from arfftools_native.sample import Positions
from arfftools_native.trees.ranked.batch import Batch, Rule
from arfftools_native.trees.ranked.columns import GAPS, IS_NOMINAL, LEVELS, Columns
from arfftools_native.trees.ranked.impurity import ROUNDING, SQUARES, copy_rows
from arfftools_native.trees.ranked.levels import Levels, order_by_place, order_few
from arfftools_native.trees.ranked.node import Node
from arfftools_native.trees.ranked.splits import (
    NO_GAIN,
    Feature,
    Search,
    Split,
    Totals,
    counted_split,
    set_shares,
    summed_split,
)
from arfftools_native.weka.java_random import next_int
from arfftools_native.weka.sort import sort_by_keys
from arfftools_native.weka.tolerance import TOLERANCE


class Choice(NamedTuple):
    """The `table` and `shares` of the best split so far, and the features as the draws leave them."""

    table: Floats
    shares: Floats
    features: Indices
    pending: Indices


@inlined
def choose(
    columns: Columns,
    rule: Rule,
    batch: Batch,
    tree: int,
    node: Node,
    totals: Totals,
    levels: Levels,
    search: Search,
    choice: Choice,
) -> tuple[int, Split, int]:
    """The best feature, its split, and how many were tried. Gains up to the tolerance are all alike."""
    features, is_random, count = choice.features, rule.tries > 0, totals.rows
    has_gaps, bag_size = _has_gaps(columns, node, count), batch.stops[tree] - batch.starts[tree]
    # Once sums are exact and no row can be shared out, no node below cares about the order of the rows.
    is_chained = is_random and (has_gaps or not totals.are_exact or not rule.tallies_all)
    best, best_split, tried = -1, (TOLERANCE, 0, 0), 0
    while tried < len(features) and (tried < rule.tries or best < 0 or not is_random):
        number, last = tried, len(features) - 1 - tried
        if is_random:
            drawn = next_int(batch.states[tree:], last + 1)
            number = features[drawn]
            features[drawn], features[last] = features[last], number
        tried += 1
        about, least, order = columns.about[number], best_split[0], node.order
        feature = Feature(
            columns.ranks[number], about[LEVELS], about[IS_NOMINAL] > 0, has_gaps and about[GAPS] > 0
        )
        if is_chained and not feature.is_nominal:
            _gather_keys(feature, node, order, count)
            sort_by_keys(node.keys, order[:count], choice.pending)
        is_countable = not (feature.is_nominal or feature.has_gaps) and feature.size <= rule.tallied
        is_exact = is_countable and totals.are_exact
        # Numbers are counted only where that is quicker than putting their rows in order.
        if totals.classes or is_chained or count <= LANES:
            is_counted = is_exact and totals.classes > 0
        else:
            is_counted = is_exact or (is_countable and totals.has_whole_weights and 2 * count > feature.size)
        split = NO_GAIN, 0, 0
        if is_counted:  # If that is not exact, it serves to pass over the features that clearly lose.
            margin = 0.0 if is_exact else ROUNDING * totals.sums[SQUARES]
            split = counted_split(feature, node, totals, levels, search, least - margin)
            if split[0] == NO_GAIN:
                continue
            set_shares(search.table, 2, totals.classes, 0.0, search.shares)
        if not (is_counted and is_exact):
            if not (is_chained or feature.is_nominal):
                order = levels.found
                if is_exact:
                    order_few(feature.ranks, node.rows, count, node.keys, levels)
                else:
                    order_by_place(batch.places[number], bag_size, node.entries, count, node.keys, levels)
                    _gather_keys(feature, node, order, count)
            split = summed_split(feature, node, order, totals, columns.targets, search, least, is_random)
        if split[0] > least or (split[0] == least and number < best and not rule.first_drawn_wins):
            best, best_split, branches = number, split, feature.size if feature.is_nominal else 2
            copy_rows(search.table, 0, choice.table, 0, branches + 1, totals.classes or 3)
            for branch in range(branches):
                choice.shares[branch] = search.shares[branch]
    return best, best_split, tried


@inlined
def _gather_keys(feature: Feature, node: Node, order: Positions, count: int) -> None:
    for index in range(count):
        node.keys[index] = feature.ranks[node.rows[order[index]]]


@inlined
def _has_gaps(columns: Columns, node: Node, count: int) -> bool:
    position = 0 if len(columns.has_gap) else count
    while position < count and not columns.has_gap[node.rows[position]]:
        position += 1
    return position < count
