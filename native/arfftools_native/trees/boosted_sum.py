"""The sum of many small binary trees, such as boosted ones, for millions of rows.

Walking a tree costs a chain of dependent loads per row. Here every test of a tree is instead applied to a
whole block of rows with vector instructions, which is several times quicker up to about a hundred leaves.
Leaves are numbered from left to right, and each row holds the leftmost leaf that it can still reach. A row
is at a node exactly when it holds that node's leftmost leaf, and going right moves it to the right child's.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Singles
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.threads import map_ranges
from arfftools_native.sample import Positions
from arfftools_native.trees.flat import AT_MOST, LEAF, FlatTree

_BLOCK = 256
_CACHE_LINE = 64
_TESTS_PER_PASS = 4


class Forest(NamedTuple):
    """Tests of all trees, parents first. Tree t has those up to `ends[t]`, and leaf values `value[t]`."""

    feature: Positions
    threshold: Singles
    leftmost: Positions
    right_leftmost: Positions
    ends: Positions
    value: Singles


def forest_of(trees: Sequence[FlatTree]) -> Forest:
    """Pack trees that have only `AT_MOST` tests and one output, such as those from `binary_tree`."""
    tests: list[tuple[int, float, int, int]] = []
    ends = []
    value = np.zeros((len(trees), max((len(tree.test) + 1) // 2 for tree in trees)), np.float32)
    for index, tree in enumerate(trees):
        if tree.test.max() > AT_MOST or tree.output.shape[1] != 1:
            raise ValueError("a forest takes trees of <= tests with one value per leaf")
        leftmost = _leftmost_leaves(tree)
        value[index, leftmost[tree.test == LEAF]] = tree.output[tree.test == LEAF, 0]
        for node in np.flatnonzero(tree.test):
            right = tree.first_child[node] + 1
            tests.append((tree.feature[node], tree.threshold[node], leftmost[node], leftmost[right]))
        tests += [(0, np.inf, 0, 0)] * (-len(tests) % _TESTS_PER_PASS)
        ends.append(len(tests))
    feature, exact, here, there = np.array(tests).reshape(-1, 4).T
    # Rounding down keeps the outcome of every comparison with a float32.
    rounded = exact.astype(np.float32)
    threshold = np.where(rounded > exact, np.nextafter(rounded, np.float32(-np.inf)), rounded)
    feature, here, there = (column.astype(np.uint32) for column in (feature, here, there))
    return Forest(feature, threshold, here, there, np.array(ends, np.uint32), value)


def checked_forest(arrays: Mapping[str, NDArray[Any]], *, features: int) -> Forest:
    """The forest whose `_asdict()` this is. Raises ValueError for anything that the kernel could not use."""
    forest = Forest._make(
        np.ascontiguousarray(arrays[name]).astype(
            np.float32 if name in ("threshold", "value") else np.uint32, casting="equiv"
        )
        for name in Forest._fields
    )
    tests = len(forest.feature)
    if (
        any(column.shape != (tests,) for column in forest[:4])
        or forest.value.ndim != 2
        or forest.value.size == 0
        or forest.ends.shape != forest.value.shape[:1]
        or np.any((forest.ends > tests) | (forest.ends % _TESTS_PER_PASS != 0))
        or np.any((forest.feature >= features) | (forest.right_leftmost >= forest.value.shape[1]))
    ):
        raise ValueError("the forest's arrays do not fit each other")
    return forest


def summed(forest: Forest, rows: NDArray[Any]) -> Singles:
    """Each row's leaf values, added up in float32. NaN goes left.

    `rows` is (rows, features). The transpose of a (features, rows) float32 array is read without a copy.
    """
    rows = np.asarray(rows, dtype=np.float32)
    if rows.ndim != 2 or forest.feature.max(initial=0) >= rows.shape[1]:
        raise ValueError(f"rows of shape {rows.shape} lack a feature that the forest tests")
    if not rows.flags.f_contiguous:
        rows = np.ascontiguousarray(rows)
    totals = np.zeros(len(rows), np.float32)

    def sum_range(start: int, stop: int) -> None:
        space = _aligned_blocks(1 + rows.shape[1])
        block, leaves = space[1:], space[0].view(np.uint32)
        _sum_leaves(forest, rows, start, totals[start:stop], block, leaves)

    map_ranges(sum_range, len(rows), smallest=8 * _BLOCK)
    return totals


def _aligned_blocks(count: int) -> Singles:
    """Zeros that start on a cache line, since a vector load across two lines costs double."""
    space = np.zeros(count * _BLOCK + _CACHE_LINE, np.float32)
    start = -space.ctypes.data % _CACHE_LINE // space.itemsize
    return space[start : start + count * _BLOCK].reshape(count, _BLOCK)


def _leftmost_leaves(tree: FlatTree) -> Positions:
    inner = np.flatnonzero(tree.test)
    leaves, leftmost = np.ones(len(tree.test), np.uint32), np.zeros(len(tree.test), np.uint32)
    for node in inner[::-1]:
        leaves[node] = leaves[tree.first_child[node]] + leaves[tree.first_child[node] + 1]
    for node in inner:
        left = tree.first_child[node]
        leftmost[left], leftmost[left + 1] = leftmost[node], leftmost[node] + leaves[left]
    return leftmost


@bare_kernel
def _sum_leaves(
    forest: Forest, rows: Singles, offset: int, totals: Singles, block: Singles, leaves: Positions
) -> None:
    for start in range(0, len(totals), _BLOCK):
        sums = totals[start : start + _BLOCK]
        for feature in range(len(block)):
            for row in range(len(sums)):
                block[feature, row] = rows[np.uint64(offset + start + row), feature]
        first = 0
        for tree in range(len(forest.ends)):
            for row in range(_BLOCK):
                leaves[row] = 0
            for test in range(first, forest.ends[tree], _TESTS_PER_PASS):
                _apply_four_tests(forest, test, block, leaves)
            first = int(forest.ends[tree])
            for row in range(len(sums)):
                sums[row] += forest.value[tree, leaves[row]]


@inlined
def _apply_four_tests(forest: Forest, first: int, block: Singles, leaves: Positions) -> None:
    """Four to a pass, so that each row's leaf is loaded and stored a quarter as often."""
    a, b = _test(forest, first, block), _test(forest, first + 1, block)
    c, d = _test(forest, first + 2, block), _test(forest, first + 3, block)
    for row in range(_BLOCK):
        leaves[row] = _after(d, row, _after(c, row, _after(b, row, _after(a, row, leaves[row]))))


_Test = tuple[Singles, np.float32, np.uint32, np.uint32]


@inlined
def _test(forest: Forest, index: int, block: Singles) -> _Test:
    values = block[forest.feature[index]]
    return values, forest.threshold[index], forest.leftmost[index], forest.right_leftmost[index]


@inlined
def _after(test: _Test, row: int, leaf: np.uint32) -> np.uint32:
    values, threshold, leftmost, right_leftmost = test
    return right_leftmost if (leaf == leftmost) & (values[row] > threshold) else leaf
