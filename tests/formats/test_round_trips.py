"""What is written to CSV, Excel, Parquet and LIBSVM comes back, and other programs read it as usual."""

import csv
import datetime
import zipfile
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from arfftools.core.errors import DataError, Note, UsageError
from arfftools.core.table import Attribute, Table
from arfftools.formats.conversion import convert
from arfftools.formats.files import read, read_together, write, write_batches
from arfftools.prepare.diff import diff
from tests.formats.sheet_samples import columns, saved, tables, types

RICH = """% Credit: the lab
@relation rich
@attribute size numeric {2.5}
@attribute colour {unused,red,'?',1}
@attribute seen date 'dd/MM/yyyy HH:mm'
@attribute remark string
@attribute bag relational
  @attribute x numeric
  @attribute kind {b,a}
@end bag
@data
0.00000012,'?','31/01/2024 10:30',007,'1,a\\n2,b,{3}',{0.5}
?,?,?,?,?
1e300,1,'01/01/1500 00:00','=1+1',''
"""


@pytest.mark.parametrize(("ending", "examples"), [("csv", 80), ("tsv", 20), ("xlsx", 30)])
def test_any_table_comes_back_with_its_header(tmp_path, ending, examples):
    @settings(max_examples=examples)
    @given(tables())
    def check(table):
        write(table, path := tmp_path / f"data.{ending}")
        assert diff(table, read(path, like=table)).data == ()

    check()


@settings(max_examples=40)
@given(tables())
def test_any_table_comes_back_from_parquet_alone(tmp_path, table):
    write(table, path := tmp_path / "data.parquet")
    assert diff(table, read(path)).same


def test_parquet_keeps_the_whole_header(tmp_path):
    table = read(saved(tmp_path, RICH, "rich.arff")).with_class("colour")
    write(table, tmp_path / "copy.parquet")
    for path in (tmp_path / "copy.parquet", Path(__file__).with_name("rich-v1.parquet")):
        found = diff(table, copy := read(path))
        assert (found.same, found.remarks, copy.class_index) == (True, (), 1)


def test_parquet_from_elsewhere(tmp_path):
    noon = pl.Series([datetime.datetime(2024, 1, 2, 12), None]).dt.replace_time_zone("Asia/Tokyo")
    content = {
        "id": [2**53 + 1, 1],
        "n": [1, None],
        "ok": [True, False],
        "at": noon,
        "cost": [Decimal("0.10"), None],
    }
    pl.DataFrame(content).write_parquet(path := tmp_path / "a[1].parquet")
    assert columns(read(path)) == {
        "id": ["9007199254740993", "1"],
        "n": [1, None],
        "ok": ["true", "false"],
        "at": ["2024-01-02T03:00:00", None],
        "cost": [0.1, None],
    }
    assert types(read(path, types={"n": "nominal", "at": "string"}))[1:4] == ["nominal", "nominal", "string"]


@pytest.mark.parametrize("ending", ["parquet", "xlsx", "libsvm"])
@pytest.mark.parametrize("content", [b"", b"PAR1 PK nonsense", b"PK\x03\x04 cut short"])
def test_damaged_files_are_refused(tmp_path, ending, content):
    with pytest.raises(DataError, match=f"bad.{ending}"):
        read(saved(tmp_path, content, f"bad.{ending}"))


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_sheet_alone_keeps_values_weights_and_the_label_question_mark(tmp_path, ending):
    table = read(saved(tmp_path, RICH, "rich.arff"))
    with pytest.raises(DataError, match="relational"):
        write(table, path := tmp_path / f"copy.{ending}")
    write(table := table.select(range(4)), tmp_path / "flat.arff")
    with pytest.warns(Note, match="no place for .*label lists"):
        convert(tmp_path / "flat.arff", path)
    assert columns(read(path)) == columns(table)
    assert read(path).weights.tolist() == [0.5, 1, 1]


