"""LIBSVM files say neither where their indices start nor what their classes' numbers mean."""

import json
from pathlib import Path

import numpy as np
import pytest

from arfftools import Attribute, Note, Table, read, write
from tests.oracles.weka_files import weka_write

pytestmark = pytest.mark.usefixtures("here")


def accuracy(outcome):
    assert outcome.code == 0, outcome.stderr
    return json.loads(outcome.stdout)["accuracy"]


def named(labels):
    rows = [[row + 1, 2, row % len(labels)] for row in range(6)]
    return Table([Attribute("x"), Attribute("y"), Attribute.nominal("c", labels)], rows)


@pytest.mark.parametrize("train", ["zero_train.libsvm", "train.arff", "train.csv", "again.libsvm"])
def test_indices_from_0_survive_any_conversion(cli, train):
    for name in ("train.arff", "train.csv", "again.libsvm"):
        cli("convert", "zero_train.libsvm", name, "-c", "last")

    assert accuracy(cli("classify", "IBk", "-t", train, "-T", "zero_test.libsvm", "--json")) == 1


def test_indices_that_could_start_at_either_stop_the_run(follow):
    write(named("ab"), "train.arff")
    Path("test.libsvm").write_text("0 1:5\n")

    for first, row in ((0, "0,5,a"), (1, "5,0,a")):
        assert (
            row in follow("convert test.libsvm - --like train.arff --dense", f"--first-index {first}").stdout
        )


def test_an_index_0_is_never_shifted_in_silence(follow):
    Path("train.libsvm").write_text("0 1:1 2:1\n")

    assert (
        "5,1,1" in follow("convert zero_train.libsvm - --like train.libsvm --dense", "--first-index 0").stdout
    )


def test_features_that_training_never_saw_are_left_out():
    Path("test.libsvm").write_text("0 1:5 9:1\n")

    with pytest.warns(Note, match="1 feature"):
        assert read("test.libsvm", like="zero_train.libsvm").to_numpy().tolist() == [[0, 5, 0]]


@pytest.mark.parametrize("labels", ["10", "123", ["1", "-1"]])
def test_wekas_class_positions_are_never_taken_for_labels(follow, labels):
    write(table := named(labels), "train.arff")
    weka_write(table, "weka.libsvm")

    follow("convert weka.libsvm back.arff --like train.arff", "--class-as position")

    np.testing.assert_array_equal(read("back.arff").to_numpy(), table.to_numpy())


def test_labels_that_are_spelled_as_wekas_positions_can_be_read_as_labels(follow):
    write(named("10"), "train.arff")
    Path("spark.libsvm").write_text("1.0 1:1 2:2\n")

    assert "1,2,1" in follow("convert spark.libsvm - --like train.arff --dense", "--class-as label").stdout


@pytest.mark.parametrize("labels", ["10", "123", "ab"])
def test_our_own_files_come_back_unasked_even_with_an_empty_last_column(labels):
    table = named(labels)
    table.values[:, 1] = 0
    write(table, "a.libsvm")

    np.testing.assert_array_equal(read("a.libsvm", like=table).to_numpy(), table.to_numpy())


@pytest.mark.parametrize("rows", ["0 1:5\n1 0:6\n", "1:5\n0:6\n", "? 1:5\n? 0:6\n"])
def test_predict_takes_rows_with_or_without_a_class(cli, rows):
    cli("classify", "IBk", "-t", "zero_train.libsvm", "-x", 2, "-d", "m")
    Path("new.libsvm").write_text(rows)

    assert cli("predict", "-l", "m", "new.libsvm", "--columns", "predicted").stdout == "predicted\n0\n1\n"
