"""Each native filter against Weka's own, on training and on test data."""

from dataclasses import replace

import numpy as np
import pytest

from arfftools.core.errors import DataError
from arfftools.core.scheme import FILTER
from arfftools.core.sparse import as_sparse
from arfftools.core.table import Attribute, Table
from arfftools.filters.factory import make_filter
from tests.filters.tables import assert_same, awkward_table, with_missing_classes
from tests.oracles.weka_files import weka_read
from tests.schemes.walking import variants

SCHEMES = [
    "Remove -R 1-3,last",
    "Remove -V -R last,5-3,first",
    "Remove",
    "Remove -V -R last,1-9",
    "ReplaceMissingValues",
    "ReplaceMissingValues -unset-class-temporarily",
    "Normalize",
    "Normalize -S 2 -T -1",
    "Standardize",
    "Discretize",
    "Discretize -B 3 -Y -R 1,2",
    "Discretize -B 4 -D -spread-attribute-weight -V -R 1",
    "Discretize -F -B 4 -precision 3",
    "Discretize -F -B 30",
    "Discretize -F -M 12.5",
    "supervised.Discretize",
    "supervised.Discretize -E -D -Y",
    "NominalToBinary",
    "NominalToBinary -A -spread-attribute-weight",
    "NominalToBinary -N -V -R 5",
    "NumericToNominal",
    "NumericToNominal -V -R 1",
    "StringToNominal -R first-last",
    "Randomize",
    "Randomize -S -7",
    "Resample -Z 130",
    "Resample -Z 33 -no-replacement -S 5",
    "Resample -Z 33 -no-replacement -V",
    "supervised.Resample -B 1 -Z 150",
    "supervised.Resample -B 0.6 -Z 95 -no-replacement",
    "supervised.Resample -Z 20 -no-replacement -V",
]
# Every other twin is tried with its defaults and its examples.
SCHEMES += [text for text in variants(FILTER) if text not in SCHEMES and "PrincipalComponents" not in text]


def assert_twins(scheme, train, test):
    if not make_filter(scheme).capabilities.weka_takes_weights:
        train = train.replace(weights=None)
    if "AttributeSelection" in scheme:  # Its evaluators take no strings and no weights.
        train = train.without({"text"}.intersection(train.names)).replace(weights=None)
    if "GainRatio" in scheme:  # Weka's refuses rows without a class.
        train = train.take(train.class_values() >= 0)
    if "WordVector" in scheme or "AttributeSelection" in scheme:  # Weka's refuse attribute weights.
        train = train.replace(attributes=[replace(each, weight=1.0) for each in train.attributes])
    if "RemoveType -T n" in scheme or "Useless" in scheme:  # Weka's lose or mix up the texts of strings.
        train = train.without({"text"}.intersection(train.names))
    ours, theirs = (make_filter(scheme, engine=engine).fit(train) for engine in ("native", "weka"))
    assert_same(ours.output, theirs.output)
    assert_same(ours.apply(test), theirs.apply(test))
    assert ours.output.is_sparse == (train.is_sparse or "WordVector" in scheme)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("scheme", SCHEMES)
def test_native_filter_equals_weka_to_the_bit(scheme, seed):
    assert_twins(scheme, awkward_table(seed), awkward_table(seed + 100, rows=30))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_uncompiled_kernels_equal_weka_too(scheme, monkeypatch):
    monkeypatch.setenv("ARFFTOOLS_JIT", "never")
    assert_twins(scheme, awkward_table(6), awkward_table(107, rows=10))


@pytest.mark.parametrize("scheme", [s for s in SCHEMES if not make_filter(s).capabilities.classes])
def test_missing_classes_are_treated_as_in_weka(scheme):
    assert_twins(scheme, with_missing_classes(awkward_table(8)), with_missing_classes(awkward_table(9)))
    assert_twins(scheme, with_missing_classes(awkward_table(8)), with_missing_classes(awkward_table(4)))


@pytest.mark.parametrize("kind", [np.array, as_sparse])
def test_a_test_row_that_lacks_only_its_class_keeps_it_missing(kind):
    attributes, gap = [Attribute("x"), Attribute.nominal("class", "ab")], np.nan
    train = Table(attributes, kind(np.array([[1, 1], [3, 1], [gap, 0], [2, gap]])))
    test = Table(attributes, kind(np.array([[5, gap], [gap, gap], [gap, 0]])))
    assert_twins("ReplaceMissingValues -unset-class-temporarily", train, test)


@pytest.mark.parametrize("class_attribute", ["smooth", "colour", None])
@pytest.mark.parametrize(
    "scheme",
    [
        *("Normalize", "Standardize -unset-class-temporarily", "ReplaceMissingValues", "NumericToNominal"),
        *("Discretize -unset-class-temporarily", "NominalToBinary", "Remove -R 2,3"),
    ],
)
def test_the_class_may_be_anywhere_or_absent(scheme, class_attribute):
    assert_twins(scheme, awkward_table(4).with_class(class_attribute), awkward_table(5))


def test_the_class_keeps_its_place_among_new_columns():
    assert_twins("Discretize -D -B 3", awkward_table(4).with_class("colour"), awkward_table(5))


def test_supervised_cuts_ignore_rows_without_a_class():
    table = with_missing_classes(awkward_table(0))
    wekas = make_filter("supervised.Discretize", engine="weka").fit(table.take(table.class_values() >= 0))
    assert_same(make_filter("supervised.Discretize").fit(table).output, wekas.apply(table))


@pytest.mark.parametrize("rows", [1, 2])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_tiny_training_data(scheme, rows):
    assert_twins(scheme, awkward_table(0, rows), awkward_table(4, rows=5))


@pytest.mark.parametrize("name", ["labor", "credit-g", "glass", "vote"])
def test_wekas_samples(name, public_data):
    table = weka_read(public_data / "arff" / "real" / "weka" / f"{name}.arff")
    for scheme in SCHEMES:
        assert_twins(scheme, table.take(range(0, len(table), 2)), table)


@pytest.mark.parametrize("engine", ["native", "weka"])
@pytest.mark.parametrize("scheme", ["supervised.Resample", "Discretize -B 50 -precision 0"])
def test_what_weka_refuses_is_refused(scheme, engine):
    with pytest.raises(DataError):
        make_filter(scheme, engine=engine).fit(with_missing_classes(awkward_table(0)))