def test_csv_is_ordinary_and_formulas_are_guarded(tmp_path):
    labels = ("=1+1", "@SUM(A1)", "-2+3+cmd|' /C calc'!A0", "<=50K", "-", "@ann", "a,b", "-inf-5]")
    table = Table([Attribute("n"), Attribute.nominal("x", labels)], [[code, code] for code in range(8)])

    def written(**options):
        write(table, tmp_path / "a.csv", **options)
        return list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))

    assert written(guard_formulas=False) == [["n", "x"], *([str(n), text] for n, text in enumerate(labels))]
    assert [row[1] for row in written()[1:]] == [*(f"'{text}" for text in labels[:3]), *labels[3:]]
    assert columns(read(tmp_path / "a.csv")) == columns(table)


def test_csv_numbers_have_an_exponent_only_where_digits_would_mislead(tmp_path):
    spelled = ["-0", "0.0000001", "-0.0000000000000012345678901234568", "1e-16", "9007199254740991"]
    spelled += ["9.007199254740992e15", "1e22", "-Infinity"]
    write(Table([Attribute("x")], [[float(text)] for text in spelled]), path := tmp_path / "a.csv")

    assert path.read_text().split() == ["x", *spelled]
    assert read(path).column(0).tolist() == list(map(float, spelled))


def test_few_texts_and_many_are_quoted_alike(tmp_path):
    odd = ["", "?", "NA", " a", "a\x1f", "#1", "a;b", 'a"b', "Grand Total", "=1", "e\u0301", "é", "x" * 5000]
    lines = []
    for labels in (odd, [*odd, *(f"w{number}" for number in range(30_000))]):
        table = Table([Attribute("text", "string", tuple(labels))], np.arange(len(labels))[:, None])
        write(table, path := tmp_path / "a.csv")
        lines.append(path.read_text(encoding="utf-8").split("\n")[1 : len(odd) + 1])

    assert lines[0] == lines[1]
    assert [line for line in lines[0] if not line.startswith('"')] == odd[-2:]


def test_text_in_excel_stays_text_and_comments_survive(tmp_path):
    labels = ("=1+1", "007", "https://example.org", "{=A1}")
    table = Table([Attribute("=name", "string", labels)], [[0], [1], [2], [3]], comments=[" Credit"])
    write(table, path := tmp_path / "a.xlsx")
    with zipfile.ZipFile(path) as archive:
        sheet = archive.read("xl/worksheets/sheet1.xml").decode()
    assert (sheet.count('t="s"'), "<f" in sheet, "hyperlink" in sheet) == (5, False, False)
    assert read(path).comments == (" Credit",)
    with pytest.raises(DataError, match="32,767 characters"):
        write(table.replace(attributes=[replace(table.attributes[0], labels=("x" * 40_000,) * 4)]), path)


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return path


def test_workbook_as_people_make_it(tmp_path):
    rows = [
        ["Survey"],
        [],
        ["code", "mixed", "tiny", "typed", "day", "ok", "true number"],
        ["007", 1.5, 1.2e-12, "1.234,5", datetime.date(2024, 2, 1), True, 1.234],
        [12, "n.d.", "NA", "2.500", "2024-03-04", False, 2],
        ["Total", None, 1.2e-12, "3.734,5"],
    ]
    assert columns(read(workbook(tmp_path / "a.xlsx", notes=[["Read me"]], data=rows))) == {
        "code": ["007", "12"],
        "mixed": ["1.5", "n.d."],
        "tiny": [1.2e-12, None],
        "typed": [1234.5, 2500],
        "day": ["2024-02-01", "2024-03-04"],
        "ok": ["TRUE", "FALSE"],
        "true number": [1.234, 2],
    }


