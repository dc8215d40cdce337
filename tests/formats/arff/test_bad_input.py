"""Damaged files, repair, and the limits."""

import gzip
import os
import random
import subprocess
import sys
import tracemalloc
import warnings
from pathlib import Path

import pytest

from arfftools.core.errors import DataError
from arfftools.formats import text
from arfftools.formats.arff import blocks, header
from arfftools.formats.arff.read import read_arff
from arfftools.formats.files import read
from arfftools.formats.validation import validate
from tests.formats.arff.samples import CASES, arff, read_rows, rows_of, with_notes

PIECES = [
    *(bytes([byte]) for byte in b"'\"\\%{},? \t\r\n@\0\xff.-e19"),
    b"\\\n",
    b"@data",
    b"@end",
    b"9" * 40,
    b"\\u",
]


def read_mutants(folder, count, seed):
    """Each mutant gives a table or our own error, and `validate` agrees. Returns how many gave a table."""
    rng, sources, tables = random.Random(seed), sorted(CASES.iterdir()), 0
    for _ in range(count):
        source = rng.choice(sources)
        data = bytearray(source.read_bytes())
        for _ in range(rng.randint(1, 3)):
            at = int(len(data) * rng.random() ** 0.4)  # Mostly among the rows.
            data[at : at + rng.choice([0, 0, 0, 1, 1, 3, len(data)])] = rng.choice([b"", *PIECES])
        (path := Path(folder, source.name)).write_bytes(data)
        with warnings.catch_warnings(action="ignore"):
            try:
                repair = rng.random() < 0.3
                rows = rows_of(read(path, repair=repair))
            except DataError:
                assert not validate(path).valid, bytes(data)
            else:
                assert repair or validate(path).rows == len(rows), bytes(data)
                tables += 1
    return tables


def test_mutated_files_uncompiled(tmp_path, monkeypatch):
    monkeypatch.setenv("ARFFTOOLS_JIT", "never")
    assert 50 < read_mutants(tmp_path, 300, seed=1) < 250


def test_mutated_files_compiled_with_bounds_checks(tmp_path):
    script = f"""
import numpy as np, pytest
from arfftools_native.text.tokens import count_lines
from {__name__} import read_mutants
assert read_mutants({str(tmp_path)!r}, 1200, seed=2) > 200
with pytest.raises(IndexError):
    count_lines(np.zeros(8, np.uint8), 0, 8)
"""
    environment = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "0", "ARFFTOOLS_JIT": "always"}
    environment["NUMBA_CACHE_DIR"] = str(tmp_path / "cache")
    subprocess.run([sys.executable, "-c", script], env=environment, cwd=Path(__file__).parents[3], check=True)


def test_repair_lists_every_change(tmp_path):
    rows = "1,a,2\n2,new,3\n3,a\n4,a,5,6\nfive,new,7\n{0 1,0 2}\n"
    table, notes = with_notes(read_arff, arff(tmp_path, "x numeric; c {a}; x numeric", rows), repair=True)
    assert table.names == ["x", "c", "x_2"]
    assert rows_of(table) == [[1, "a", 2], [2, "new", 3], [3, "a", None], [None, "new", 7]]
    changes = {
        int(line.split(".arff:")[1].split(":")[0]): line.split("repair: ")[1] for line in notes.splitlines()
    }
    assert list(changes) == sorted(changes)
    assert changes == {
        4: "rename it 'x_2'",
        7: "declare it",
        8: "pad the row with missing values",
        9: "drop the row",
        10: "make it missing",
        11: "drop the row",
    }


def test_the_first_problem_in_the_file_is_the_one_raised(tmp_path):
    with pytest.raises(DataError, match=r":6:3: 'b' is not a declared label of attribute 'c'"):
        read_rows(tmp_path, "s string; c {a}; x numeric", "é,b,1\né,a,word\né,a\n")


def test_a_problem_inside_a_bag_names_its_cell_and_inner_attribute(tmp_path):
    with pytest.raises(DataError, match=r":8:3: 'two' is not a number, but attribute 'u'"):
        read_rows(tmp_path, "x numeric; bag relational; u numeric\n@end bag", "1,'1'\n2,'1\\ntwo'\n")


def test_a_sparse_row_cannot_omit_an_attribute_without_labels(tmp_path):
    with pytest.raises(DataError, match="omit 'c', which has no labels"):
        read_rows(tmp_path, "x numeric; c {}", "{0 1}\n")


def test_joined_files_must_have_the_same_header(tmp_path):
    second = "\ufeff@relation other\n@attribute s string\n@attribute {} string\n@data\nc,d\n"
    assert read_rows(tmp_path, "s string; t string", "a,b\n" + second.format("t")) == [["a", "b"], ["c", "d"]]
    with pytest.raises(DataError, match=":6:1: a second, different header"):
        read_rows(tmp_path, "s string; t string", "a,b\n" + second.format("u"), repair=True)


def test_nesting_has_a_limit(tmp_path):
    def nested(depth):
        return arff(tmp_path, "b relational;" * depth + "x numeric" + "\n@end b" * depth, "?\n")

    assert len(read_arff(nested(header.MAX_NESTING))) == 1
    with pytest.raises(DataError, match="nested deeper than the limit of 16"):
        read_arff(nested(5000))


def test_patterns_attributes_lines_and_headers_have_limits(tmp_path, monkeypatch):
    with pytest.raises(DataError, match="a date pattern is longer than the limit"):
        read_rows(tmp_path, "d date " + "y-" * 20_000, "1")
    monkeypatch.setattr(header, "MAX_ATTRIBUTES", 2)
    with pytest.raises(DataError, match="more attributes than the limit"):
        read_rows(tmp_path, "x real; y real; z real", "")
    monkeypatch.setattr(blocks, "MAX_LINE_BYTES", 1000)
    with pytest.raises(DataError, match="a line is longer than the limit"):
        read_rows(tmp_path, "s string", "a" * 2000)
    monkeypatch.setattr(header, "MAX_HEADER_BYTES", 20)
    with pytest.raises(DataError, match="no @data line within the limit"):
        read_rows(tmp_path, "s string", "")


def test_a_gzip_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "EXPANSION_CHECKED_FROM", 1 << 20)
    bomb = gzip.compress(arff(tmp_path, "x real", "\n" * 5_000_000).read_bytes())
    (tmp_path / "bomb.arff.gz").write_bytes(bomb)
    with pytest.raises(DataError, match="expands past the limit"):
        read_arff(tmp_path / "bomb.arff.gz")


@pytest.mark.parametrize("rows", ["\n" * 100_000, "{7 1,4999 2}\n" * 10_000], ids=["blank", "sparse"])
def test_a_wide_header_does_not_multiply_memory(rows, tmp_path):
    path = arff(tmp_path, ";".join(f"x{index} real" for index in range(5000)), rows)
    read_arff(path)
    tracemalloc.start()
    read_arff(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # Dense rows would take 400 MB or more.


def test_a_small_file_is_read_without_loading_numba():
    path = str(CASES / "relational_basic.arff")
    script = f"import arfftools, sys; arfftools.read({path!r}); assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], env={**os.environ, "ARFFTOOLS_JIT": ""}, check=True)
