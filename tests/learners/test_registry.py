"""Which engine runs a scheme, and what native learners refuse."""

import numpy as np
import pytest

from arfftools.core.errors import DataError, Note, UsageError
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.learners import native
from arfftools.learners.factory import learner
from arfftools.schemes import capabilities
from tests.learners.tables import awkward_table, random_folds

CLASS = Attribute.nominal("class", "ab")
FROM_THE_EXPLORER = (
    "weka.classifiers.lazy.IBk -K 1 -W 0 -A "
    r'"weka.core.neighboursearch.LinearNNSearch -A \"weka.core.EuclideanDistance -R first-last\""'
)


@pytest.mark.parametrize(
    ("scheme", "engine"),
    [
        ("trees.J48 -C 0.25 -M 2", "native"),
        (FROM_THE_EXPLORER, "native"),
        ("InfoGainTree -B 5", "native"),
        (
            "J48 -L -batch-size 7 -num-decimal-places 3 -output-debug-info -do-not-check-capabilities",
            "native",
        ),
        ("J48 -Z", "weka"),
        ("IBk -W 10", "weka"),
        ("IBk -K 3 -X", "weka"),
        ("NaiveBayes -O", "weka"),
        ("KStar", "weka"),
    ],
)
def test_the_default_engine_is_native_only_with_every_option(scheme, engine):
    assert learner(scheme).engine == engine
    if engine == "weka":
        with pytest.raises(UsageError, match="the native"):
            learner(scheme, engine="native")


@pytest.mark.parametrize(
    ("scheme", "engine", "message"),
    [
        ("j48", None, "did you mean 'J48'"),
        ("InfoGainTre", None, "did you mean 'InfoGainTree'"),
        ("NaiveBays", "native", "did you mean 'NaiveBayes'"),
        ("J48", "Weka", "did you mean 'weka'"),
        ("InfoGainTree", "weka", "Weka has no InfoGainTree"),
        ("InfoGainTree -X", None, "no option -X"),
        ("InfoGainTree -B 1", None, "-B must be"),
        ("InfoGainTree -E 0.5 -T 0.5", None, "not both"),
        ("J48 -C 1", None, "between 0 and 1"),
        ("J48 -C nan", None, "between 0 and 1"),
        ("J48 -M two", None, "whole number"),
        ("J48 -U -S", None, "no pruning"),
        ("J48 -R -C 0.1", None, "takes no -C"),
        ("J48 -N 5", None, "need -R"),
        ("NaiveBayes -K -D", None, "not both"),
        ("IBk -K 0", None, "at least 1"),
        ("IBk -I -F", None, "not both"),
    ],
)
def test_a_wrong_name_or_option_is_explained(scheme, engine, message):
    with pytest.raises(UsageError, match=message):
        learner(scheme, engine)


@pytest.mark.parametrize(
    ("scheme", "table", "message"),
    [
        ("J48", Table([CLASS, Attribute("y")], [[0, 1]]), "needs a nominal class"),
        ("J48", Table([Attribute("id", "string", ("x",)), CLASS], [[0, 1]]), "--ignore id"),
        ("NaiveBayes", Table([Attribute("day", "date"), CLASS], [[0, 1]]), "date attribute 'day'"),
        ("J48", Table([Attribute("x"), CLASS], [[0, 2]]), "2 is not the index"),
        ("ZeroR", Table([Attribute("x"), CLASS], [[0, -1]]), "-1 is not the index"),
        ("InfoGainTree", Table([Attribute.nominal("x", "p"), CLASS], [[0.5, 0]]), "0.5 is not the index"),
        ("J48", Table([Attribute("x"), CLASS], [[0, 1]], weights=[-1]), "negative"),
        (
            "NaiveBayes",
            Table([Attribute("x"), CLASS], [[0, 1], [np.inf, 0]]),
            "'x', whose values are infinite",
        ),
        ("IBk", Table([Attribute("x"), CLASS], [[0, 1], [np.inf, 0]]), "'x', whose values are infinite"),
    ],
)
def test_unusable_data_is_explained(scheme, table, message):
    with pytest.raises(DataError, match=message):
        learner(scheme).fit(table)


def test_a_label_index_out_of_range_is_refused_in_prediction():
    table = Table([Attribute.nominal("x", "pq"), CLASS], [[0, 0], [1, 1]])
    with pytest.raises(DataError, match="7 is not the index"):
        learner("NaiveBayes").fit(table).distribution(table.replace(values=[[0, 0], [7, 1]]))


def test_data_that_native_lacks_goes_to_weka_or_is_refused():
    table = Table([Attribute("x"), CLASS], [[np.inf, 0], [1, 1], [2, 0]] * 3)
    with pytest.warns(Note, match="Weka runs J48"):
        assert learner("J48").fit(table).engine == "weka"
    assert len(list(learner("J48").fold_distributions(table, random_folds(9)))) == 3
    with pytest.raises(UsageError, match="infinite"):
        learner("J48", "native").fit(table)


def test_sparse_data_too_large_to_fill_in_is_refused_only_by_schemes_that_fill_it_in(monkeypatch):
    dense = awkward_table(1, rows=40)
    table = dense.replace(values=SparseRows.from_dense(dense.values))
    monkeypatch.setattr(capabilities, "MAX_DENSE_CELLS", 10)
    assert {learner(name, "native").fit(table).engine for name in ("J48", "IBk", "NaiveBayes")} == {"native"}
    with pytest.raises(UsageError, match="to fill in this sparse data"):
        learner("InfoGainTree").fit(table)


def test_a_class_of_identifiers_is_refused():
    table = Table([Attribute("x"), Attribute.nominal("id", map(str, range(30_000)))], [[0, 1]])
    with pytest.raises(DataError, match="30,000 labels"):
        learner("NaiveBayes").fit(table)


@pytest.mark.parametrize("scheme", ["J48", "NaiveBayes"])
def test_sparse_rows_are_predicted_in_blocks_as_dense_ones_are_whole(monkeypatch, scheme):
    table = awkward_table(3, rows=200)
    model = learner(scheme).fit(table.take(range(20)))
    monkeypatch.setattr(native, "_CELLS_PER_BLOCK", 30)
    sparse = table.replace(values=SparseRows.from_dense(table.values))
    np.testing.assert_array_equal(model.distribution(sparse), model.distribution(table))
    assert model.distribution(table.header()).shape == (0, len(table.class_attribute.labels))


def test_naive_bayes_does_not_overflow_on_many_constant_attributes():
    attributes = [*(Attribute(f"x{index}") for index in range(400)), CLASS]
    table = Table(attributes, np.column_stack([np.zeros((3, 400)), [0, 0, 1]]))
    np.testing.assert_allclose(learner("NaiveBayes").fit(table).distribution(table), [[0.6, 0.4]] * 3)
