"""Sending rows down flat trees."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from arfftools_native.arrays import Floats, Indices, Singles
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel
from arfftools_native.runtime.threads import map_ranges
from arfftools_native.sample import Positions
from arfftools_native.trees.flat import LEAF, FlatTree, branch_taken, question_at
from arfftools_native.trees.grove import Grove

# Rows go down a level at a time in groups, so the processor overlaps their loads and has no exit to guess.
_IN_FLIGHT = 128
_WALKS_PER_CALL = 1_000_000
_WALKS_WORTH_A_THREAD = 10_000


def predict(tree: FlatTree, rows: Floats | Singles) -> Floats:
    """The (rows, outputs) outputs of the leaves that float64 or float32 `rows` reach. NaN means missing."""
    dtype: Any = np.float32 if rows.dtype == np.float32 else np.float64
    rows = np.ascontiguousarray(rows, dtype)
    tested = tree.feature[tree.test != LEAF]
    if rows.ndim != 2 or (len(tested) and tested.max() >= rows.shape[1]):
        raise ValueError(f"rows of shape {rows.shape} lack a feature that the tree tests")
    outputs = np.empty((len(rows), tree.output.shape[1]))
    run = _predict.sized(len(rows) * (3 * math.log2(len(tree.test)) + outputs.shape[1]))
    deepest = len(tested) + 1

    def predict_range(start: int, stop: int) -> None:
        lanes = np.empty((2, _IN_FLIGHT), np.uint32)
        path, sums = np.empty((deepest, 2), np.intp), np.empty((deepest, 1 + outputs.shape[1]))
        run(tree, rows[start:stop], outputs[start:stop], lanes, path, sums)

    map_ranges(predict_range, len(rows), smallest=10_000)
    return outputs


def summed_outputs(groves: Sequence[Grove], rows: Floats) -> tuple[Floats, Floats]:
    """The trees' outputs for each row, added in order, and how many of those are not missing.

    `rows` must have every feature that the trees test.
    """
    rows = rows.view()
    rows.flags.writeable = False  # Or else the kernel would be compiled twice.
    totals, answers = np.zeros((len(rows), groves[0].trees.output.shape[1])), np.zeros(len(rows))
    trees = sum(len(grove.roots) - 1 for grove in groves)
    run = _add_outputs.sized(len(rows) * trees * (25 + totals.shape[1]))
    # The largest tree has no more levels than half its nodes. Only the levels that are used take memory.
    deepest = max(len(grove.figures) for grove in groves) // 2 + 1

    def add_range(start: int, stop: int) -> None:
        lanes = np.empty((2, _IN_FLIGHT), np.uint32)
        path, sums = np.empty((deepest, 2), np.intp), np.empty((deepest, 1 + totals.shape[1]))
        for grove in groves:
            size = max(1, _WALKS_PER_CALL // len(grove.roots))
            for first in range(start, stop, size):
                part = slice(first, min(first + size, stop))
                run(grove.trees, grove.roots, rows[part], totals[part], answers[part], lanes, path, sums)

    map_ranges(add_range, len(rows), smallest=1 + _WALKS_WORTH_A_THREAD // trees)
    return totals, answers


@bare_kernel
def _add_outputs(
    trees: FlatTree,
    roots: Indices,
    rows: Floats,
    totals: Floats,
    answers: Floats,
    lanes: Positions,
    path: Indices,
    sums: Floats,
) -> None:
    reached, moving = lanes[0], lanes[1]
    for root in roots[:-1]:
        for start in range(0, len(rows), _IN_FLIGHT):
            group = rows[start : start + _IN_FLIGHT]
            _descend(trees, root, group, reached, moving)
            for lane in range(len(group)):
                node, total = reached[lane], totals[start + lane]
                if trees.test[node] == LEAF:
                    output = trees.output[trees.first_child[node]]
                else:
                    _blend(trees, int(node), group[lane], path, sums, True)
                    output = sums[0, 1:]
                if output[0] == output[0]:
                    answers[start + lane] += 1
                    for index in range(len(total)):
                        total[index] += output[index]


@bare_kernel
def _predict(
    tree: FlatTree, rows: Floats | Singles, outputs: Floats, lanes: Positions, path: Indices, sums: Floats
) -> None:
    reached, moving = lanes[0], lanes[1]
    for start in range(0, len(rows), _IN_FLIGHT):
        group = rows[start : start + _IN_FLIGHT]
        _descend(tree, 0, group, reached, moving)
        for lane in range(len(group)):
            node = reached[lane]
            if tree.test[node] == LEAF:
                for index in range(outputs.shape[1]):
                    outputs[start + lane, index] = tree.output[node, index]
            else:
                _blend(tree, int(node), group[lane], path, sums, False)
                for index in range(outputs.shape[1]):
                    outputs[start + lane, index] = sums[0, 1 + index]


@bare_subkernel
def _descend(
    tree: FlatTree, root: int, rows: Floats | Singles, reached: Positions, moving: Positions
) -> None:
    """Take each row to its leaf, or to the first test of a value that it lacks."""
    for lane in range(len(rows)):
        reached[lane] = root
        moving[lane] = lane
    count = len(rows) if tree.test[root] != LEAF else 0
    while count:
        kept = 0
        for position in range(count):
            row = moving[position]
            node = reached[row]
            value = rows[row, tree.feature[node]]
            if value == value:
                child = np.uint32(tree.first_child[node] + branch_taken(question_at(tree, node), value))
                reached[row] = child
                moving[np.uint32(kept)] = row
                kept += 1 if tree.test[child] != LEAF else 0
        count = kept


@bare_subkernel
def _blend(
    tree: FlatTree, node: int, row: Floats | Singles, path: Indices, sums: Floats, is_grove: bool
) -> None:
    """Leave in `sums[0, 1:]` the output for a row that lacks the value which `node` tests.

    Each level of `path` is a node whose value is missing and its next branch; that level of `sums` is its
    weight and its total so far. Totals are nested as Weka's are, since their last digit decides ties:
    J48 passes the product of the shares down, but a grove's trees scale each total on the way back up.
    """
    depth, weight = -1, 1.0
    while True:
        while tree.test[node] != LEAF and not math.isnan(row[tree.feature[node]]):
            node = int(tree.first_child[node]) + branch_taken(
                question_at(tree, node), row[tree.feature[node]]
            )
        if tree.test[node] == LEAF:
            output = int(np.intp(tree.first_child[node])) if is_grove else node
            for index in range(1, sums.shape[1]):
                sums[depth, index] += weight * tree.output[output, index - 1]
        else:
            depth += 1
            path[depth, 0], path[depth, 1], sums[depth, 0] = node, 0, weight
            for index in range(1, sums.shape[1]):
                sums[depth, index] = 0.0
        while True:
            parent, branch = path[depth, 0], path[depth, 1]
            if branch < tree.branches[parent]:
                path[depth, 1] += 1
                node = int(tree.first_child[parent] + branch)
                weight = tree.share[node] * (1.0 if is_grove else sums[depth, 0])
                # Even without a share, a branch that has no answer makes the total missing.
                if weight != 0 or is_grove:
                    break
            elif depth == 0:
                return
            else:
                depth -= 1
                scale = sums[depth + 1, 0] if is_grove else 1.0
                for index in range(1, sums.shape[1]):
                    sums[depth, index] += scale * sums[depth + 1, index]
