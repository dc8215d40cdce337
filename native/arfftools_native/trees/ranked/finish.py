"""Grown trees in their final form: without what was pruned, and with each leaf's answer and figures."""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.short_loops import expect_short_loops
from arfftools_native.trees.flat import AT_MOST, BY_LABEL, FlatTree
from arfftools_native.trees.ranked.batch import EMPTY, ERROR, MEAN, Nodes
from arfftools_native.trees.ranked.columns import IS_NOMINAL, POSITION, Columns
from arfftools_native.trees.ranked.held_out import (
    HELD_ERROR,
    HELD_SUM,
    HELD_WEIGHT,
    branch_count,
    class_shares,
)
from arfftools_native.trees.ranked.impurity import row_total


class Finish(NamedTuple):
    """`prior` is added to each class's weight. With `abstains`, an empty leaf has no answer.

    With `is_reduced_error`, leaves are a REPTree's, and count their held-out rows too.
    """

    prior: float
    abstains: bool
    is_reduced_error: bool


@bare_kernel
def finish(
    columns: Columns,
    nodes: Nodes,
    held: Floats,
    how: Finish,
    tree: FlatTree,
    figures: Floats,
    roots: Indices,
    spare: tuple[Indices, Indices, Floats],
) -> int:
    """Fill in a blank grove's arrays, and return how many outputs there are.

    `spare` is a -1 for each node, another for each class, and a table of one row.
    """
    expect_short_loops()
    places, output_of_class, counts = spare
    classes, count, outputs, trees = columns.classes, 0, 0, 0
    latest_source = latest_output = -1
    for at in range(len(places)):
        if at == nodes.roots[trees]:
            places[at] = roots[trees] = count
            count, trees = count + 1, trees + 1
        place, feature = places[at], nodes.feature[at]
        if place < 0:
            continue
        if feature >= 0:
            branches, first = branch_count(columns, feature), np.intp(nodes.first_child[at])
            tree.feature[place], tree.branches[place] = columns.about[feature, POSITION], branches
            tree.test[place], tree.first_child[place] = BY_LABEL, count
            if not columns.about[feature, IS_NOMINAL]:
                tree.test[place], tree.threshold[place] = (
                    AT_MOST,
                    np.nextafter(nodes.threshold[at], -math.inf),
                )
            for branch in range(branches):
                places[first + branch], tree.share[count + branch] = (
                    count + branch,
                    nodes.share[first + branch],
                )
            count += branches
            continue
        is_vacant = not _final_stats(nodes, held, at, classes, how.prior, counts)
        source, output = at, tree.output[outputs]
        if is_vacant and not how.abstains and place != roots[trees - 1]:
            source, tree.share[place] = int(np.intp(nodes.parent[at])), 0.0
            _final_stats(nodes, held, source, classes, how.prior, counts)
        shown, row = counts[0, 0], latest_output if source == latest_source else outputs
        if classes:
            label = _only_class(counts, classes) if how.prior == 0 else -1
            if label >= 0 and output_of_class[label] >= 0 and not is_vacant:
                shown, row = label, output_of_class[label]
            else:
                shown = class_shares(counts, 0, how.prior, output)
                if label >= 0 and not is_vacant:
                    output_of_class[label] = row
        else:
            output[0] = shown
        for index in range(len(output) if is_vacant and source == at else 0):
            output[index] = 0.0 if classes else math.nan
        tree.first_child[place], latest_source, latest_output = row, source, row
        outputs += int(row == outputs)
        if how.is_reduced_error or not is_vacant:
            _set_figures(nodes, held, at, classes, shown, how.is_reduced_error, figures[place])
    roots[trees] = count
    return outputs


@inlined
def _final_stats(nodes: Nodes, held: Floats, at: int, classes: int, prior: float, counts: Floats) -> bool:
    """Set a node's class weights or mean, held-out rows included. Returns whether it has any."""
    is_empty = nodes.feature[at] == EMPTY
    if classes:
        for label in range(classes):
            counts[0, label] = nodes.stats[at, label]
        for label in range(classes if len(held) else 0):
            counts[0, label] = (0.0 if is_empty else counts[0, label]) + held[at, label]
        total = row_total(counts, 0, classes)
        return total > 0 if len(held) else not is_empty and total + prior > 0
    counts[0, 0], weight = nodes.stats[at, MEAN], 0.0 if is_empty else nodes.weight[at]
    if len(held) and weight + held[at, HELD_WEIGHT] > 0:
        total = (0.0 if is_empty else counts[0, 0] * weight) + held[at, HELD_SUM]
        counts[0, 0] = total / (weight + held[at, HELD_WEIGHT])
        return True
    return not is_empty


@inlined
def _only_class(counts: Floats, classes: int) -> int:
    """The class of a pure leaf, or else -1."""
    present = last = 0
    for label in range(classes):
        is_present = int(counts[0, label] != 0)
        present, last = present + is_present, last + label * is_present
    return last if present == 1 else -1


@inlined
def _set_figures(
    nodes: Nodes, held: Floats, at: int, classes: int, shown: float, is_reduced_error: bool, figures: Floats
) -> None:
    figures[0] = shown
    if nodes.feature[at] != EMPTY:
        weight = figures[1] = row_total(nodes.stats, at, classes) if classes else nodes.weight[at]
        if classes:
            label = int(shown)
            for other in range(0 if is_reduced_error else classes):  # Shares can tie where weights do not.
                label = other if nodes.stats[at, other] > nodes.stats[at, label] else label
            figures[0], figures[2] = label, weight - nodes.stats[at, label]
        elif weight > 0:
            figures[2] = nodes.stats[at, ERROR] / weight
    if len(held):
        weight = figures[3] = row_total(held, at, classes) if classes else held[at, HELD_WEIGHT]
        if classes:
            figures[4] = weight - held[at, int(shown)]
        elif weight > 0:
            figures[4] = held[at, HELD_ERROR] / weight
