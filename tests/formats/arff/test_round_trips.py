"""What is written reads back alike: here, in Weka and in liac-arff, at any block size and thread count."""

import gzip
import io
import pickle
import sys
from dataclasses import replace

import arff as liac
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arfftools.core.errors import DataError
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats.arff import scan, write
from arfftools.formats.arff.read import read_arff, read_arff_batches
from arfftools.formats.arff.write import write_arff, write_arff_batches
from tests.formats.arff.samples import CASES, arff, plain, read_rows, rows_of, tables, texts, with_notes
from tests.oracles.weka_files import weka_read


@settings(max_examples=60)
@given(table=tables(), sparse=st.none() | st.booleans())
def test_any_table_reads_back_here_and_in_weka(table, sparse, tmp_path):
    path = tmp_path / "table.arff"
    write_arff(table, path, sparse=sparse)
    again, notes = with_notes(read_arff, path)
    assert (repr(plain(again)), notes) == (repr(plain(table)), "")  # repr tells 0 from -0.
    assert plain(weka_read(path)) == plain(table)


@settings(max_examples=60)
@given(labels=st.lists(texts, min_size=1, max_size=5, unique=True), sparse=st.booleans())
def test_any_text_reads_back_in_liac_arff(labels, sparse, tmp_path):
    codes = np.arange(len(labels))
    attributes = [
        Attribute("it's 5%", "string", tuple(labels)),
        Attribute.nominal("c", labels),
        Attribute("x"),
    ]
    table = Table(attributes, np.column_stack([codes, codes, codes * 1.2e-7]))
    write_arff(table, tmp_path / "table.arff", sparse=sparse)
    with (tmp_path / "table.arff").open(encoding="utf-8") as stream:
        theirs = liac.load(stream)
    assert theirs["attributes"] == [("it's 5%", "STRING"), ("c", labels), ("x", "NUMERIC")]
    assert theirs["data"] == rows_of(table)


AWKWARD_ROWS = [
    ("1.5,a,plain", [1.5, "a", "plain"]),
    ("2,'b c','one\\\ntwo'", [2, "b c", "one\ntwo"]),
    ("{0 3,2 é猫}", [3, "a", "é猫"]),
    ("NA,b c,it's", [None, "b c", "it's"]),
    ("4 a 'x y' % it's a comment \\", [4, "a", "x y"]),
    ("5,,dir\\", [5, None, "dir\\"]),
    ("% comment", None),
    ("", None),
]


@settings(max_examples=80)
@given(
    lines=st.lists(st.sampled_from(AWKWARD_ROWS), max_size=25),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    size=st.integers(1, 200),
    threads=st.integers(1, 5),
)
def test_no_block_or_thread_boundary_changes_a_row_or_a_line_number(lines, ending, size, threads, tmp_path):
    body = "".join(line + ending for line, _ in lines)
    path = arff(tmp_path, "x numeric; c {a,'b c'}; s string", body)
    expected = [row for _, row in lines if row]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scan, "SMALLEST_PIECE", 4)
        patch.setenv("ARFFTOOLS_THREADS", str(threads))
        assert rows_of(read_arff(path)) == expected
        assert [
            row for batch in read_arff_batches(path, batch_bytes=size) for row in rows_of(batch)
        ] == expected
        path = arff(tmp_path, "x numeric; c {a,'b c'}; s string", body + "1,wrong,s")
        with pytest.raises(DataError, match=f":{6 + len(body.splitlines())}:3: 'wrong'"):
            list(read_arff_batches(path, batch_bytes=size))


