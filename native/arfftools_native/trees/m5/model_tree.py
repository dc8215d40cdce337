"""A whole model tree: grown, given its linear models, pruned and smoothed."""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.trees.flat import FlatTree, binary_tree
from arfftools_native.trees.m5.grow import DEPTH, FEATURE, LEFT, PARENT, START, STOP, Skeleton, grown
from arfftools_native.trees.m5.lines import Slip, node_lines, value_on
from arfftools_native.trees.ranked.columns import LEVELS, ranked
from arfftools_native.weka.java_random import seeded, shuffled

_SMOOTHING = 15.0
_NEGLIGIBLE_ERROR = 1e-5  # In deviations of all the targets.


class ModelTree(NamedTuple):
    """The `tree` gives each row the number of its leaf, counted from the left.

    For each leaf, `lines` holds a coefficient for each input and then the intercept, `sizes` its number of
    training rows, and `errors` their unsmoothed error in percent of the targets' deviation, or NaN.
    """

    tree: FlatTree
    lines: Floats
    sizes: Indices
    errors: Floats


def model_tree(
    inputs: Floats,
    targets: Floats,
    class_place: int,
    *,
    min_rows: float,
    pruned: bool,
    smoothed: bool,
    means_only: bool,
) -> tuple[ModelTree, bool]:
    """For one row or more, with no value missing. The class stood after `class_place` of the inputs.

    The flag says whether Weka's `Slip` has spoiled a model.
    """
    order, features = shuffled(np.arange(len(targets)), seeded(1)), np.arange(inputs.shape[1])
    inputs, targets = inputs.take(order, axis=0), targets[order]
    columns = ranked(inputs, np.zeros_like(features), features, targets, 0)
    skeleton, varies = grown(columns, min_rows), columns.about[:, LEVELS] > 1
    slip = Slip(int(varies.sum()), int(varies[:class_place].sum()))
    has_slipped = (
        slip.before_class < slip.inputs and len(set(skeleton.nodes[:, FEATURE].tolist())) > slip.inputs
    )
    lines, errors = node_lines(inputs, targets, skeleton, slip, means_only=means_only)
    nodes, steps = skeleton.nodes, inputs.size * math.log2(len(targets) + 1)
    if pruned:
        _prune.sized(steps)(
            inputs, targets, skeleton, lines, errors, np.empty(len(targets)), np.empty(len(nodes), np.intp)
        )
    lefts = np.where(nodes[:, FEATURE] < 0, -1, nodes[:, LEFT])
    tree = binary_tree(nodes[:, FEATURE], skeleton.thresholds, lefts, lefts + 1, np.arange(len(nodes)))
    places = np.flatnonzero(tree.branches == 0)
    places = places[nodes[tree.output[places, 0].astype(np.intp), START].argsort()]
    leaves = tree.output[places, 0].astype(np.intp)
    tree.output[:], tree.output[places, 0] = 0, np.arange(len(places))
    own_lines = lines[leaves]
    if smoothed:
        _smooth.sized(steps / 2)(nodes, lines, leaves, own_lines)
    percents = 100 * errors[leaves] / (skeleton.deviation or np.nan)
    return ModelTree(
        tree, own_lines, nodes[leaves, STOP] - nodes[leaves, START], percents
    ), has_slipped and not means_only


@bare_kernel
def _prune(
    inputs: Floats,
    targets: Floats,
    skeleton: Skeleton,
    lines: Floats,
    errors: Floats,
    misses: Floats,
    terms: Indices,
) -> None:
    """From the leaves up, make a leaf of each node whose model is no worse for its size than its subtree.

    `misses` holds each row's error in the tree so far, and `terms` each subtree's number of parameters.
    """
    nodes = skeleton.nodes
    for at in range(len(nodes) - 1, -1, -1):
        rows, line = skeleton.orders[nodes[at, DEPTH], nodes[at, START] : nodes[at, STOP]], lines[at]
        terms[at] = 1
        for feature in range(inputs.shape[1]):
            terms[at] += int(line[feature] != 0)
        if nodes[at, FEATURE] >= 0:
            total, below = 0.0, terms[nodes[at, LEFT]] + terms[nodes[at, LEFT] + 1] + 1
            for row in rows:
                total += misses[row] * misses[row]
            own, subtree = (
                _penalised(errors[at], len(rows), terms[at]),
                _penalised(math.sqrt(total / len(rows)), len(rows), below),
            )
            if not (own <= subtree or own < skeleton.deviation * _NEGLIGIBLE_ERROR):
                terms[at] = below
                continue
        nodes[at, FEATURE] = -1
        for row in rows:
            misses[row] = value_on(line, inputs, row) - targets[row]


@inlined
def _penalised(error: float, rows: int, terms: int) -> float:
    return error * ((rows + 2 * terms) / (rows - terms) if rows > terms else 10.0)


@bare_kernel
def _smooth(nodes: Indices, lines: Floats, leaves: Indices, smoothed: Floats) -> None:
    """Blend each leaf's line with those of the nodes above it, the more so the fewer rows it has."""
    for leaf in range(len(leaves)):
        at, line = leaves[leaf], smoothed[leaf]
        while at:
            rows, at = nodes[at, STOP] - nodes[at, START], nodes[at, PARENT]
            for term in range(len(line)):
                line[term] = line[term] * rows / (rows + _SMOOTHING) + _SMOOTHING * lines[at, term] / (
                    rows + _SMOOTHING
                )
