"""A decision tree as parallel arrays, one entry per node."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arfftools_native.arrays import Bytes, Floats, Indices
from arfftools_native.runtime.allocation_free import inlined
from arfftools_native.sample import Positions

LEAF = 0
AT_MOST = 1  # Two branches: at most `threshold`, and above it.
EQUALS = 2  # Two branches: the label whose index is `threshold`, and any other.
BY_LABEL = 3  # A branch per label.
BY_BIN = 4  # A branch per equal part of `span`, counted from `threshold`. The outer two have no end.


class FlatTree(NamedTuple):
    """The root is node 0. A node's children follow it, side by side from `first_child`.

    `output` holds a row of values per node, such as class probabilities. A row that lacks the tested value
    gets the children's outputs, each times its `share`.
    """

    test: Bytes
    feature: Positions
    threshold: Floats
    span: Floats
    first_child: Positions
    branches: Positions
    share: Floats
    output: Floats


class ClassTree(NamedTuple):
    """A tree of class probabilities, with each node's training weight, class, and weight of other classes."""

    tree: FlatTree
    weight: Floats
    label: Indices
    errors: Floats


# An inner node's test, threshold, span and number of branches.
Question = tuple[int, float, float, int]

_DTYPES = (np.uint8, np.uint32, np.float64, np.float64, np.uint32, np.uint32, np.float64, np.float64)


def blank_tree(nodes: int, outputs: int) -> FlatTree:
    """Room for this many nodes, all leaves so far."""
    columns: list[Any] = [np.zeros(nodes, dtype) for dtype in _DTYPES[:-1]]
    return FlatTree._make([*columns, np.zeros((nodes, outputs))])


def joined(trees: list[FlatTree]) -> FlatTree:
    """These arrays end to end, with no node renumbered."""
    return FlatTree._make(np.concatenate(columns) for columns in zip(*trees, strict=True))


def taken(tree: FlatTree, nodes: Indices | slice) -> FlatTree:
    """The entries of these nodes, with no node renumbered."""
    return FlatTree._make(column[nodes] for column in tree)


def binary_tree(
    feature: ArrayLike, threshold: ArrayLike, left: ArrayLike, right: ArrayLike, value: ArrayLike
) -> FlatTree:
    """A tree of `<=` tests from linked nodes. Leaves have a negative `left`. Missing values go left."""
    lefts, rights = np.asarray(left).tolist(), np.asarray(right).tolist()
    order = [0]
    for node in order:
        if lefts[node] >= 0:
            order += [lefts[node], rights[node]]
        if len(order) > len(lefts):
            raise ValueError("the links do not form a tree")
    inner = np.asarray(left)[order] >= 0
    tree = blank_tree(len(order), 1)
    tree.test[inner] = AT_MOST
    tree.feature[inner] = np.asarray(feature)[order][inner]
    tree.threshold[inner] = np.asarray(threshold)[order][inner]
    tree.first_child[inner] = np.arange(1, len(order), 2)
    tree.branches[inner] = 2
    tree.share[1::2] = 1
    tree.output[:, 0] = np.asarray(value)[order]
    return tree


def parents(tree: FlatTree) -> Indices:
    """Each node's parent, and -1 for the root."""
    inner = np.flatnonzero(tree.test != LEAF)
    inner = inner[np.argsort(tree.first_child[inner])]
    return np.concatenate(([-1], np.repeat(inner, tree.branches[inner]))).astype(np.intp)


def checked_tree(arrays: Mapping[str, NDArray[Any]], *, features: int, outputs: int) -> FlatTree:
    """The tree whose `_asdict()` this is. Raises ValueError for anything that a kernel could not walk."""
    tree = FlatTree._make(
        np.ascontiguousarray(arrays[name]).astype(dtype, casting="equiv")
        for name, dtype in zip(FlatTree._fields, _DTYPES, strict=True)
    )
    nodes = len(tree.test)
    if any(column.shape != (nodes,) for column in tree[:-1]) or tree.output.shape != (nodes, outputs):
        raise ValueError("the tree's arrays do not fit each other")
    inner = np.flatnonzero(tree.test != LEAF)
    inner = inner[np.argsort(tree.first_child[inner])]
    test, first, branches = tree.test[inner], tree.first_child[inner], tree.branches[inner].astype(np.intp)
    if (
        branches.sum() != nodes - 1
        or np.any(first != 1 + np.cumsum(branches) - branches)
        or np.any((first <= inner) | (branches < 2) | ((test <= EQUALS) & (branches != 2)))
        or np.any((test > BY_BIN) | (tree.feature[inner] >= features))
    ):
        raise ValueError("the tree's nodes do not form a tree")
    return tree


@inlined
def bin_of(value: float, low: float, span: float, bins: int) -> int:
    """Which equal part of `span` above `low` holds `value`. A value on an edge belongs to the upper part."""
    position = (value - low) * bins / span
    return int(min(position, bins - 1.0)) if position > 0 else 0


@inlined
def question_at(tree: FlatTree, node: int) -> Question:
    return tree.test[node], tree.threshold[node], tree.span[node], tree.branches[node]


@inlined
def branch_taken(question: Question, value: float) -> int:
    """The branch of an inner node for a value that is not missing."""
    test, threshold, span, branches = question
    if test == AT_MOST:
        return 1 if value > threshold else 0
    if test == EQUALS:
        return 1 if value != threshold else 0
    if test == BY_LABEL:
        return int(min(value, branches - 1.0)) if value > 0 else 0
    return bin_of(value, threshold, span, branches)
