"""classify, saved models and predict."""

import csv
import json
import subprocess
import sys

import numpy as np
import pytest

from arfftools.core.added_columns import widened
from arfftools.core.errors import DataError
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute
from arfftools.formats.files import read, write
from arfftools.learners.filtered import filtered_learner
from arfftools.learners.saved import load_model
from arfftools.studies.classify import classify
from arfftools.studies.predict import predict
from tests.evaluation.samples import sample_table, with_labels_reversed

TRAIN, TEST = sample_table(1), sample_table(2, rows=30)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(TRAIN, "train.arff")
    write(TEST, "test.arff")


def test_json_has_the_promised_shape_and_names_the_engine(cli):
    found = json.loads(cli("classify", "J48 -C 0.25", "-t", "train.arff", "-x", 5, "--json").stdout)

    assert found["model"].startswith("J48 pruned tree")
    assert found["accuracy"] == np.trace(found["confusion"]) / 90
    assert found["engine"] == "native"
    assert "Weka engine" in cli("classify", "DecisionTable", "-t", "train.arff").stdout


@pytest.mark.parametrize("engine", ["native", "weka", "sklearn"])
def test_the_order_of_labels_and_columns_never_changes_a_score(engine):
    write(with_labels_reversed(TEST), "reversed.arff")

    plain = classify("NaiveBayes", "train.arff", "test.arff", engine=engine).results

    assert plain["accuracy"] > 0.5
    assert classify("NaiveBayes", "train.arff", "reversed.arff", engine=engine).results == plain
    assert classify("NaiveBayes", TRAIN, with_labels_reversed(TEST), engine=engine).results == plain


def test_data_frames_stand_in_for_tables():
    import pandas as pd
    import polars as pl

    columns = {"x": [1.0, 2, 3, 7, 8, 9] * 3, "size": ["small"] * 3 + ["large"] * 3}
    columns["size"] *= 3

    for frame in (pd.DataFrame(columns), pl.DataFrame(columns)):
        assert classify("NaiveBayes", frame, folds=3).results["accuracy"] == 1


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["J48", "-T", "test.arff", "-x", 5], 2, "only one of"),
        (["J48", "-x", 91], 2, "90 rows cannot be dealt into 91 folds"),
        (["J48", "--split", 0.5], 2, "leaves none to train on"),
        (["J48", "-c", "x"], 1, "needs a nominal class"),
        (["J48", "-d", "train.arff"], 2, "overwrite an input"),
        (["J48", "-d", "m", "--engine", "sklearn"], 2, "cannot be saved"),
        (["J48 -C 0.1", "--engine", "sklearn"], 2, "cannot take -C 0.1"),
        (["ZeroR", "-c", "x", "-F", "NumericToNominal"], 2, "changes the class"),
        (["J48", "-F", "RemoveWithValues -C 1"], 1, "drops test rows"),
    ],
)
def test_mistakes_are_named(cli, arguments, code, words):
    outcome = cli("classify", "-t", "train.arff", *arguments)

    assert (outcome.code, words in outcome.stderr) == (code, True), outcome.stderr


def test_unlabelled_test_data_points_to_predict():
    with pytest.raises(DataError, match="arfftools predict"):
        classify("J48", TRAIN, TEST.select([0, 1, 2]))


def test_a_filter_cannot_show_the_model_the_test_rows_class():
    assert classify("J48", TRAIN, TEST, filters=["Copy -R last"]).results["accuracy"] < 0.6


def test_a_filter_may_reorder_the_class_labels():
    plain = classify("NaiveBayes", TRAIN, TEST).results

    assert (
        classify("NaiveBayes", TRAIN, TEST, filters=["ClassOrder -C 1"]).results["confusion"]
        == plain["confusion"]
    )


@pytest.mark.parametrize(
    ("engine", "filters"),
    [
        ("native", []),
        ("weka", []),
        ("native", ["Standardize", "Center", "Discretize -B 4"]),
        ("weka", ["Normalize"]),
    ],
)
def test_a_saved_model_labels_a_raw_csv(cli, engine, filters, tmp_path):
    (tmp_path / "new.csv").write_text("id,colour,y,x\n007,blue,0.5,-2\n008,red,,1.5\n")
    options = [word for text in filters for word in ("-F", text)]
    rows = TEST.replace(values=[[-2, 0.5, 2, np.nan], [1.5, np.nan, 0, np.nan]], weights=None)
    expected = filtered_learner("NaiveBayes", filters, engine=engine).fit(TRAIN).distribution(rows)

    assert (
        cli("classify", "NaiveBayes", "-t", "train.arff", "--engine", engine, "-d", "m", *options).code == 0
    )
    assert cli("predict", "-l", "m", "new.csv", "-o", "out.csv").code == 0

    found = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["id"], row["predicted"]) for row in found] == [("007", "k0"), ("008", "k2")]
    np.testing.assert_allclose(
        [[float(row[f"probability_k{k}"]) for k in range(3)] for row in found], expected
    )


def test_a_filtered_model_saved_by_the_first_version_still_loads(request):
    model = load_model(request.path.with_name("filtered-v1.model"))

    fresh = filtered_learner("NaiveBayes", ["Normalize", "Discretize -B 4"]).fit(TRAIN)

    np.testing.assert_allclose(model.distribution(TEST), fresh.distribution(TEST))


def test_predict_names_an_unknown_label_and_can_repair_it(cli, tmp_path):
    classify("J48", TRAIN, save="m")
    (tmp_path / "new.csv").write_text("x,y,colour,kind\n1,2,pink,to do\n")

    refused, repaired = cli("predict", "-l", "m", "new.csv"), cli("predict", "-l", "m", "new.csv", "--repair")

    assert (refused.code, "'pink'" in refused.stderr) == (1, True)
    assert (repaired.code, len(repaired.stdout.splitlines())) == (0, 2)
    assert cli("predict", "-l", "m", "new.csv", "--repair", "-o", "new.csv").code == 2


def test_a_regressor_predicts_numbers():
    train = sample_table(classes=0)
    classify("LinearRegression", train, save="m")

    predict("m", train, output="out.arff")

    assert read("out.arff").names == [*train.names, "predicted"]
    assert np.corrcoef(read("out.arff").column("predicted"), train.class_values())[0, 1] > 0.6


def test_added_columns_are_the_same_sparse_or_dense():
    table, added = TEST.take(range(8)), np.array([[0, 1.5], [np.nan, 0], [0, 0], [2, 3]] * 2)
    sparse = table.replace(values=SparseRows.from_dense(table.to_numpy()))

    wider = [widened(each, [Attribute("x"), Attribute("z")], added) for each in (table, sparse)]

    assert wider[1].is_sparse
    assert wider[1].names[-2:] == ["x_", "z"]
    np.testing.assert_array_equal(wider[0].to_numpy(), wider[1].to_numpy())


def test_a_small_job_loads_nothing_heavy(monkeypatch):
    monkeypatch.delenv("ARFFTOOLS_JIT")
    script = "import sys; from arfftools.cli.app import run; run(sys.argv[1:]); print(*sys.modules)"

    done = subprocess.run(
        [sys.executable, "-c", script, "classify", "J48", "-t", "test.arff"], capture_output=True
    )

    assert b"Correctly Classified" in done.stdout
    assert not {b"numba", b"matplotlib", b"polars", b"jpype", b"sklearn"} & set(done.stdout.split())
