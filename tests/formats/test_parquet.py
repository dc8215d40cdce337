"""Parquet files from other programs, and checksums.

pyarrow wrote the samples: zone.parquet with page checksums, and int96.parquet with Spark's kind of time.
"""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.io.arff import loadarff

from arfftools import DataError, Note, diff, from_pandas, read, read_batches, to_polars, write

pytestmark = pytest.mark.usefixtures("here")


def test_pandas_unnamed_index_is_no_attribute_and_a_named_one_comes_first():
    assert len(read("shuffled_frame.parquet").attributes) == 2

    pl.DataFrame({"x": [1], "id": [2]}).write_parquet(
        "a.parquet", metadata={"pandas": '{"index_columns": ["id"]}'}
    )
    assert read("a.parquet").names == ["id", "x"]


def test_the_first_and_last_years_are_kept():
    assert to_polars(read("int96.parquet"))["t"].dt.year().to_list() == [1, 9999]


def test_a_zone_given_as_an_offset_and_a_column_of_lists_are_read(cli):
    with pytest.warns(Note, match="read as text"):
        table = read("zone.parquet")

    assert table.column("t").tolist() == [0, 1500]
    assert to_polars(table)["l"].to_list() == ["[1, 2]", None]
    assert cli("classify", "ZeroR", "-t", "zone.parquet", "--ignore", "l", "-x", 2).code == 0


def test_scipys_question_marks_are_missing():
    rows, _ = loadarff(io.StringIO("@relation r\n@attribute c {a,b}\n@data\na\n?\nb\n"))

    np.testing.assert_array_equal(from_pandas(pd.DataFrame(rows)).column("c"), [0, np.nan, 1])


def test_no_changed_byte_of_our_own_file_changes_the_data_unnoticed():
    write(table := read("c45.data"), "a.parquet")
    content = Path("a.parquet").read_bytes()
    for at in range(0, len(content), 7):
        Path("b.parquet").write_bytes(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])
        try:
            assert diff(table, read("b.parquet")).same
        except DataError:
            continue


def test_other_programs_page_checksums_are_checked():
    content = Path("zone.parquet").read_bytes()
    Path("a.parquet").write_bytes(
        content.replace((1500).to_bytes(8, "little"), (1501).to_bytes(8, "little"), 1)
    )

    with pytest.raises(DataError, match="checksum"):
        list(read_batches("a.parquet"))


def test_a_copy_that_keeps_our_metadata_is_not_taken_for_damage():
    write(table := read("c45.data"), "a.parquet")
    metadata = {
        key: text for key, text in pl.read_parquet_metadata("a.parquet").items() if "arfftools" in key
    }
    pl.read_parquet("a.parquet").head(3).write_parquet("b.parquet", metadata=metadata)

    assert diff(table.take(range(3)), read("b.parquet")).same