def test_several_sheets(tmp_path):
    small, large = [["a", "b"], [1, 2]], [["a", "b"], *[[3, 4]] * 9]
    with pytest.warns(Note, match="'train', 'test', the first is read"):
        assert len(read(workbook(tmp_path / "a.xlsx", train=large, test=small))) == 9
    path = workbook(tmp_path / "b.xlsx", cover=small, data=large)
    with pytest.raises(DataError, match="--sheet"):
        read(path)
    assert [len(read(path, sheet=sheet)) for sheet in ("data", 1)] == [9, 1]
    with pytest.raises(UsageError, match="did you mean 'data'"):
        read(path, sheet="Data")


def test_a_stray_cell_far_away_is_refused_before_it_fills_the_memory(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, 1)
        sheet.write(100_000, 16_000, 1)
    with pytest.raises(DataError, match="past the limit"):
        read(path)


def test_libsvm_agrees_with_scikit_learn(tmp_path):
    rng = np.random.default_rng(0)
    features, classes = (
        rng.normal(size=(20, 6)).round(5) * (rng.random((20, 6)) < 0.3),
        rng.choice([-1, 1], 20),
    )
    dump_svmlight_file(features, classes, str(tmp_path / "theirs.txt"), zero_based=False)
    table = read(tmp_path / "theirs.txt", class_attribute="last")
    assert (table.is_sparse, table.class_attribute.labels) == (True, ("-1", "1"))

    write(table, tmp_path / "ours.libsvm")
    back, labels = load_svmlight_file(tmp_path / "ours.libsvm", zero_based=False)
    np.testing.assert_array_equal(back.toarray(), features)
    np.testing.assert_array_equal(labels, classes)


def test_libsvm_files_share_a_width_and_return_to_a_header(tmp_path):
    paths = saved(tmp_path, "1 1:2\n0\n", "a.svm"), saved(tmp_path, "1 3:4 # remark\n", "b.svm")
    train, test = read_together(paths)
    assert (train.to_numpy().tolist(), test.to_numpy().tolist()) == ([[2, 0, 0, 1], [0] * 4], [[0, 0, 4, 1]])

    attributes = [Attribute.nominal("class", "yn"), Attribute("x"), Attribute.nominal("z", "abc")]
    write(table := Table(attributes, [[1, 0.5, 2], [0, np.nan, 0]], class_index=0), paths[0])
    assert diff(table, read(paths[0], like=table)).same


@pytest.mark.parametrize(
    "line", ["x 1:2", "1 2", "1 a:2", "1 2:3 2:4", "1 -1:3", "1 99999999999:1", "1,2 3:4"]
)
def test_bad_libsvm_lines_are_named(tmp_path, line):
    with pytest.raises(DataError, match="svm:2: "):
        read(saved(tmp_path, f"1 1:1\n{line}\n", "a.svm"))


@pytest.mark.parametrize("ending", ["csv", "parquet", "xlsx", "libsvm"])
def test_a_failure_midway_leaves_the_old_file(tmp_path, ending):
    def batches():
        yield Table([Attribute("x")], [[1]])
        raise DataError("midway")

    path = saved(tmp_path, "old", f"a.{ending}")
    with pytest.raises(DataError, match="midway"):
        write_batches(batches(), path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(("separator", "label"), [(";", "a"), ("\t", "0,5"), (",", "0,5")])
def test_three_decimals_come_back_where_decimal_commas_may_be_expected(tmp_path, separator, label):
    table = Table([Attribute("x"), Attribute.nominal("y", [label])], [[1.234, 0]])
    write(table, tmp_path / "a.csv", separator=separator)
    assert read(tmp_path / "a.csv").column("x").tolist() == [1.234]


@pytest.mark.parametrize("name", ["Na", "None", "NA", "-"])
def test_a_name_that_spells_a_missing_value_stays_a_name(tmp_path, name):
    table = Table([Attribute(name), Attribute.nominal("y", ["?"])], [[1.5, 0], [2.5, 0]])
    write(table, tmp_path / "a.csv")
    assert columns(read(tmp_path / "a.csv")) == {name: [1.5, 2.5], "y": ["?", "?"]}