@pytest.mark.parametrize("sparse", [False, True])
def test_a_file_of_many_blocks_is_the_same_at_any_thread_count(sparse, tmp_path, monkeypatch):
    rng, rows = np.random.default_rng(0), 70_000
    strings = tuple(f"text number {index}, it's" for index in range(rows // 2))
    values = np.column_stack(
        [rng.normal(size=(rows, 3)), np.arange(rows) % len(strings), rng.integers(0, 2, rows)]
    )
    values[:, :3] *= rng.random((rows, 3)) < 0.7
    attributes = [*map(Attribute, "xyz"), Attribute("s", "string", strings), Attribute.nominal("c", "ab")]
    monkeypatch.setattr(write, "_CHUNK_BYTES", 1 << 18)
    for threads in ("1", "3"):
        monkeypatch.setenv("ARFFTOOLS_THREADS", threads)
        write_arff(Table(attributes, values), tmp_path / f"{threads}.arff", sparse=sparse)
        again = read_arff(tmp_path / f"{threads}.arff")
        assert (again.is_sparse, again.attributes) == (sparse, tuple(attributes))
        np.testing.assert_array_equal(again.to_numpy(), values)
    assert (tmp_path / "1.arff").read_bytes() == (tmp_path / "3.arff").read_bytes()


def test_batches_are_written_as_one_file(tmp_path):
    source = arff(tmp_path, "s string; d date yyyy", "".join(f"t{row},{2000 + row}\n" for row in range(30)))
    batches = list(read_arff_batches(source, batch_bytes=40))
    write_arff_batches(iter(batches), tmp_path / "copy.arff")
    assert len(batches) > 3
    assert plain(read_arff(tmp_path / "copy.arff")) == plain(read_arff(source))


@pytest.mark.parametrize(
    ("later", "cause"),
    [
        (Table([Attribute("other")], [[1]]), "not declared alike"),
        (Table([Attribute("d", "date", date_format="yyyy")], [[5000]]), "do not fit its date pattern"),
    ],
)
def test_a_batch_that_does_not_fit_leaves_no_file(later, cause, tmp_path):
    first = Table([Attribute("d", "date", date_format="yyyy")], [[0]])
    with pytest.raises(DataError, match=cause):
        write_arff_batches([first, later], tmp_path / "out.arff")
    assert not list(tmp_path.iterdir())


def test_a_file_can_be_streamed_onto_itself(tmp_path):
    path = arff(tmp_path, "x numeric", "".join(f"{row}.50\n" for row in range(100)))
    write_arff_batches(read_arff_batches(path, batch_bytes=64), path)
    assert rows_of(read_arff(path)) == [[row + 0.5] for row in range(100)]


def test_gzip_and_the_standard_streams(tmp_path, monkeypatch, capfdbinary):
    table = read_arff(CASES / "relational_basic.arff")
    write_arff(table, tmp_path / "t.arff.gz")
    write_arff(table, "-")
    assert gzip.decompress((tmp_path / "t.arff.gz").read_bytes()) == capfdbinary.readouterr().out
    assert plain(weka_read(tmp_path / "t.arff.gz")) == plain(table)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((tmp_path / "t.arff.gz").read_bytes())))
    assert plain(read_arff("-")) == plain(table)


def test_a_bag_holds_only_its_own_strings_and_bags(tmp_path):
    declared = "b relational; s string; i relational; x real\n@end i\n@end b"
    table = read_arff(arff(tmp_path, declared, "'one,1'\n'two,2'\n'one,1.0'\n"))
    assert table.column(0).tolist() == [0, 1, 0]
    held = [(bag.attributes[0].labels, len(bag.attributes[1].bags)) for bag in table.attributes[0].bags]
    assert held == [(("one",), 1), (("two",), 1)]


def test_header_comments_survive(tmp_path):
    (tmp_path / "in.arff").write_text("% By R. Fisher\n%\n@relation r\n@attribute x real % in cm\n@data\n1\n")
    write_arff(read_arff(tmp_path / "in.arff"), tmp_path / "out.arff")
    assert read_arff(tmp_path / "out.arff").comments == (" By R. Fisher", "", " x: in cm")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (Table([Attribute.nominal("c", "ab")], [[2]]), "none of its values"),
        (Table([Attribute.nominal("c", "ab")], [[0.5]]), "none of its values"),
        (Table([Attribute("s", "string", ("a",))], [[-1]]), "none of its values"),
        (Table([Attribute("s", "string", ("\ud800",))], [[0]]), "not valid Unicode"),
        (Table([Attribute("x"), Attribute("x")], [[1, 2]]), "two attributes are named 'x'"),
        (Table([Attribute.nominal("c", "aa")], [[0]]), "the label 'a' twice"),
        (Table([Attribute("x")], [[1]], weights=[np.nan]), "weight is NaN"),
        (Table([Attribute("d", "date")], [[np.inf]]), "infinite"),
        (Table([Attribute("x")], SparseRows(np.ones(1), np.array([7]), np.array([0, 1]), 1)), "damaged"),
    ],
)
def test_a_table_that_would_not_read_back_is_refused(table, cause, tmp_path):
    with pytest.raises(DataError, match=cause):
        write_arff(table, tmp_path / "out.arff")


