"""Choosing, saving and running filters."""

from dataclasses import replace

import numpy as np
import pytest

from arfftools.core.errors import DataError, Note, UsageError
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.filters.base import FittedFilter
from arfftools.filters.factory import make_filter
from arfftools.schemes.storage import restore
from tests.filters.tables import assert_same, awkward_table, plain_table
from tests.oracles.weka_files import weka_read

HEADER = (
    "% By A. Author\n@relation r\n@attribute x numeric\n@attribute text string\n@attribute c {%s}\n@data\n"
)


@pytest.fixture
def pair(tmp_path):
    (train := tmp_path / "train.arff").write_text(HEADER.replace("%s", "a,b") + "10,'red fox',a\n20,hen,b\n")
    (test := tmp_path / "test.arff").write_text(HEADER.replace("%s", "b,a") + "40,'red owl',a\n")
    return train, test


def test_an_option_or_filter_that_native_lacks_goes_to_weka_unless_native_is_demanded():
    assert make_filter("weka.filters.supervised.instance.Resample").engine == "native"
    for text in ("Discretize -O", "supervised.Discretize -K", "supervised.NominalToBinary", "Center"):
        assert make_filter(text).engine == "weka"
        with pytest.raises(UsageError):
            make_filter(text, engine="native")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Normalise", "did you mean 'Normalize'"),
        ("Normalize -Q", "Illegal options: -Q"),
        ("Remove -R 6", "attributes 1 to 5"),
        ("Remove -R 0", "attributes 1 to 5"),
        ("Remove -R colour", "positions from 1"),
        ("Remove -R first-last", "no attribute"),
        ("Discretize -B 0", "from 1"),
        ("Resample -Z 200 -no-replacement", "more than 100"),
        ("Resample -Z 1e15", "cannot draw more"),
        ("Resample -V", "needs -no-replacement"),
    ],
)
def test_wrong_options_are_explained(text, message):
    with pytest.raises(UsageError, match=message):
        make_filter(text).fit(plain_table(0))


@pytest.mark.parametrize(
    "text",
    ["Resample -Z 50", "supervised.Resample -B 1", "Randomize", "SpreadSubsample -X 5", "RemovePercentage"],
)
def test_sampling_changes_the_training_data_but_never_the_test_data(text):
    table = plain_table(0)
    fitted = make_filter(text).fit(table)
    assert not np.array_equal(fitted.output.to_numpy(), table.to_numpy(), equal_nan=True)
    assert_same(fitted.apply(table), table)


@pytest.mark.parametrize(
    "text", ["Standardize", "Discretize -D", "StringToNominal -R 9", "ReplaceMissingValues", "Center"]
)
def test_a_fitted_filter_is_rebuilt_from_its_state(text):
    fitted, test = make_filter(text).fit(awkward_table(0)), awkward_table(1)
    restored = restore(fitted.state(), FittedFilter)
    assert_same(restored.apply(test), fitted.apply(test))
    assert restored.output.names == fitted.output.names


@pytest.mark.parametrize("text", ["Normalize", "Discretize", "ReplaceMissingValues", "Center"])
def test_a_damaged_state_is_refused(text):
    fitted = make_filter(text).fit(plain_table(0))
    state = fitted.state()
    with pytest.raises(DataError):
        restore(
            replace(state, arrays={name: array[:1] for name, array in state.arrays.items()}), FittedFilter
        )


def test_large_sparse_data_is_never_made_dense():
    rows, width = 200_000, 6_000
    values = SparseRows(
        np.full(rows, 4.0), np.arange(rows, dtype=np.int32) % width, np.arange(rows + 1), width
    )
    table = Table((Attribute(f"a{index}") for index in range(width)), values, class_index=None)
    for text in ("Normalize", "ReplaceMissingValues", "Discretize -B 2", "NumericToNominal"):
        assert make_filter(text).fit(table).output.values.data.tolist() == [4 if "Miss" in text else 1] * rows
    with pytest.raises(DataError, match="keeps zeros"):
        make_filter("Standardize").fit(table)


@pytest.mark.parametrize("text", ["Normalize", "Standardize", "Discretize"])
def test_infinite_values_are_refused_by_name(text):
    with pytest.raises(DataError, match=r"'x'.* infinite"):
        make_filter(text).fit(Table([Attribute("x")], [[0], [np.inf]], class_index=None))


def test_surprises_come_with_a_note():
    table = Table([Attribute("x"), Attribute("y")], [[1, 1], [2, 2]])
    with pytest.warns(Note, match="such as '3'"):
        make_filter("NumericToNominal -R 1").fit(table).apply(table.replace(values=[[3, 3], [1, 1]]))
    with pytest.warns(Note, match="leaves the class"):
        make_filter("Discretize -R last").fit(table)


def test_the_command_fits_on_training_data_and_matches_test_data_by_name(cli, pair, tmp_path):
    outputs = ["-o", tmp_path / "a.arff", "--test-out", tmp_path / "b.arff"]
    outcome = cli("filter", "Normalize", "StringToWordVector", "-i", pair[0], "--test", pair[1], *outputs)
    assert "Normalize on the native engine" in outcome.stderr
    assert "StringToWordVector on the native engine" in outcome.stderr
    train, test = weka_read(tmp_path / "a.arff"), weka_read(tmp_path / "b.arff")
    assert (train.attributes, train.relation) == (test.attributes, "r")
    assert dict(zip(test.names, test.to_numpy()[0], strict=True)) == {
        "x": 3,
        "c": 0,
        "red": 1,
        "fox": 0,
        "hen": 0,
    }
    assert "By A. Author" in (tmp_path / "a.arff").read_text()


def test_the_command_refuses_outputs_that_would_lose_data(cli, pair, tmp_path):
    (train, test), out = pair, tmp_path / "out.arff"
    for outputs in (["-o", out], ["-o", out, "--test-out", out], ["-o", test, "--test-out", out]):
        assert cli("filter", "Normalize", "-i", train, "--test", test, *outputs).code == 2
    assert not out.exists()
