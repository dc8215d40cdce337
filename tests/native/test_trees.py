"""The flat tree's predictors, against walking linked nodes one row at a time."""

import numpy as np
import pytest

from arfftools_native.trees.boosted_sum import checked_forest, forest_of, summed
from arfftools_native.trees.flat import binary_tree, checked_tree
from arfftools_native.trees.predict import predict


def linked_tree(rng, splits):
    left, right = [-1], [-1]
    for _ in range(splits):
        node = rng.choice(np.flatnonzero(np.array(left) < 0))
        right[node], left[node] = len(left), len(left) + 1
        left, right = [*left, -1, -1], [*right, -1, -1]
    # Tenths fall between float32 values, and the rows hit them.
    return (
        rng.integers(3, size=len(left)),
        rng.integers(10, size=len(left)) / 10,
        left,
        right,
        rng.random(len(left)),
    )


def walk(linked, row):
    feature, threshold, left, right, value = linked
    node = 0
    while left[node] >= 0:
        node = right[node] if float(row[feature[node]]) > threshold[node] else left[node]
    return value[node]


@pytest.mark.parametrize("layout", ["C", "F"])
def test_single_trees_and_their_sum_match_the_walk(both_jit_modes, layout):
    rng = np.random.default_rng(0)
    linked = [linked_tree(rng, splits) for splits in (0, 1, 6, 40)]
    rows = np.asarray(rng.integers(11, size=(300, 3)) / 10, np.float32, order=layout)
    rows[rng.random(rows.shape) < 0.05] = np.nan
    expected = np.array([[walk(tree, row) for row in rows] for tree in linked])

    trees = [checked_tree(binary_tree(*tree)._asdict(), features=3, outputs=1) for tree in linked]
    forest = checked_forest(forest_of(trees)._asdict(), features=3)

    np.testing.assert_array_equal([predict(tree, rows)[:, 0] for tree in trees], expected)
    np.testing.assert_allclose(summed(forest, rows), expected.sum(axis=0), rtol=1e-6)


def test_threads_do_not_change_a_forests_sum(monkeypatch):
    rng = np.random.default_rng(1)
    forest = forest_of([binary_tree(*linked_tree(rng, 20)) for _ in range(5)])
    rows, sums = rng.random((10_001, 3), np.float32), []
    for threads in ("1", "3"):
        monkeypatch.setenv("ARFFTOOLS_THREADS", threads)
        sums.append(summed(forest, rows))
    np.testing.assert_array_equal(*sums)


def test_arrays_that_would_lead_a_kernel_astray_are_refused():
    tree = binary_tree([2, 0, 0], [0.5, 0, 0], [1, -1, -1], [2, -1, -1], [0, 1, 2])
    forest = forest_of([tree])
    with pytest.raises(ValueError, match="do not form a tree"):
        checked_tree(tree._replace(first_child=tree.first_child * 0)._asdict(), features=3, outputs=1)
    with pytest.raises(ValueError, match="do not fit"):
        checked_forest(forest._replace(right_leftmost=forest.right_leftmost + 5)._asdict(), features=3)
    with pytest.raises(ValueError, match="lack a feature"):
        predict(tree, np.zeros((1, 2)))
    with pytest.raises(ValueError, match="lack a feature"):
        summed(forest, np.zeros((1, 2)))
    with pytest.raises(ValueError, match="do not form a tree"):
        binary_tree([0], [0], [0], [0], [0])