@pytest.mark.parametrize(
    ("attributes", "rows", "expected"),
    [
        ("s string; x numeric", "'dir\\\\',1\n'\\\\',2\ndir\\,3\n", [["dir\\", 1], ["\\", 2], ["dir\\", 3]]),
        ("s string; x numeric", "'C:\\dir\\',1\n", [["C:\\dir\\", 1]]),
        ("x numeric; s string", "1,'C:\\dir\\'\n", [[1, "C:\\dir\\"]]),
        ("c {'a,b','it\\'s'}", "'a,b'\n\"it's\"\n'it\\'s'\n", [["a,b"], ["it's"], ["it's"]]),
        (
            "x numeric; c {n,'a b','}'}",
            "{1 'a b'}\n{0 1, 1 \"}\"}\n{0 2}\n",
            [[0, "a b"], [1, "}"], [2, "n"]],
        ),
        ("x numeric; c {a}", "1,a,\n2,a , \n3,?,,\n", [[1, "a"], [2, "a"], [3, None]]),
        ("c {a,b} the class", "b\n", [["b"]]),
        ("d date yyyy", "1970%start\n", [[0]]),
        ("c {yes,Yes,YES}", "YES\nyes\nYes\n", [["YES"], ["yes"], ["Yes"]]),
        ("x numeric; y numeric", "?,1\n?,2\n", [[None, 1], [None, 2]]),
        ("c {'?',a}; s string", "?,'?'\n'?',?\n", [[None, "?"], ["?", None]]),
        ("x numeric", "0.00000012\n1.2e-300\n", [[1.2e-7], [1.2e-300]]),
        ("s string; c {pos}", "@someone,pos\n", [["@someone", "pos"]]),
        ("a string; b string", "New York\tNY\n", [["New York", "NY"]]),
    ],
)
def test_what_users_complain_of_is_read_and_written_right(attributes, rows, expected, tmp_path):
    assert read_rows(tmp_path, attributes, rows) == expected
    for sparse in (False, True):
        write_arff(read_arff(tmp_path / "sample.arff"), tmp_path / "copy.arff", sparse=sparse)
        assert rows_of(weka_read(tmp_path / "copy.arff")) == expected


def test_twenty_thousand_labels_and_ten_thousand_columns(tmp_path):
    labels = Attribute.nominal("id", (f"label {index}" for index in range(20_000)))
    table = Table(
        [*(Attribute(f"x{index}") for index in range(10_000)), labels],
        np.arange(20_002).reshape(2, -1) % 19_999,
    )
    write_arff(table, tmp_path / "wide.arff")
    assert (
        plain(read_arff(tmp_path / "wide.arff")) == plain(weka_read(tmp_path / "wide.arff")) == plain(table)
    )


def test_texts_that_stay_packed_behave_as_plain_attributes(tmp_path):
    plain = [Attribute("a", "string", ("é", "it's", "x\0y")), Attribute("b", "string", ("p", ""))]
    table = Table(plain, [[0, 0], [1, np.nan], [0, 1], [2, 0]])
    write_arff(table, tmp_path / "a.arff")

    packed = read_arff(tmp_path / "a.arff")
    write_arff(packed.take([3, 0, 1]), tmp_path / "b.arff")
    write_arff(table.take([3, 0, 1]), tmp_path / "c.arff")

    assert "labels" not in vars(packed.attributes[0])
    assert (tmp_path / "b.arff").read_bytes() == (tmp_path / "c.arff").read_bytes()
    for ours, expected in zip(packed.attributes, plain, strict=True):
        assert (ours, expected, hash(ours), repr(ours)) == (expected, ours, hash(expected), repr(expected))
        assert (type(ours.labels), pickle.loads(pickle.dumps(ours))) == (tuple, expected)
        assert replace(ours, labels=("new",)).labels == ("new",)
