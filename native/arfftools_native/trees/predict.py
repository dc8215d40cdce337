"""Sending rows down a flat tree."""

import math
from typing import Any

import numpy as np

from arfftools_native.arrays import Floats, Indices, Singles
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel
from arfftools_native.runtime.threads import map_ranges
from arfftools_native.sample import Positions
from arfftools_native.trees.flat import LEAF, FlatTree, branch_taken, question_at

# Rows go down a level at a time in groups, so the processor overlaps their loads and has no exit to guess.
_IN_FLIGHT = 128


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


@bare_kernel
def _predict(
    tree: FlatTree, rows: Floats | Singles, outputs: Floats, lanes: Positions, path: Indices, sums: Floats
) -> None:
    reached, moving = lanes[0], lanes[1]
    for start in range(0, len(rows), _IN_FLIGHT):
        group = rows[start : start + _IN_FLIGHT]
        _descend(tree, group, reached, moving)
        for lane in range(len(group)):
            node = reached[lane]
            if tree.test[node] == LEAF:
                for index in range(outputs.shape[1]):
                    outputs[start + lane, index] = tree.output[node, index]
            else:
                _blend(tree, int(node), group[lane], path, sums)
                for index in range(outputs.shape[1]):
                    outputs[start + lane, index] = sums[0, 1 + index]


@bare_subkernel
def _descend(tree: FlatTree, rows: Floats | Singles, reached: Positions, moving: Positions) -> None:
    """Take each row to its leaf, or to the first test of a value that it lacks."""
    for lane in range(len(rows)):
        reached[lane] = 0
        moving[lane] = lane
    count = len(rows) if tree.test[0] != LEAF else 0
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
def _blend(tree: FlatTree, node: int, row: Floats | Singles, path: Indices, sums: Floats) -> None:
    """Leave in `sums[0, 1:]` the output for a row that lacks the value which `node` tests.

    Each level of `path` is a node whose value is missing and its next branch; that level of `sums` is its
    weight and its total so far. Totals are nested as Weka's are, since their last digit decides ties.
    """
    depth, weight = -1, 1.0
    while True:
        while tree.test[node] != LEAF and not math.isnan(row[tree.feature[node]]):
            node = int(tree.first_child[node]) + branch_taken(
                question_at(tree, node), row[tree.feature[node]]
            )
        if tree.test[node] == LEAF:
            for index in range(1, sums.shape[1]):
                sums[depth, index] += weight * tree.output[node, index - 1]
        else:
            depth += 1
            path[depth, 0], path[depth, 1], sums[depth, 0] = node, 0, weight
            for index in range(1, sums.shape[1]):
                sums[depth, index] = 0.0
        weight = 0.0
        while weight == 0:
            parent, branch = path[depth, 0], path[depth, 1]
            if branch < tree.branches[parent]:
                path[depth, 1] += 1
                node = int(tree.first_child[parent] + branch)
                weight = tree.share[node] * sums[depth, 0]
            elif depth == 0:
                return
            else:
                depth -= 1
                for index in range(1, sums.shape[1]):
                    sums[depth, index] += sums[depth + 1, index]
