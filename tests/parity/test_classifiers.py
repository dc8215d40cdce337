"""J48, NaiveBayes and IBk beside live Weka, on real data and in corners that random tables miss."""

from dataclasses import replace

import numpy as np
import pytest

from arfftools.core.errors import Note
from arfftools.core.scheme import CLASSIFIER
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats.files import read
from arfftools.learners import training
from arfftools.learners.factory import learner
from arfftools.prepare.folds import CrossValidationFolds
from arfftools_native import sample
from tests.learners.tables import awkward_table, random_folds
from tests.schemes.walking import assert_twins, variants

DEFAULTS = ["J48", "NaiveBayes"]
# docs/parity.md has the command that runs all the others.
REAL_SETS = [
    *(f"weka/{name}" for name in ("breast-cancer", "contact-lenses", "credit-g", "diabetes", "glass")),
    *(f"weka/{name}" for name in ("hypothyroid", "ionosphere", "iris", "labor", "segment-challenge")),
    *(f"weka/{name}" for name in ("soybean", "unbalanced", "vote", "weather.nominal", "weather.numeric")),
    *(f"uci/{name}" for name in ("anneal.orig", "bridges.version1", "colic.orig", "trains", "zoo")),
]


@pytest.mark.parametrize("scheme", [*DEFAULTS, "J48 -U -M 1"])
@pytest.mark.parametrize("seed", [302, 305, 311])
def test_tables_too_large_to_be_sorted_as_weka_does_at_every_node(scheme, seed):
    table = awkward_table(seed, rows=3000)
    assert_twins(scheme, table, random_folds(len(table))[:1])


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


def wide_sparse_table(seed, rows=120):
    """Counts, signed fractions, labels and a few missing values, most of them zero. The class is anywhere."""
    rng, width = np.random.default_rng(seed), 25
    labels, position = rng.integers(3, size=rows), int(rng.integers(width))
    stored = rng.random((rows, width)) < 0.08 + 0.3 * (np.arange(width) % 3 == labels[:, None])
    values = stored * rng.integers(1, 4, (rows, width)).astype(float)
    values[:, 3::5] *= rng.choice([-0.7, 0.3, 1.1], (rows, 5))
    values[1:][rng.random((rows - 1, width)) < 0.02 * (seed % 2)] = np.nan
    attributes = [
        Attribute.nominal(f"a{at}", "wxyz") if at % 5 == 1 else Attribute(f"a{at}") for at in range(width)
    ]
    attributes[position], values[:, position] = Attribute.nominal("class", "pqr"), labels
    weights = rng.choice([0, 0.3, 1, 2], rows) if seed % 3 == 2 else None
    return Table(attributes, SparseRows.from_dense(values), weights=weights, class_index=position)


@pytest.mark.parametrize(
    "scheme", [*DEFAULTS, "J48 -B -M 0", "NaiveBayes -K", "NaiveBayes -D", "IBk", "IBk -K 4 -I"]
)
def test_sparse_rows_that_are_never_filled_in(scheme, monkeypatch):
    monkeypatch.setattr(training, "_CHEAP_CELLS", -(10**9))
    monkeypatch.setattr(sample, "_CELLS_PER_BLOCK", 1000)
    for seed in range(6):
        rows = 120 if seed < 4 else 600
        assert_twins(scheme, wide_sparse_table(seed, rows), random_folds(rows))


def test_ibk_on_dense_and_sparse_rows_together():
    for seed in range(4):
        test = wide_sparse_table(seed, 60)
        train = test.take(range(15))
        for pair in (
            (train, test.replace(values=test.to_numpy())),
            (train.replace(values=train.to_numpy()), test),
        ):
            found = [
                learner("IBk -K 2 -I", engine).fit(pair[0]).distribution(pair[1])
                for engine in ("native", "weka")
            ]
            np.testing.assert_allclose(*found, atol=1e-9)


@pytest.mark.parametrize("scheme", ["J48", "J48 -B", "J48 -U -M 0 -B", "J48 -M 1"])
def test_an_attribute_with_far_more_labels_than_a_node_has_rows(scheme):
    for seed in range(4):
        rng = np.random.default_rng(seed)
        x, patients = rng.normal(size=(400, 2)), rng.integers(120, size=400)
        labels = (x.sum(axis=1) + (patients % 7 == 0) + rng.normal(size=400) / 2) > 0
        attributes = [Attribute("x"), Attribute("y"), Attribute.nominal("id", map(str, range(120 + seed)))]
        table = Table([*attributes, Attribute.nominal("class", "pq")], np.column_stack([x, patients, labels]))
        assert_twins(scheme, table, random_folds(400))


def test_infinite_values_go_to_weka_whose_order_for_them_is_its_own():
    table = Table(
        [Attribute("x"), Attribute.nominal("class", "pq")], [[np.inf, 0], [np.nan, 1], [1, 1], [2, 0]]
    )
    with pytest.warns(Note, match="infinite"):
        assert learner("J48 -M 0").fit(table).engine == "weka"


@pytest.mark.parametrize("offset", [1.7e9, 4e12, 9.78e12])
@pytest.mark.parametrize("rows", [300, 6000])
def test_naive_bayes_on_timestamps_and_bar_codes(offset, rows):
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=rows)
    values = np.column_stack([offset + rng.integers(20, size=rows) + 15 * labels, rng.normal(labels), labels])
    assert_twins(
        "NaiveBayes",
        Table([*map(Attribute, "xy"), Attribute.nominal("class", "pqr")], values),
        random_folds(rows),
    )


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


@pytest.mark.parametrize("scheme", [s for s in variants(CLASSIFIER) if s.split()[0] in (*DEFAULTS, "IBk")])
def test_options_on_real_data(public_data, scheme):
    for name in ("weka/labor", "weka/vote", "weka/glass", "uci/colic.orig"):
        table = read(public_data / f"arff/real/{name}.arff")
        assert_twins(scheme, table, list(CrossValidationFolds(table, 3)))
