"""Frames, reading options, ignored columns, notebooks and slips, through the public names."""

import warnings
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pytest

import arfftools
from arfftools import Attribute, DataError, Table, UsageError
from arfftools.estimators import J48Classifier

COLUMNS = {"x": [at + 0.5 for at in range(30)], "y": ["a"] * 15 + ["b"] * 15}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARFFTOOLS_JIT", "never")
    rows = [f"P{at},remark {at},3/4/2024,{at},{'ab'[at > 14]}\n" for at in range(30)]
    (tmp_path / "people.csv").write_text("id,my note,day,x,y\n" + "".join(rows))
    arfftools.write(pd.DataFrame(COLUMNS), "plain.csv")


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_frames_stand_for_tables(make):
    frame, table = make(COLUMNS), arfftools.read("plain.csv")
    for scheme in ("J48", "ZeroR"):
        learner = arfftools.learner(scheme)
        assert learner.fit(frame).predict(frame).tolist() == learner.fit(table).predict(table).tolist()
    assert arfftools.holdout(frame, frame).evaluate(arfftools.learner("J48")).accuracy == 1
    assert len(arfftools.cross_validation(frame, 3).folds) == 3
    assert arfftools.diff(frame, table).same
    assert len(arfftools.merge(arfftools.split(frame, 80))) == 30
    assert len(arfftools.merge([frame, frame])) == 2 * arfftools.summarize(frame).rows == 60
    assert arfftools.rank_attributes(frame).attributes[0].merit == pytest.approx(1)
    clustering = arfftools.clusterer("SimpleKMeans").fit(frame)
    assert clustering.assign(frame).tolist() == clustering.assignments.tolist()
    assert arfftools.make_filter("Normalize").fit(frame).apply(frame).column("x").max() == 1


def test_other_data_is_told_the_right_call():
    learner = arfftools.learner("J48")
    with pytest.raises(DataError, match="from_numpy"):
        learner.fit(np.eye(2))
    with pytest.raises(DataError, match=r"arfftools.read\('plain.csv'\)"):
        arfftools.summarize("plain.csv")
    with pytest.raises(UsageError, match="J48Classifier"):
        learner.fit(np.eye(2), [0, 1])


@pytest.mark.parametrize(
    ("seen", "new"),
    [
        (pd.Series([1, 2] * 10 + [None]).astype("category"), pd.Categorical([1, 2])),
        (pd.Series([1.0, 2.0] * 10 + [None]).astype("category"), ["1", "2"]),
        ([True, False] * 10 + [True], ["True", "False"]),
    ],
)
def test_respelled_categories_match(seen, new):
    train, classes, rows = pd.DataFrame({"g": seen}), ["a", "b"] * 10 + ["a"], pd.DataFrame({"g": new})
    assert J48Classifier().fit(train, classes).predict(rows).tolist() == ["a", "b"]
    assert arfftools.learner("J48").fit(train.assign(y=classes)).predict(rows).tolist() == [0, 1]


def test_a_frame_has_its_dates_read_by_the_model():
    days = pd.date_range("2024-01-01", periods=30)
    model = arfftools.learner("J48").fit(pd.DataFrame({"day": days, "y": COLUMNS["y"]}))
    assert model.predict(pd.DataFrame({"day": ["2024-01-02", "2024-01-29"]})).tolist() == [0, 1]


@pytest.mark.parametrize(
    "command",
    [["classify", "J48", "-x", 2], ["classify", "KStar", "-x", 2], ["cluster", "SimpleKMeans"], ["rank"]],
)
def test_one_error_gives_the_options_that_work(cli, command):
    refused = cli(*command, "-t", "people.csv", "--month-first")
    assert refused.code == 1
    assert "--ignore id --ignore 'my note'" in refused.stderr
    ignored = ["--ignore", "id", "--ignore", "my note", "--ignore", "day"]
    assert cli(*command, "-t", "people.csv", *ignored).code == 0


@pytest.mark.parametrize(
    "dropping", [{"ignore": ["id", "my note", "day"]}, {"filters": ["Remove -R 1-3"], "day_first": True}]
)
@pytest.mark.parametrize("rows", ["x\n29\n", "day,x,id\nsoon,29,Zed\n"])
def test_dropped_columns_are_not_needed(tmp_path, dropping, rows):
    arfftools.classify("J48", "people.csv", folds=2, save="m.model", **dropping)
    (tmp_path / "new.csv").write_text(rows)
    assert arfftools.predict("m.model", "new.csv").class_values().tolist() == [1]


