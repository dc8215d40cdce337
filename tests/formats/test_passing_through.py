"""Columns that a command does not use come out as they went in, and files are made to fit each other."""

import csv
import io
import json
import shlex
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import arfftools
from arfftools.formats.passing import pass_through

IDS = ["1.10", "1.1", "2E5", "007", "9007199254740993", "NA", "1,234"]
TEST = "id,age,city\n" + "".join(f'"{name}",{age}.50,{"ab"[age % 2]}\n' for age, name in enumerate(IDS))


@pytest.fixture(autouse=True)
def model(here, cli):
    rows = "".join(f"{row},{int(row % 7 > 2)},{row % 7},{'ab'[row % 2]}\n" for row in range(28))
    Path("train.csv").write_text(f"id,Survived,age,city\n{rows}")
    Path("test.csv").write_text(TEST)
    assert (
        cli("classify", "J48", "-t", "train.csv", "-c", "Survived", "--ignore", "id", "-x", 2, "-d", "m").code
        == 0
    )


def cells(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize(
    "command", ["predict -l m {} -o out.csv", "cluster SimpleKMeans -t {} --ignore id -o out.csv"]
)
@pytest.mark.parametrize("source", ["test.csv", "-"])
def test_every_cell_is_spelled_as_it_was(cli, monkeypatch, command, source):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(TEST.encode()))))

    assert cli(*command.format(source).split()).code == 0

    assert [row[:3] for row in cells(Path("out.csv").read_text())] == cells(TEST)


@pytest.mark.parametrize("name", ["out.arff", "out.parquet", "out.xlsx"])
def test_a_format_with_types_gets_the_used_columns_as_numbers_and_the_ids_as_text(name):
    arfftools.cluster("SimpleKMeans", "test.csv", ignore=["id"], output=name)

    table = arfftools.read(name)
    assert [table.attributes[0].labels[int(code)] for code in table.column("id")] == IDS
    assert table.column("age").tolist() == [age + 0.5 for age in range(7)]


def test_whole_numbers_stay_integers_in_frames_and_parquet():
    frame = pd.DataFrame({"id": [892, 893], "age": [1.0, 6.0], "city": ["a", "b"]})
    frame.to_csv("whole.csv", index=False)
    for source in (frame, "whole.csv"):
        labelled = arfftools.to_pandas(arfftools.predict("m", source, output="out.parquet"))
        assert labelled["id"].to_csv(index=False, lineterminator=" ") == "id 892 893 "
        assert pl.read_parquet("out.parquet").schema["id"] == pl.Int64
        assert arfftools.to_polars(arfftools.read("out.parquet")).schema["id"] == pl.Int64


def test_a_submission_takes_two_commands(cli):
    expected = [["id", "Survived"], *([name, str(int(age > 1))] for age, name in enumerate(IDS))]

    assert cells(cli("predict", "-l", "m", "test.csv", "--keep", "id").stdout) == expected

    chosen = cli("predict", "-l", "m", "test.csv", "--columns", "probability_1=Risk,id").stdout
    assert cells(chosen)[:2] == [["Risk", "id"], ["0", "1.10"]]
    assert "did you mean 'id'" in cli("predict", "-l", "m", "test.csv", "--keep", "ID").stderr


def test_new_columns_may_be_for_some_rows():
    used = arfftools.read("test.csv", types={"id": "string"}).without(["id"])
    added = arfftools.Table([arfftools.Attribute("age")], [[5], [6]])

    pass_through("test.csv", used, added, "out.csv", reading={}, rows=[2, 0])

    assert Path("out.csv").read_text() == "id,age,city,age_\n2E5,2.50,a,5\n1.10,0.50,a,6\n"


def test_a_label_that_repair_hides_from_the_model_still_comes_out(cli):
    Path("new.csv").write_text("age,city\nNA,zzz\n1,a\n")

    assert cells(cli("predict", "-l", "m", "new.csv", "--repair").stdout)[1][:2] == ["", "zzz"]


def test_a_near_miss_is_named(cli):
    Path("new.csv").write_text(TEST.replace("city", "CITY"))

    assert "did you mean 'CITY'" in cli("predict", "-l", "m", "new.csv").stderr


@pytest.mark.parametrize("ending", ["csv", "arff", "parquet"])
def test_files_convert_together_although_the_test_file_lacks_the_class(follow, ending):
    train = arfftools.read("train.csv", types={"Survived": "nominal"}).with_class(-1)
    arfftools.write(train, f"a.{ending}")
    arfftools.write(train.without(["Survived"]), f"b.{ending}")

    follow(f"convert a.{ending} b.{ending} -o ready", r"-c \w+")

    assert arfftools.read("ready/a.arff").attributes == arfftools.read("ready/b.arff").attributes
    assert arfftools.read("ready/b.arff").names[-1] == "Survived"


@pytest.mark.parametrize("endings", ["csv csv", "arff csv", "arff arff", "parquet csv"])
def test_test_labels_that_training_lacks_stop_the_run_until_they_are_mapped(follow, endings):
    names = [f"{side}.{ending}" for side, ending in zip("ab", endings.split(), strict=True)]
    for name, mark in zip(names, ("", "."), strict=True):
        arfftools.write(
            pl.DataFrame({"x": range(8), "pay": [f"<=50K{mark}"] * 4 + [f">50K{mark}"] * 4}), name
        )

    outcome = follow(f"classify J48 -t {names[0]} -T {names[1]} --json", r"--relabel '.*?'")

    assert json.loads(outcome.stdout)["confusion"] == [[4, 0], [0, 4]]


def test_a_feature_whose_labels_are_all_respelled_stops_the_run_too(follow):
    Path("loud.csv").write_text(Path("train.csv").read_text().replace(",a\n", ",A\n").replace(",b\n", ",B\n"))

    follow("classify ZeroR -t train.csv -T loud.csv -c Survived", r"--relabel \S+")


def test_labels_can_be_swapped_merged_or_mapped_in_one_column():
    Path("a.csv").write_text("p,q\nx,x\ny,y\nz,z\nx,x\n")

    table = arfftools.read("a.csv", relabel={"q:x": "y", "q:y": "x", "z": "x"})

    assert arfftools.to_polars(table).rows() == [("x", "y"), ("y", "x"), ("x", "x"), ("x", "y")]
    assert table.attributes[0].labels == ("x", "y")


def test_the_commands_that_hints_spell_out_work(cli):
    Path("odd.csv").write_text("id,Survived,age,city\n1,0,2,elsewhere\n")
    cli("convert", "train.csv", "my train.arff")
    refusal = cli("convert", "odd.csv", "out.arff", "--like", "my train.arff").stderr
    command = refusal.partition("with: arfftools ")[2].replace("FILE OUT", "odd.csv out.arff")
    assert cli(*shlex.split(command.replace("TRAIN", "'my train.arff'"))).code == 0

    Path("one.csv").write_text("id,Survived,age,city\n1,0,2,b\n")
    advice = cli("diff", "my train.arff", "one.csv").stdout.partition("fit: arfftools ")[2]
    assert cli(*shlex.split(advice)).code == 0
    assert arfftools.read("OUT.arff").attributes == arfftools.read("my train.arff").attributes
