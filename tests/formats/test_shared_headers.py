"""Training and test files end up compatible, in Weka's own judgement too."""

import numpy as np
import pytest

from arfftools.core.errors import DataError, Note
from arfftools.core.matching import match_header
from arfftools.core.misfits import MisfitError
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats.files import read, read_together
from arfftools.prepare.diff import diff
from arfftools.prepare.merge import merge, merge_columns
from tests.formats.sheet_samples import columns, saved, types

TRAIN = """@relation train
@attribute size numeric
@attribute code {007,1,2,NA}
@attribute ok {TRUE,FALSE}
@attribute seen date dd/MM/yyyy
@attribute class {yes,no}
@data
1,007,TRUE,31/01/2024,yes
"""


@pytest.fixture
def train(tmp_path):
    return saved(tmp_path, TRAIN, "train.arff")


def test_a_raw_csv_takes_the_types_and_order_of_the_header(tmp_path, train):
    path = saved(tmp_path, "id,seen,ok,code,size\n01,01/02/2024,false,2.0,5\n02,2024-03-04,True,NA,\n")
    with pytest.warns(Note, match="left out.*'id'"):
        table = read(path, like=train)
    assert table.attributes == read(train).attributes
    assert columns(table) == {
        "size": [5, None],
        "code": ["2", "NA"],
        "ok": ["FALSE", "TRUE"],
        "seen": ["2024-02-01", "2024-03-04"],
        "class": [None, None],
    }
    passed_on = read(path, like=train, keep_extra=True)
    assert (passed_on.names, columns(passed_on)["id"]) == (
        ["id", "seen", "ok", "code", "size", "class"],
        ["01", "02"],
    )


@pytest.mark.parametrize(("row", "label"), [("5,1,TRUE,01/02/2024,no", "no"), ("5,1,TRUE,01/02/2024", None)])
def test_a_file_without_names_is_matched_by_position(tmp_path, train, row, label):
    assert columns(read(saved(tmp_path, row), like=train))["class"] == [label]


def test_every_cell_that_cannot_fit_is_named(tmp_path, train):
    rows = ["size,code,ok,seen,class", "big,7,TRUE,1/2/2024,Yes", "2,1,TRUE,2/30/2024,no", "3,1,TRUE,,Yes"]
    path = saved(tmp_path, "\n".join(rows))
    with pytest.raises(MisfitError, match="lines 2, 4: 'Yes' is not a label of attribute 'class'") as caught:
        read(path, like=train)
    cells = {(cell.place, cell.text) for cell in caught.value.cells}
    assert cells == {(2, "big"), (2, "7"), (2, "Yes"), (3, "2/30/2024"), (4, "Yes")}
    with pytest.warns(Note, match="5 cells do not fit the header and became missing"):
        assert columns(read(path, like=train, repair=True))["class"] == [None, "no", None]


@pytest.mark.parametrize(
    ("names", "meant"), [("Size,code,ok,seen,class", "Size"), ("size,code,ok,seen,Class", "Class")]
)
def test_a_name_in_another_case_is_pointed_out(tmp_path, train, names, meant):
    with pytest.raises(DataError, match=f"did you mean '{meant}'"):
        read(saved(tmp_path, f"{names}\n1,1,TRUE,,no\n"), like=train)


@pytest.mark.parametrize("sparse", [False, True])
def test_tables_match_by_name_and_by_what_numbers_spell(sparse):
    header = Table(
        [Attribute("x"), Attribute.nominal("n", ["2", "0.0"]), Attribute.nominal("c", "ab")], np.empty((0, 3))
    )
    values = np.array([[0.0, 0, 1], [1, 2, 0]])
    attributes = [Attribute.nominal("c", "ba"), Attribute("n"), Attribute("x", "string", ("1.5", "2"))]
    table = Table(attributes, SparseRows.from_dense(values) if sparse else values)
    assert columns(match_header(table, header)) == {"x": [2, 1.5], "n": ["0.0", "2"], "c": ["b", "a"]}