@pytest.mark.parametrize("test", ["plain.csv", "people.csv", pd.DataFrame(COLUMNS)])
def test_test_data_may_have_or_lack_ignored_columns(test):
    found = arfftools.compare("J48", "people.csv", test, ignore=["id", "my note", "day"], engines=["native"])
    assert found.results["runs"][0]["accuracy"] > 0.9


@pytest.mark.parametrize("dropping", [{"ignore": ["att1"]}, {"filters": ["Remove -R 1"]}])
def test_files_without_names_keep_their_positions(tmp_path, dropping):
    (tmp_path / "bare.csv").write_text("".join(f"{at % 2},{at},{'ab'[at > 14]}\n" for at in range(30)))
    (tmp_path / "new.csv").write_text("0,29\n99,1\n")
    arfftools.classify("J48", "bare.csv", folds=2, save="m.model", header=False, **dropping)
    assert arfftools.predict("m.model", "new.csv", header=False).class_values().tolist() == [1, 0]


def test_predict_has_the_options_that_its_hints_name(cli, tmp_path):
    arfftools.classify("J48", "plain.csv", folds=2, save="m.model")
    (tmp_path / "new.csv").write_text('x,id\n"1,250",k\n')
    assert '"1,250",k,b' in cli("predict", "-l", "m.model", "new.csv").stdout  # Training had decimal points.
    assert '"1,250",k,a' in cli("predict", "-l", "m.model", "new.csv", "--decimal", ",").stdout
    (tmp_path / "new.csv").write_text("x,id\nmany,k\n")
    assert "predict --repair" in cli("predict", "-l", "m.model", "new.csv").stderr
    assert cli("predict", "-l", "m.model", "new.csv", "--repair").code == 0


def test_results_display_their_text():
    table, learner = arfftools.read("plain.csv"), arfftools.learner("J48")
    for result, text in [
        (learner.fit(table), "J48 pruned tree"),
        (arfftools.clusterer("SimpleKMeans").fit(table), "centroids"),
        (arfftools.holdout(table, table).evaluate(learner), "Confusion Matrix"),
    ]:
        shown = []
        result._repr_pretty_(SimpleNamespace(text=shown.append), False)
        assert text in shown[0]
    assert "x: numeric, 0 missing, 0.5 to 29.5" in repr(arfftools.summarize(table))
    assert repr(arfftools.validate("plain.csv")) == "plain.csv: valid, 30 rows, 2 attributes"
    assert "The data differs:\n  the first has 30 rows" in repr(arfftools.diff(table, table.take([0])))


def test_each_call_gets_its_note_at_its_own_line():
    frame = pd.DataFrame({"x": COLUMNS["x"], "y": [0, 1] * 15})
    with warnings.catch_warnings(record=True, action="default") as notes:
        for _ in range(2):
            arfftools.learner("ZeroR").fit(frame)
    assert [each.filename for each in notes if each.category is arfftools.Note] == [__file__] * 2


def test_slips_get_fitting_advice(cli, tmp_path):
    assert "not a model" in cli("predict", "-l", "plain.csv", "plain.csv").stderr
    assert "this is a folder" in cli("classify", "ZeroR", "-t", "plain.csv", "-d", tmp_path).stderr
    assert '"J48 -C 0.1"' in cli("classify", "J48", "-C", "0.1", "-t", "plain.csv").stderr
    assert "on the split" in " ".join(
        cli("compare", "ZeroR", "-t", "plain.csv", "--split", 50, "--engine", "native").stdout.split()
    )


def test_an_overflow_in_weka_is_explained_and_fails_the_check(cli):
    values = np.column_stack([np.random.default_rng(0).random((12, 150)) / 1e4, [0, 1] * 6])
    attributes = [*(Attribute(f"x{at}") for at in range(150)), Attribute.nominal("y", "ab")]
    arfftools.write(Table(attributes, values), "wide.arff")
    engines = ["--engine", "native", "--engine", "weka"]
    outcome = cli("compare", "NaiveBayes", "-t", "wide.arff", "-T", "wide.arff", *engines, "--check")
    assert outcome.code == 1
    assert "gave no answer for 12 of the 12 rows" in " ".join(outcome.stdout.split())


def test_a_spare_unnamed_column_is_not_guessed_to_be_the_class(tmp_path):
    (train := tmp_path / "train.csv").write_text(
        "id,x,y\n" + "".join(f"{n},{n % 2},{'ab'[n % 2]}\n" for n in range(20))
    )
    (new := tmp_path / "new.csv").write_text("31,0\n32,1\n")
    arfftools.classify("J48", train, ignore=["id"], save=tmp_path / "model")
    with pytest.raises(arfftools.DataError, match="no names and 2 columns"):
        arfftools.predict(tmp_path / "model", new)
