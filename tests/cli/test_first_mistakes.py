"""What people type, and the files that they bring, before they have read the manual."""

import shutil
from pathlib import Path

import pytest

import arfftools
from arfftools_datasets.demo_photos import demo_photos


@pytest.fixture(autouse=True)
def competition(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{at},{at % 2},name {at},{at % 50 if at else ''},{'SC'[at % 3 % 2]}\n" for at in range(300)]
    Path("train.csv").write_text("id,lived,name,age,port\n" + "".join(rows))
    Path("test.csv").write_text("id,name,age,port\n300,new,4,S\n301,newer,5,Q\n")


def test_a_test_file_without_the_class_adds_its_labels_when_columns_are_ignored(cli):
    shared = ["-c", "lived", "--ignore", "name"]
    line = "filter Normalize -i train.csv -o a.arff --test test.csv --test-out b.arff"
    assert cli(*line.split(), *shared).code == 0
    assert arfftools.read("b.arff").select(["port"]).attributes[0].labels == ("S", "C", "Q")
    assert "arfftools predict" in cli("classify", "J48", "-t", "train.csv", "-T", "test.csv", *shared).stderr


def test_a_fraction_given_for_a_percentage_is_pointed_out():
    with pytest.warns(arfftools.Note, match="for 80%, give 80"):
        train, _ = arfftools.split(arfftools.read("train.csv"), 0.8)
    assert len(train) == 2


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("classify J48 train.csv", "write: -t train.csv"),
        ("classify J48 -t train.csv --ignore id,name", "one at a time"),
        ("experiment J48,OneR -t train.csv", "one at a time"),
    ],
)
def test_the_hint_says_what_to_type(line, hint, cli):
    outcome = cli(*line.split())
    assert outcome.code == 2
    assert hint in outcome.stderr


def test_one_missing_value_is_not_shown_as_none(cli):
    assert "1 (<1%)" in cli("info", "train.csv").stdout


def test_a_new_label_in_a_data_frame_gets_a_hint_for_python():
    train, test = (arfftools.to_polars(arfftools.read(name)) for name in ("train.csv", "test.csv"))
    model = arfftools.learner("ZeroR").fit(train.select("port", "lived"))
    with pytest.raises(arfftools.MisfitError, match=r"predict\(model, frame, repair=True\)"):
        model.predict(test)
    assert len(arfftools.predict(model, test, repair=True)) == 2


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("classify ZeroR -t train.csv -m folder", "folder: cannot read: this is a folder"),
        ("classify ZeroR -t train.csv --predictions folder", "folder: cannot write: this is a folder"),
        ("predict test.csv -l folder", "folder: cannot read a model: this is a folder"),
        ("report folder", "folder: cannot read: this is a folder"),
        ("faces morph folder folder -l folder -o a.png", "this is a folder"),
        ("faces enroll folder -d folder", "folder: cannot write: this is a folder"),
        ("info train.csv --report test.csv/a.html", "test.csv: cannot write into it: this is a file"),
        ("samples -o test.csv", "test.csv: cannot write into it: this is a file"),
        (
            "experiment ZeroR -t train.csv --checkpoint test.csv",
            "test.csv: cannot write into it: this is a file",
        ),
        ("skin evaluate . --masks test.csv", "test.csv: this is a file"),
    ],
)
def test_a_folder_for_a_file_or_a_file_for_a_folder(line, said, cli):
    Path("folder").mkdir()
    shutil.copy(demo_photos().portrait, ".")
    outcome = cli(*line.split())
    assert outcome.code != 0
    assert said in outcome.stderr
    assert "hint: name " in outcome.stderr


def test_a_folder_for_the_face_to_verify(cli):
    users = Path(__file__).parents[1] / "vision/recognition/users-v2.model"
    assert ".: cannot read: this is a folder" in cli("faces", "verify", ".", "p0", "-l", users).stderr


@pytest.mark.parametrize("more", [[], ["--ignore", "name"], ["--test", "test.csv", "--test-out", "b.arff"]])
def test_a_filters_class_of_0_and_1_holds_labels(cli, more):
    line = ["filter", "supervised.Discretize", "-i", "train.csv", "-o", "a.arff", "-c", "lived", *more]
    assert cli(*line).code == 0
    assert arfftools.read("a.arff").select(["lived"]).attributes[0].labels == ("0", "1")
    assert "needs a nominal class" in cli(*line, "--numeric", "lived").stderr
