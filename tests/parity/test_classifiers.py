"""The native classifiers beside live Weka: the same text, and the same prediction for every row."""

from dataclasses import replace

import numpy as np
import pytest

from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats.files import read
from arfftools.learners.registry import learner
from arfftools.prepare.folds import CrossValidationFolds
from tests.learners.tables import awkward_table, random_folds

OPTION_SETS = [
    "J48 -U",
    "J48 -B -A",
    "J48 -S -doNotMakeSplitPointActualValue",
    "J48 -U -O -M 1",
    "J48 -C 0.05 -M 1 -J",
    "J48 -B -U -J -M 0",
    "J48 -O -C 0.6",
    "NaiveBayes -K",
    "NaiveBayes -D",
    "IBk",
    "IBk -K 5 -I",
    "IBk -K 7 -F",
    "ZeroR",
]
DEFAULTS = ["J48", "NaiveBayes"]
# docs/parity.md has the command that runs all the others.
REAL_SETS = [
    *(f"weka/{name}" for name in ("breast-cancer", "contact-lenses", "credit-g", "diabetes", "glass")),
    *(f"weka/{name}" for name in ("hypothyroid", "ionosphere", "iris", "labor", "segment-challenge")),
    *(f"weka/{name}" for name in ("soybean", "unbalanced", "vote", "weather.nominal", "weather.numeric")),
    *(f"uci/{name}" for name in ("anneal.orig", "bridges.version1", "colic.orig", "trains", "zoo")),
]


def assert_twins(scheme, table, folds):
    texts, answers = [], []
    for engine in ("native", "weka"):
        twin = learner(scheme, engine)
        model = twin.fit(table)
        texts.append(model.describe())
        answers.append(np.concatenate([model.distribution(table), *twin.fold_distributions(table, folds)]))
    assert texts[0] == texts[1]
    np.testing.assert_allclose(*answers, rtol=0, atol=1e-7, equal_nan=False)
    np.testing.assert_array_equal(*(answer.argmax(axis=1) for answer in answers))


@pytest.mark.parametrize("scheme", DEFAULTS + OPTION_SETS)
def test_small_tables_with_ties_missing_values_and_fractional_weights(scheme):
    for seed in range(40 if scheme in DEFAULTS else 14):
        table = awkward_table(seed)
        assert_twins(scheme, table, random_folds(len(table)))


@pytest.mark.parametrize("scheme", [*DEFAULTS, "J48 -U -M 1"])
@pytest.mark.parametrize("seed", [302, 305, 311])
def test_tables_too_large_to_be_sorted_as_weka_does_at_every_node(scheme, seed):
    table = awkward_table(seed, rows=3000)
    assert_twins(scheme, table, random_folds(len(table))[:1])


@pytest.mark.parametrize(
    "scheme", ["J48 -B", "J48", "NaiveBayes", "NaiveBayes -K", "NaiveBayes -D", "IBk -K 3"]
)
def test_uncompiled_kernels(scheme, monkeypatch):
    monkeypatch.setenv("ARFFTOOLS_JIT", "never")
    for seed in range(4):
        assert_twins(scheme, awkward_table(seed, rows=50), random_folds(50)[:1])


@pytest.mark.parametrize("scheme", ["ZeroR", "IBk -K 3", "IBk -K 4 -I"])
def test_a_numeric_class(scheme):
    for seed in range(6):
        table = awkward_table(seed, numeric_class=True)
        assert_twins(scheme, table, random_folds(len(table)))


@pytest.mark.parametrize("scheme", [*DEFAULTS, "NaiveBayes -D", "IBk -K 3"])
def test_sparse_rows(scheme):
    table = awkward_table(5, rows=80)
    assert_twins(scheme, table.replace(values=SparseRows.from_dense(table.values)), random_folds(80))


@pytest.mark.parametrize("scheme", [*DEFAULTS, "NaiveBayes -K", "NaiveBayes -D", "IBk", "ZeroR"])
def test_no_training_rows_or_none_with_a_class(scheme):
    attributes = [Attribute("x"), Attribute.nominal("y", "ab"), Attribute.nominal("class", "pq")]
    test = Table(attributes, [[0.0, 1, np.nan], [2.5, 0, np.nan]])
    for train in (test.header(), test):
        ours, theirs = (learner(scheme, engine).fit(train) for engine in ("native", "weka"))
        assert ours.describe() == theirs.describe()
        np.testing.assert_allclose(ours.distribution(test), theirs.distribution(test))


@pytest.mark.parametrize("scheme", ["NaiveBayes", "NaiveBayes -K", "NaiveBayes -D"])
def test_attribute_weights_and_wide_characters(scheme):
    table = awkward_table(2, rows=60)
    attributes = [
        replace(attribute, name=f"größe 😀 of the attribute {index}", weight=[0.5, 2, 0][index % 3])
        for index, attribute in enumerate(table.attributes)
    ]
    assert_twins(scheme, table.replace(attributes=attributes), random_folds(60))


@pytest.mark.parametrize("scheme", ["J48 -U", "IBk -K 3 -I"])
def test_dates(scheme):
    rng = np.random.default_rng(0)
    days, x = rng.integers(18_000, 18_020, 60), rng.random(60)
    attributes = [Attribute("day", "date"), Attribute("x"), Attribute.nominal("class", "pq")]
    table = Table(attributes, np.column_stack([days * 86_400_000, x, (days > 18_009) ^ (x > 0.8)]))
    assert_twins(scheme, table, random_folds(60))


@pytest.mark.parametrize("scheme", ["J48", "J48 -B", "NaiveBayes -K"])
@pytest.mark.parametrize("first_zero", [0.0, -0.0])
def test_zero_and_minus_zero(scheme, first_zero):
    x = np.array([first_zero, *[-first_zero] * 9, *[-1] * 10, *[1] * 10])
    table = Table([Attribute("x"), Attribute.nominal("class", "pq")], np.column_stack([x, x > 0]))
    assert_twins(scheme, table, random_folds(30))


def test_naive_bayes_on_large_values_with_a_small_spread():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=6000)
    values = np.column_stack([1e7 + rng.normal(labels), labels])
    table = Table([Attribute("x"), Attribute.nominal("class", "pq")], values)
    assert_twins("NaiveBayes", table, random_folds(6000)[:1])


@pytest.mark.parametrize("scheme", DEFAULTS)
@pytest.mark.parametrize("name", REAL_SETS)
def test_real_data_under_ten_fold_cross_validation(public_data, name, scheme):
    table = read(public_data / f"arff/real/{name}.arff")
    assert_twins(scheme, table, list(CrossValidationFolds(table)))


@pytest.mark.parametrize("scheme", OPTION_SETS)
def test_options_on_real_data(public_data, scheme):
    for name in ("weka/labor", "weka/vote", "weka/glass", "uci/colic.orig"):
        table = read(public_data / f"arff/real/{name}.arff")
        assert_twins(scheme, table, list(CrossValidationFolds(table, 3)))
