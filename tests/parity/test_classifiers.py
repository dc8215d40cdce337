"""J48, NaiveBayes and IBk beside live Weka, on real data and in corners that random tables miss."""

from dataclasses import replace

import numpy as np
import pytest

from arfftools.core.scheme import CLASSIFIER
from arfftools.core.table import Attribute, Table
from arfftools.formats.files import read
from arfftools.learners.factory import learner
from arfftools.prepare.folds import CrossValidationFolds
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
