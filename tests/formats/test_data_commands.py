"""info, convert, diff, split and merge."""

import json
import subprocess
import sys

import numpy as np
import pytest

from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats.files import read, write
from arfftools.prepare import summary
from arfftools.prepare.diff import diff
from tests.formats.sheet_samples import columns, saved, types

SMALL = "@relation r\n@attribute x numeric\n@attribute none numeric\n@attribute c {a,b}\n"
SMALL += "@data\n1,?,a\n?,?,a\n3,?,b\n5,?,b\n"


@pytest.fixture
def small(tmp_path):
    return saved(tmp_path, SMALL, "small.arff")


def test_info(cli, small):
    found = json.loads(cli("info", small, "--json").stdout)
    x, none, classes = found["attributes"]
    assert found["rows"] == 4
    assert (x["type"], x["missing"], x["min"], x["max"], x["mean"], x["std"]) == ("numeric", 1, 1, 5, 3, 2)
    assert (none["missing"], none["mean"]) == (4, None)
    assert (classes["labels"], classes["counts"]) == (["a", "b"], [2, 2])
    assert "50.0%" in cli("info", small).stdout


def test_info_on_a_small_file_loads_nothing_heavy(small, monkeypatch):
    monkeypatch.delenv("ARFFTOOLS_JIT")
    script = (
        "import sys; from arfftools.cli.app import run; assert run(sys.argv[1:]) == 0; print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, "info", small], capture_output=True, check=True)
    assert not {b"numba", b"polars", b"rich"} & set(done.stdout.split())


@pytest.mark.parametrize("sparse", [False, True])
def test_summary_of_batches_equals_numpy_on_the_whole(sparse, monkeypatch):
    rng = np.random.default_rng(0)
    values = np.column_stack(
        [rng.normal(1e9, 1, 4000), rng.normal(size=4000).clip(min=0), rng.integers(0, 3, 4000)]
    )
    values[rng.random(values.shape) < 0.1] = np.nan
    attributes = [Attribute("far"), Attribute("zeros"), Attribute.nominal("c", "abc")]
    batches = [
        Table(attributes, SparseRows.from_dense(part) if sparse else part)
        for part in np.array_split(values, 7)
    ]

    found = summary.summarize(batches).attributes
    for each, column in zip(found, values.T, strict=True):
        known = column[~np.isnan(column)]
        assert each.missing == len(column) - len(known)
        assert each.counts == tuple(np.histogram(known, len(each.counts))[0])
        if each.attribute.is_numeric:
            expected = (known.min(), known.max(), known.mean(), known.std(ddof=1))
            assert (each.minimum, each.maximum, each.mean, each.deviation) == pytest.approx(expected)

    monkeypatch.setattr(summary, "_MOST_SAMPLED", 4000)
    sampled = summary.summarize(batches)
    assert sampled.sampled
    assert sampled.attributes[0].counts == pytest.approx(found[0].counts, abs=150)


def test_convert_through_every_format(cli, small, tmp_path):
    source = small
    for name in ("a.xrff", "a.PARQUET", "a.arff.gz", "a.tsv.gz", "a.xlsx", "a.csv", "a.arff", "a.arff"):
        assert cli("convert", source, source := tmp_path / name).code == 0
    assert diff(read(small), read(source)).same


def test_convert_options(cli, tmp_path):
    source = saved(tmp_path, "zip;day;n\n1;01/02/2024;1.234\n", "a.txt")
    refused = cli("convert", source, target := tmp_path / "a.arff")
    assert (refused.code, "--day-first" in refused.stderr, target.exists()) == (1, True, False)
    assert cli("convert", source, target, "--day-first", "--decimal", ",", "--nominal", "zip").code == 0
    assert columns(read(target)) == {"zip": ["1"], "day": ["2024-02-01"], "n": [1234]}


def test_convert_in_a_pipe():
    command = [sys.executable, "-m", "arfftools", "convert", "-", "-", "--to", "tsv"]
    assert subprocess.run(command, input=b"a;b\n1,5;x\n", capture_output=True).stdout == b"a\tb\n1.5\tx\n"


def test_weights_that_appear_late_in_a_stream_are_kept(cli, tmp_path, monkeypatch):
    from arfftools.formats.arff import read as arff_read

    monkeypatch.setattr(arff_read, "_LARGEST_BLOCK", 64)
    weights = [1] * 99 + [2]
    write(Table([Attribute("x")], np.arange(100)[:, None], weights=weights), tmp_path / "a.arff")
    assert len(list(arff_read.read_arff_batches(tmp_path / "a.arff"))) > 1
    for name in ("a.csv", "a.parquet"):
        assert cli("convert", tmp_path / "a.arff", tmp_path / name).code == 0
        assert read(tmp_path / name).weights.tolist() == weights


def test_outputs_never_clash(cli, small, tmp_path):
    twin = saved(tmp_path, "x,none,c\n1,,a\n", "small.csv")
    assert "two outputs" in cli("convert", small, twin, "-o", tmp_path / "out").stderr
    assert "overwrite an input" in cli("convert", small, twin, "-o", twin, "-o", tmp_path / "b.arff").stderr
    assert [cli("convert", *paths).code for paths in ([small], [small, twin, twin], [small, "a.doc"])] == [
        2
    ] * 3
    assert cli("split", small, small, twin).code == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["small.arff", "small.csv"]


def test_split_merge_and_diff(cli, small, tmp_path):
    assert cli("split", small, "-p", "50").code == 0
    train, test = tmp_path / "small-train.arff", tmp_path / "small-test.arff"
    assert columns(read(train))["c"] == columns(read(test))["c"] == ["a", "b"]
    assert cli("split", small, "-x", "2", "-o", tmp_path / "folds", "--to", "csv").code == 0
    parts = sorted((tmp_path / "folds").glob("*-test.csv"))
    assert cli("merge", *parts, "-o", both := tmp_path / "both.arff").code == 0

    assert types(read(both)) == types(read(small))
    assert "in another order" in cli("diff", small, both).stdout
    assert [cli("diff", small, other, "--check").code for other in (small, both)] == [0, 1]
    assert json.loads(cli("diff", train, test, "--json").stdout)["compatible"]


def test_real_files_survive_csv_and_parquet(public_data, tmp_path):
    for path in sorted((public_data / "arff/real/weka").glob("*.arff"))[:12]:
        table = read(path)
        write(table, tmp_path / "a.parquet")
        assert diff(table, read(tmp_path / "a.parquet")).same, path.name
        write(table, tmp_path / "a.csv")
        assert diff(table, read(tmp_path / "a.csv", like=table)).same, path.name
