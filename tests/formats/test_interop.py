"""Tables to and from NumPy, SciPy, pandas, polars and liac-arff."""

import datetime

import arff
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from hypothesis import given, settings

from arfftools.core.errors import DataError, Note
from arfftools.core.table import Attribute, Table
from arfftools.formats.files import read
from arfftools.formats.frames import from_frame, is_frame
from arfftools.formats.interop.arrays import from_numpy, from_scipy, to_scipy
from arfftools.formats.interop.liac import from_liac, to_liac
from arfftools.formats.interop.pandas_frames import from_pandas, to_pandas
from arfftools.formats.interop.polars_frames import from_polars, to_polars
from arfftools.prepare.diff import diff
from tests.formats.sheet_samples import columns, saved, tables, types


@pytest.mark.parametrize("to_frame", [to_pandas, to_polars])
@settings(max_examples=40)
@given(table=tables())
def test_values_and_label_order_survive_a_data_frame(to_frame, table):
    frame = to_frame(table)
    back = from_frame(frame)
    assert (is_frame(frame), is_frame(table)) == (True, False)
    assert columns(back) == columns(table)
    assert back.weights.tolist() == table.weights.tolist()
    assert all(
        ours == theirs
        for ours, theirs in zip(table.attributes, back.attributes, strict=True)
        if ours.is_nominal
    )


def test_pandas_column_types():
    frame = pd.DataFrame(
        {
            0: pd.array([1, None], dtype="Int64"),
            "long": [2**53 + 1, 2],
            "ok": pd.array([True, None], dtype="boolean"),
            "mixed": [1, "a"],
            "at": pd.to_datetime(["2024-01-02 12:00", None]).tz_localize("Asia/Tokyo"),
            "day": [datetime.date(2024, 1, 2), None],
            "wait": pd.to_timedelta(["90s", None]),
            "grade": pd.Categorical([2, None], categories=[3, 2]),
        },
        index=pd.Index(["NA", "007"], name="id"),
    )
    table = from_pandas(frame)
    assert columns(table) == {
        "id": ["NA", "007"],
        "0": [1, None],
        "long": ["9007199254740993", "2"],
        "ok": ["true", None],
        "mixed": ["1", "a"],
        "at": ["2024-01-02T03:00:00", None],
        "day": ["2024-01-02", None],
        "wait": [90, None],
        "grade": ["2", None],
    }
    assert table.class_attribute.labels == ("3", "2")


def test_a_chosen_class_of_few_integers_is_nominal():
    frame = pl.DataFrame({"y": [1, 0, 1, 0], "x": [1, 2, 3, 4]})
    assert types(from_polars(frame)) == ["numeric", "numeric"]
    assert from_polars(frame, class_attribute="y").class_attribute == Attribute.nominal("y", "01")
    assert types(from_polars(frame, class_attribute="y", types={"y": "numeric"}))[0] == "numeric"
    with pytest.warns(Note, match="column 'z'"):
        assert from_polars(pl.DataFrame({"z": [[1, 2]]})).attributes[0].labels == ("[1, 2]",)


def test_arrays():
    values = np.array([[0, 1.5], [np.nan, 0]])
    expected = {"p": [0, None], "q": [1.5, 0], "class": ["b", "a"]}
    assert columns(from_numpy(values, ["b", "a"], names="pq")) == expected
    sparse = from_scipy(scipy.sparse.coo_array(values), ["b", "a"], names="pq")
    assert (sparse.is_sparse, columns(sparse)) == (True, expected)
    np.testing.assert_array_equal(to_scipy(sparse).toarray(), sparse.to_numpy())
    assert [from_numpy(values, y).class_attribute.type for y in ([0, 1], [0.0, 1.0])] == [
        "nominal",
        "numeric",
    ]
    for bad in ([1, 2], [["a"]], [[2**53 + 1]]):
        with pytest.raises(DataError):
            from_numpy(bad)


@pytest.mark.parametrize("options", [{}, {"return_type": arff.LOD}, {"encode_nominal": True}])
def test_liac_dictionaries(tmp_path, options):
    header = "% Credit\n@relation r\n@attribute x numeric\n@attribute s string\n@attribute c {b,a}\n@data\n"
    path = saved(tmp_path, header + "{0 1.5,1 'p q',2 a}\n{0 ?,1 r}\n", "a.arff")
    table = from_liac(arff.loads(path.read_text(), **options))
    assert diff(table, read(path)).same
    assert to_liac(table) == arff.loads(path.read_text())


def test_notebooks_show_escaped_text():
    table = Table([Attribute.nominal("<b>", ["<script>$x$"])], [[0]] * 50, relation="<i>")
    page = table._repr_html_()
    assert not any(markup in page for markup in ("<b>", "<script>", "<i>", "$x$"))
    assert (page.count("&lt;script&gt;"), "50 rows" in page) == (10, True)
