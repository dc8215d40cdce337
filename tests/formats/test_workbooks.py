"""What workbooks hold besides plain cells, in each of their formats."""

import datetime
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from arfftools.core.errors import DataError, Note
from arfftools.formats.files import read
from tests.formats.sheet_samples import columns, follow_hints
from tests.formats.workbook_samples import ods, xlsb, zipped

ROWS = [["code", "size"], ["007", 1.234], ["Köln", 2e-12]]


def xlsx(path, rows, *, style="dd/mm/yyyy", merge=None):
    """The last column has the number format `style`."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        if merge:
            sheet.merge_range(merge, "")
        for number, (*cells, last) in enumerate(rows):
            sheet.write_row(number, 0, cells)
            sheet.write(number, len(cells), last, book.add_format({"num_format": style}))
    return path


def plain_xlsx(path, rows):
    return xlsx(path, rows, style="0.0")


def edited(path, old, new):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in content for content in members.values())
    return zipped(path, {name: content.replace(old, new) for name, content in members.items()})


@pytest.mark.parametrize(("ending", "make"), [("xlsx", plain_xlsx), ("xlsb", xlsb), ("ods", ods)])
def test_each_zipped_format_is_read_and_its_checksums_are_verified(tmp_path, ending, make):
    path = edited(make(tmp_path / f"a.{ending}", ROWS), b"", b"")
    assert columns(read(path)) == {"code": ["007", "Köln"], "size": [1.234, 2e-12]}
    name = "code".encode("utf-16-le" if ending == "xlsb" else "utf-8")
    path.write_bytes(path.read_bytes().replace(name, name.upper()))
    with pytest.raises(DataError, match="fails its checksum"):
        read(path)


def test_an_old_xls_with_zero_bytes_in_its_names():
    assert columns(read(Path(__file__).with_name("padded-names.xls"), sheet="data")) == {
        "kind": ["Köln", "Köln"],
        "size": [1.234, 2.234],
        "day": ["2024-02-01", "2024-02-02"],
        "worked": [64_800, 129_600],
    }


def test_a_merged_label_is_in_each_of_its_rows(tmp_path):
    path = xlsx(
        tmp_path / "a.xlsx", [["kind", "n"], ["a", 1], [None, 2], [None, 3]], style="0", merge="A2:A3"
    )
    merged = ('office:value-type="string" table:number-rows-spanned="2"', "a")
    other = ods(tmp_path / "a.ods", [["kind", "n"], [merged, 1], [None, 2], ["", 3]])
    assert columns(read(path)) == columns(read(other)) == {"kind": ["a", "a", None], "n": [1, 2, 3]}


@pytest.mark.parametrize("style", ["[h]:mm", "h:mm"])
def test_durations_are_seconds(tmp_path, style):
    path = xlsx(tmp_path / "a.xlsx", [["n", "x"], [1, 0.5], [2, 1.5625], [3, 2]], style=style)
    times = [
        (f'office:value-type="time" office:time-value="PT{time}M00S"', "")
        for time in ("12H00", "37H30", "48H00")
    ]
    other = ods(tmp_path / "a.ods", [["n", "x"], *enumerate(times)])
    assert columns(read(path))["x"] == columns(read(other))["x"] == [43_200, 135_000, 172_800]


def test_dates_that_a_spreadsheet_has_half_swapped(tmp_path, cli):
    rows = [["n", "x"], [1, datetime.date(2024, 1, 2)], [2, "13/02/2024"]]
    found = follow_hints(cli, xlsx(tmp_path / "a.xlsx", rows))
    assert {option: columns(table)["x"] for option, table in found.items()} == {
        "--repair": ["2024-02-01", "2024-02-13"],
        "--date x": ["2024-01-02", "2024-02-13"],
    }
    assert len(read(xlsx(tmp_path / "a.xlsx", [*rows, [3, datetime.date(2024, 1, 20)]]))) == 3


@pytest.mark.parametrize("result", [b"<v>0</v>", b"<v />", b""])
def test_a_formula_without_its_result_stops_until_it_has_one(tmp_path, result):
    def with_result(value):
        return edited(
            plain_xlsx(tmp_path / "a.xlsx", [["a", "b"], [1, "=A2+1"]]), b"</f><v>0</v>", b"</f>" + value
        )

    with pytest.raises(DataError, match=r"B2(.|\n)*save it once"):
        read(with_result(result))
    assert columns(read(with_result(b"<v>2</v>")))["b"] == [2]


def test_new_errors_are_missing_and_an_inflated_range_is_ignored(tmp_path):
    path = edited(plain_xlsx(tmp_path / "a.xlsx", ROWS), b'ref="A1:B3"', b'ref="A1:XFD1048576"')
    edited(path, b"><v>1.234</v>", b' t="e"><v>#SPILL!</v>')
    assert columns(read(path))["size"] == [None, 2e-12]


@pytest.mark.parametrize("others", [[1, 2], ["a", "b"]])
def test_an_error_cell_is_missing_and_a_note_names_it(tmp_path, others):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["id", 1, 2, 3])
        sheet.write_column(0, 1, ["x", *others])
        sheet.write_formula(3, 1, "=1/0", None, "#DIV/0!")
    with pytest.warns(Note, match="row 4: '#DIV/0!' in column 'x' is read as a missing value"):
        assert columns(read(path))["x"] == [*others, None]
    assert columns(read(path, types={"x": "string"}))["x"][2] == "#DIV/0!"


def test_a_zip_directory_that_points_nowhere_is_our_own_error(tmp_path):
    path = plain_xlsx(tmp_path / "a.xlsx", ROWS)
    path.write_bytes(path.read_bytes()[:-3] + b"\x82\0\0")
    with pytest.raises(DataError, match="cannot read as a workbook"):
        read(path)
