"""What Weka cannot vouch for: -R, which throws there, very deep trees, and work shared between threads."""

import numpy as np
import pytest

from arfftools.core.errors import DataError
from arfftools.core.learning import Fold
from arfftools.core.table import Attribute, Table
from arfftools.learners.factory import learner
from arfftools.learners.saved import load_model, save_model
from arfftools_native.trees.flat import AT_MOST, LEAF
from arfftools_native.weka.folds import stratified_folds
from arfftools_native.weka.java_random import seeded, shuffled
from tests.learners.tables import awkward_table, random_folds


def plainly_pruned(tree, labels, node, values, classes, weights):
    """The held-out errors and the leaves of a subtree, which becomes a leaf unless that is worse."""
    as_leaf = weights[classes != labels[node]].sum()
    if tree.test[node] == LEAF:
        return as_leaf, [node]
    tested = values[:, tree.feature[node]]
    branches = tested > tree.threshold[node] if tree.test[node] == AT_MOST else tested
    errors, leaves = 0, []
    for branch in range(tree.branches[node]):
        child = tree.first_child[node] + branch
        shares = np.where(np.isnan(tested), tree.share[child], branches == branch)
        below = plainly_pruned(tree, labels, child, values, classes, weights * shares)
        errors, leaves = errors + below[0], leaves + below[1]
    return (as_leaf, [node]) if as_leaf < errors + 1e-6 else (errors, leaves)


@pytest.mark.parametrize(("folds", "seed"), [(3, 1), (5, 7)])
def test_reduced_error_pruning_follows_the_written_rule(folds, seed):
    midpoints, sizes = "-doNotMakeSplitPointActualValue", set()
    for table in (awkward_table(number, rows=300) for number in range(12)):
        labelled = np.flatnonzero(~np.isnan(table.class_values()))
        *growing, held_out = stratified_folds(labelled, table.class_values(), folds)
        grown = learner(f"J48 -U -O {midpoints}").fit(
            table.take(shuffled(np.concatenate(growing), seeded(seed)))
        )
        labels, rows = grown.state().arrays["label"], table.take(held_out)
        _, leaves = plainly_pruned(grown.tree, labels, 0, rows.values, rows.class_values(), rows.weights)

        pruned = learner(f"J48 -R -N {folds} -Q {seed} {midpoints}").fit(table).tree
        kept = pruned.output[pruned.test == LEAF].round(9).tolist()
        assert sorted(kept) == sorted(grown.tree.output[leaves].round(9).tolist())
        sizes.add((len(leaves) > 1, len(pruned.test) < len(grown.tree.test)))
    assert (True, True) in sizes


def test_reduced_error_pruning_needs_a_row_for_each_fold():
    with pytest.raises(DataError, match="cannot make 20 folds"):
        learner("J48 -R -N 20").fit(awkward_table(0, rows=8))


def test_a_tree_deeper_than_pythons_stack_fits_prints_saves_and_predicts(tmp_path):
    x = np.arange(1500 * 30.0)
    table = Table([Attribute("x"), Attribute.nominal("class", "ab")], np.column_stack([x, x // 30 % 2]))
    save_model(learner("J48 -J").fit(table), tmp_path / "deep")
    model = load_model(tmp_path / "deep")

    assert "|   " * 1200 in model.describe()
    assert len(model.outline()[0]) == 2 * 1500 - 1
    np.testing.assert_array_equal(model.predict(table), table.class_values())
    np.testing.assert_allclose(model.distribution(table.replace(values=[[np.nan, 0]], weights=None)), 0.5)


@pytest.mark.parametrize("missing", [0, 0.1])
def test_the_tree_is_the_same_at_any_thread_count(monkeypatch, missing):
    rng = np.random.default_rng(1)
    x = rng.integers(50, size=(30_000, 8)).astype(float)
    labels = (x[:, :3].sum(axis=1) + rng.normal(0, 8, len(x))) // 25 % 3
    x[rng.random(x.shape) < missing] = np.nan
    attributes = [*(Attribute(f"x{index}") for index in range(8)), Attribute.nominal("class", "abc")]
    texts = set()
    for threads in ("1", "3"):
        monkeypatch.setenv("ARFFTOOLS_THREADS", threads)
        texts.add(learner("J48").fit(Table(attributes, np.column_stack([x, labels]))).describe())
    assert len(texts) == 1


def test_infinite_values_are_ordered_like_any_other():
    x = [-np.inf] * 4 + [0.0, 1, 2, 3] + [np.inf] * 4
    table = Table(
        [Attribute("x"), Attribute.nominal("class", "abc")], np.column_stack([x, np.arange(12) // 4])
    )
    np.testing.assert_array_equal(learner("J48").fit(table).predict(table), table.class_values())


@pytest.mark.parametrize("scheme", ["J48", "J48 -R", "NaiveBayes", "InfoGainTree", "IBk"])
def test_folds_equal_separate_fits_even_with_repeated_rows(scheme):
    table = awkward_table(7, rows=4000)
    bootstrap = Fold(np.random.default_rng(0).integers(4000, size=4000), np.arange(50))
    folds = [*random_folds(4000), bootstrap]
    for fold, shared in zip(folds, learner(scheme).fold_distributions(table, folds), strict=True):
        alone = learner(scheme).fit(table.take(fold.train)).distribution(table.take(fold.test))
        np.testing.assert_allclose(shared, alone, atol=1e-9)


def test_the_outline_is_the_one_that_weka_draws():
    table = awkward_table(4, rows=150)
    ours, theirs = (learner("J48 -U", engine).fit(table).outline() for engine in ("native", "weka"))
    assert len(ours[0]) > 5
    assert ours == theirs