def test_a_column_that_looks_numeric_in_training_is_text_in_both(tmp_path):
    paths = (
        saved(tmp_path, "x,y,class\n1.50,1,a\n2,2,b\n", "a.csv"),
        saved(tmp_path, "y,x,class\n3,many,c\n", "b.csv"),
    )
    train, test = read_together(paths)
    assert train.attributes == test.attributes
    assert (columns(train)["x"], columns(test)["x"], types(test)[1]) == (["1.50", "2"], ["many"], "numeric")
    assert train.class_attribute.labels == ("a", "b", "c")


def test_a_declared_training_header_is_never_widened(tmp_path, train):
    with pytest.raises(MisfitError, match="'maybe'"):
        read_together([train, saved(tmp_path, "size,code,ok,seen,class\n1,1,TRUE,,maybe\n")])


def test_weka_accepts_files_converted_together(tmp_path, cli):
    from tests.oracles.weka_files import weka_read

    first = saved(tmp_path, "x;city;class\n1,5;O'Hara;yes\n2;New York;no\n", "a.csv")
    second = saved(
        tmp_path,
        "@relation b\n@attribute class {no,maybe}\n@attribute city {Rome}\n"
        "@attribute x real\n@data\nmaybe,Rome,3\n",
        "b.arff",
    )
    assert cli("convert", first, second, "-o", tmp_path / "out").code == 0
    one, other = weka_read(tmp_path / "out/a.arff"), weka_read(tmp_path / "out/b.arff")
    assert one.attributes == other.attributes
    assert columns(one) == {"x": [1.5, 2], "city": ["O'Hara", "New York"], "class": ["yes", "no"]}
    assert columns(other) == {"x": [3], "city": ["Rome"], "class": ["maybe"]}


def test_merge_matches_by_name_and_keeps_weights_strings_and_sparseness():
    first = Table([Attribute("s", "string", ("p",)), Attribute.nominal("c", "ab")], [[0, 1]], weights=[2])
    values = SparseRows.from_dense(np.array([[0.0, 0], [1, 1]]))
    second = Table([Attribute.nominal("c", "cb"), Attribute("s", "string", ("q", "r"))], values)
    both = merge([first, second])
    assert columns(both) == {"s": ["p", "q", "r"], "c": ["b", "c", "b"]}
    assert (both.weights.tolist(), both.is_sparse) == ([2, 1, 1], True)


def test_merge_of_different_columns():
    first, second = (
        Table([Attribute("x"), Attribute("c")], [[1, 2]]),
        Table([Attribute("y"), Attribute("c")], [[3, 4]]),
    )
    with pytest.raises(DataError, match=r"input 1 lacks .*'y'"):
        merge([first, second])
    assert columns(merge([first, second], repair=True)) == {"x": [1, None], "y": [None, 3], "c": [2, 4]}
    with pytest.raises(DataError, match="attribute 'c'"):
        merge_columns([first, second])
    sparse = second.replace(values=SparseRows.from_dense(second.to_numpy()))
    assert columns(merge_columns([first.select(["x"]), sparse])) == {"x": [1], "y": [3], "c": [4]}


def test_diff_explains_headers_and_compares_values_by_name():
    first = Table([Attribute("x"), Attribute("Y"), Attribute.nominal("c", "ab")], [[1, 0, 0], [2, 0, 1]])
    second = Table([Attribute("x"), Attribute("y"), Attribute.nominal("c", "ba")], [[1, 0, 1], [2.5, 0, 0]])
    found = diff(first, second)
    assert found.header == (
        "attributes only in the first: 'Y'",
        "attributes only in the second: 'y' (did you mean 'Y'?)",
        "labels of 'c' are in another order: 'a', 'b' against 'b', 'a'",
    )
    assert found.data[1:] == ("row 2, 'x': 2 against 2.5",)
    assert diff(first, second, tolerance=0.5).data == ()
    assert diff(first, first.take([1, 0])).data == ("the rows are the same, but in another order",)
    assert diff(first, first.replace(values=SparseRows.from_dense(first.to_numpy()))).same
    assert diff(first, second.replace(values=SparseRows.from_dense(second.to_numpy()))) == found
    assert not diff(first, first.replace(weights=[1, 2])).same
