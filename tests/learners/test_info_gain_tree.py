import numpy as np
import pytest

from arfftools.core.table import Attribute, Table
from arfftools.learners.factory import learner
from tests.learners.tables import awkward_table


def entropy(table):
    counts = np.bincount(table.class_values().astype(int), table.weights)
    shares = counts[counts > 0] / counts.sum()
    return -(shares * np.log2(shares)).sum()


def branch_finder(table, column, bins):
    """The function from a table's rows to their branches under a split of `table`, and how many there are."""
    values, labels = table.column(column), table.attributes[column].labels
    seen = values[~np.isnan(values) & (table.weights > 0)]

    def known_branches(x):
        if labels or not len(seen) or np.ptp(seen) == 0:
            return x if labels else x * 0
        return np.clip(np.floor((x - seen.min()) * bins / np.ptp(seen)), 0, bins - 1)

    count = len(labels) or bins
    heaviest = np.argmax([table.weights[known_branches(values) == b].sum().round(6) for b in range(count)])
    return lambda rows: np.nan_to_num(known_branches(rows.column(column)), nan=heaviest), count


def plain_rule(train, test, *, bins, limit, depth, inherited=None):
    """The probabilities for `test`, and the size of the tree."""
    total, classes = train.weights.sum(), len(train.class_attribute.labels)
    own = (
        np.bincount(train.class_values().astype(int), train.weights, classes) / total if total else inherited
    )
    answers, size, best, most = np.tile(own, (len(test), 1)), 1, None, 0
    if total == 0 or depth == 0 or entropy(train) < limit - 1e-9:
        return answers, size
    for column in train.feature_indices:
        find, count = branch_finder(train, column, bins)
        parts = [train.take(find(train) == branch) for branch in range(count)]
        gain = entropy(train) - sum(p.weights.sum() / total * entropy(p) for p in parts if p.weights.any())
        if gain > most + 1e-9:
            best, most = (find, parts), gain
    for branch, part in enumerate(best[1] if best else ()):
        rows = best[0](test) == branch
        answers[rows], below = plain_rule(
            part, test.take(rows), bins=bins, limit=limit, depth=depth - 1, inherited=own
        )
        size += below
    return answers, size


@pytest.mark.parametrize(
    ("options", "bins", "share", "bits", "depth"),
    [("", 10, 0.6, 0, 20), ("-B 3 -E 0", 3, 0, 0, 20), ("-B 4 -T 0.9 -L 2", 4, 0, 0.9, 2)],
)
@pytest.mark.parametrize("seed", range(6))
def test_it_follows_a_plain_statement_of_the_rule(both_jit_modes, seed, options, bins, share, bits, depth):
    test = awkward_table(seed, rows=90)
    model = learner(f"InfoGainTree {options}").fit(test.take(range(60)))
    train = test.take(np.flatnonzero(~np.isnan(test.class_values()[:60])))

    expected, size = plain_rule(train, test, bins=bins, limit=share * entropy(train) + bits, depth=depth)

    np.testing.assert_allclose(model.distribution(test), expected)
    assert len(model.tree.test) == size


def line_table(x, labels):
    return Table([Attribute("x"), Attribute.nominal("class", "ab")], np.column_stack([x, labels]))


def test_the_text_shows_bins_counts_errors_and_empty_leaves():
    table = line_table([0, 1, 1, 1, 6, 7, 8, 8, np.nan], [0, 0, 0, 0, 1, 1, 1, 1, 1])
    assert learner("InfoGainTree -B 4 -L 1").fit(table).describe() == (
        "InfoGainTree\n------------------\n\n"
        "x < 2: a (5.0/1.0)\nx in [2, 4): b (0.0)\nx in [4, 6): b (0.0)\nx >= 6: b (4.0)\n\n"
        "Number of Leaves  : \t4\n\nSize of the tree : \t5\n"
    )


def test_skewed_classes_do_not_make_it_one_leaf():
    table = line_table(np.arange(100), np.arange(100) >= 95)
    np.testing.assert_array_equal(learner("InfoGainTree").fit(table).predict(table), table.class_values())
    assert len(learner("InfoGainTree -T 0.6").fit(table).tree.test) == 1


def test_values_outside_the_span_take_the_outer_bins():
    model = learner("InfoGainTree").fit(line_table([0, 1, 9, 10, np.inf], [0, 0, 1, 1, 1]))
    assert model.predict(line_table([-np.inf, -1e300, 11, np.inf], [0] * 4)).tolist() == [0, 0, 1, 1]


def test_narrow_bins_print_distinct_edges():
    branches = learner("InfoGainTree").fit(line_table([1, 1 + 1e-8], [0, 1])).outline()[2]
    assert len(set(branches)) == 11
