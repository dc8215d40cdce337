"""No command or call destroys one of its inputs."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import xlsxwriter

import arfftools
from arfftools.cli.app import expand_wildcards
from arfftools.core.atomic import open_input, write_bytes
from arfftools.core.overwriting import one_task
from arfftools_native.runtime.threads import parallel_map

ROWS = "".join(f"{row},{row % 3}.50,{'ab'[row % 2]}\n" for row in range(12))
HEADER = "% Kept.\n@relation r\n@attribute id real\n@attribute x real\n@attribute c {a,b}\n@data\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARFFTOOLS_JIT", "never")
    Path("a.arff").write_text(HEADER + ROWS)
    Path("remarks.arff").write_text(f"{HEADER}{ROWS}1,2,a % checked twice\n")
    Path("a.csv").write_text(f"id,x,c\n{ROWS}")
    Path("a.txt").write_text(f"id,x,c\n{ROWS}")
    Path("b.csv").write_text("id,x,c\n1,2,a\n")
    Path("titled.csv").write_text(f"Survey of 2024\n\nid,x,c\n{ROWS}")
    Path("link.csv").symlink_to("a.csv")
    with xlsxwriter.Workbook("book.xlsx") as book:
        for sheet in (book.add_worksheet(), book.add_worksheet()):
            sheet.write_column(0, 0, ["x", 1, 2, 3])


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    "command",
    [
        "convert a.csv b.csv",
        "convert titled.csv titled.csv",
        "convert remarks.arff remarks.arff",
        "convert a.csv a.csv --to arff",
        "convert a.csv -o a.arff --like a.arff",
        "convert a.csv b.csv -o b.csv -o new.csv",
        "classify ZeroR -t a.txt -x 2 --report a.txt",
        "classify ZeroR -t a.csv -x 2 -d link.csv",
        "filter Normalize -i book.xlsx -o book.xlsx",
        "filter Normalize -i a.csv -o new.csv --test b.csv --test-out a.csv",
        "filter Normalize -i a.csv -o new.csv --test b.csv --test-out ./new.csv",
        "cluster SimpleKMeans -t a.csv --ignore id -o a.csv",
        "split a.arff new.arff a.arff",
        "merge book.xlsx book.xlsx -o book.xlsx",
    ],
)
def test_a_command_that_would_lose_data_changes_nothing(cli, command):
    before = contents()

    outcome = cli(*command.split())

    assert outcome.code == 2
    assert "overwrite" in outcome.stderr or "two outputs" in outcome.stderr
    assert contents() == before


def test_models_images_and_run_files_are_inputs_too(cli):
    cli("classify", "ZeroR", "-t", "a.arff", "-x", 2, "-d", "model.csv", "--report", "run.json")
    arfftools.save_image(np.zeros((8, 8, 3), np.uint8), "p.png")
    before = contents()

    for command in (
        "predict -l model.csv a.arff -o model.csv",
        "report run.json -o run.json",
        "cluster SimpleKMeans -t a.arff -o a.arff",
    ):
        assert "overwrite an input" in cli(*command.split()).stderr
    with one_task(), pytest.raises(arfftools.UsageError, match="overwrite an input"):
        arfftools.save_image(arfftools.load_image("p.png") + 1, "p.png")
    assert contents() == before


@pytest.mark.parametrize("name", ["a.arff", "a.csv"])
def test_a_file_that_loses_nothing_can_be_rewritten(cli, name):
    before = arfftools.read(name)

    assert cli("convert", name, name).code == 0
    assert cli("merge", name, "b.csv", "-o", name).code == 0
    assert cli("filter", "Remove -R 1", "-i", name, "-o", name).code == 0

    after = arfftools.read(name)
    assert (after.names, len(after), after.comments) == (["x", "c"], 13, before.comments)


def test_a_conversion_can_be_run_again_and_its_hint_works(cli):
    assert [cli("convert", "a.csv", "new.csv").code for _ in range(2)] == [0, 0]
    assert "-o b.csv" in cli("convert", "a.csv", "b.csv").stderr
    assert cli("convert", "a.csv", "-o", "b.csv").code == 0
    assert len(arfftools.read("b.csv")) == 12


def test_each_python_call_is_guarded_on_its_own():
    with pytest.raises(arfftools.UsageError, match="overwrite an input"):
        arfftools.classify("ZeroR", "a.arff", folds=2, save="a.arff")

    arfftools.write(arfftools.read("a.arff").take([0, 1]), "a.arff")
    arfftools.write_batches((batch.take([0]) for batch in arfftools.read_batches("a.arff")), "a.arff")

    assert len(arfftools.read("a.arff")) == 1
    assert pickle.loads(pickle.dumps(arfftools.read)) is arfftools.read  # As multiprocessing sends it.


def test_the_guard_reaches_worker_threads(monkeypatch):
    monkeypatch.setenv("ARFFTOOLS_THREADS", "2")
    with one_task():
        list(parallel_map(lambda name: open_input(name).close(), ["a.csv", "b.csv"]))
        with pytest.raises(arfftools.UsageError, match="overwrite an input"):
            list(parallel_map(lambda name: write_bytes(name, b""), ["b.csv", "a.csv"]))


def test_windows_expands_file_patterns_but_no_bare_wildcard():
    arguments = ["?.csv", "--nominal", "*", "--missing", "?", "none*.csv"]

    assert expand_wildcards(arguments) == ["a.csv", "b.csv", *arguments[1:]]
