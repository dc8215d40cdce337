"""Column types from whole columns, with nothing damaged and nothing guessed."""

import math

import pytest

from arfftools.core.errors import DataError, Note, UsageError
from arfftools.formats.files import read
from tests.formats.sheet_samples import columns, saved, types


def column_of(folder, cells, separator=",", **options):
    quoted = [f'"{cell}"' if separator in cell else cell for cell in cells]
    lines = [f"n{separator}x", *(f"{row}{separator}{cell}" for row, cell in enumerate(quoted))]
    return columns(read(saved(folder, "\n".join(lines)), **options))["x"]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["0.00000012", "1e-7", "+3", ".5", "5."], [1.2e-7, 1e-7, 3, 0.5, 5]),
        (["0.1234567890123456789", "9007199254740991"], [0.1234567890123456789, 2**53 - 1]),
        (["inf", "-Infinity", "NaN"], [math.inf, -math.inf, None]),
        (["1", "", "?", "NA", "n/a", "null", "-", "None", "#DIV/0!"], [1, *[None] * 8]),
        (["1.234", "5.678"], [1.234, 5.678]),
        (["1,234", "1,234.5"], [1234, 1234.5]),
        (["1,234", "1,234,567", "12,34,567"], [1234, 1234567, 1234567]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1 234", "1\xa0234.5", "1'234"], [1234, 1234.5, 1234]),
        (["$1,200.50", "-$3", "($4)", "5"], [1200.5, -3, -4, 5]),
        (["7.1%", "50 %", "0"], [0.071, 0.5, 0]),
        (["\N{MINUS SIGN}1.5", "(2.5)", "3.5-", "\N{FULLWIDTH DIGIT SEVEN}"], [-1.5, -2.5, -3.5, 7]),
        (["", "?"], [None, None]),
    ],
)
def test_numbers(tmp_path, cells, numbers):
    assert column_of(tmp_path, cells) == numbers


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12"],
        ["9007199254740993", "1"],
        ["+4915112345678", "+4915112345679"],
        ["10.100.200.100", "192.168.100.200"],
        ["1.2.10", "2.3.11"],
        ["(1)", "(2)"],
        ["$5", "€5"],
        ["5%", "0.5"],
        ["1.5", "1,5"],
        ["1-2", "3-4"],
        ["10:30", "11:45"],
        ["None", "Some"],
        ["-", "+"],
        ["NA", "DE", "FR"],
        ["Red", "red", "RED"],
        ["2024-02-30", "2024-01-01"],
        ["13/01/2024", "01/13/2024"],
    ],
)
def test_what_only_looks_like_a_number_or_date_keeps_its_spelling(tmp_path, cells):
    assert column_of(tmp_path, cells) == cells


def test_missing_words_among_labels(tmp_path):
    assert column_of(tmp_path, ["red", "NA", "?", "", '"?"', '"NA"']) == ["red", None, None, None, "?", "NA"]
    assert column_of(tmp_path, ["red", "NA", "-999"], missing=["-999"]) == ["red", "NA", None]
    assert column_of(tmp_path, ["1", "-999"], missing=["-999"]) == [1, None]
    from_r = read(saved(tmp_path, '"n","x"\n1,"red"\n2,NA\n3,"NA"\n4,""\n5,"?"\n'))
    assert columns(from_r)["x"] == ["red", None, "NA", None, None]


@pytest.mark.parametrize(("cell", "separator"), [("1,234", ","), ("1,234", ";"), ("1.234", ";")])
def test_a_mark_that_may_be_decimal_or_thousands_is_never_guessed(tmp_path, cell, separator):
    with pytest.raises(DataError, match=rf"csv:3: '{cell}' in column 'x'(.|\n)*--decimal"):
        column_of(tmp_path, ["7", cell], separator)
    assert column_of(tmp_path, ["7", cell], separator, decimal=cell[1]) == [7, 1.234]
    assert column_of(tmp_path, ["7", cell], separator, decimal=".,".replace(cell[1], "")) == [7, 1234]


def test_other_columns_settle_a_doubt(tmp_path):
    table = read(saved(tmp_path, "a;b;c;d\n1.234;0,5;01/02/2024;13/02/2024\n"))
    assert columns(table) == {"a": [1234], "b": [0.5], "c": ["2024-02-01"], "d": ["2024-02-13"]}


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (["2024-01-31", "2024/1/2"], ["2024-01-31", "2024-01-02"]),
        (["31/01/2024", "01/02/2024"], ["2024-01-31", "2024-02-01"]),
        (["1/31/24", "1/2/68"], ["2024-01-31", "1968-01-02"]),
        (["01.02.2024", "NA"], ["2024-02-01", None]),
        (["3 Feb 2024", "March 4, 2024", "05-Apr-24"], ["2024-02-03", "2024-03-04", "2024-04-05"]),
        (["2024-01-02 03:04", "1/31/2024 12:05:06 AM"], ["2024-01-02T03:04:00", "2024-01-31T00:05:06"]),
        (
            ["2024-01-02T03:04:05.5Z", "2024-01-02T03:04:05+05:30"],
            ["2024-01-02T03:04:05.500", "2024-01-01T21:34:05"],
        ),
    ],
)
def test_dates(tmp_path, cells, dates):
    assert column_of(tmp_path, cells) == dates


def test_day_or_month_first_is_never_guessed(tmp_path):
    with pytest.raises(DataError, match=r"'01/02/2024'(.|\n)*--day-first"):
        column_of(tmp_path, ["01/02/2024"])
    assert column_of(tmp_path, ["01/02/2024"], day_first=True) == ["2024-02-01"]
    assert column_of(tmp_path, ["01/02/2024"], day_first=False) == ["2024-01-02"]


def test_date_options(tmp_path):
    assert column_of(tmp_path, ["2024-07-01 12:00"], zone="Europe/Berlin") == ["2024-07-01T10:00:00"]
    assert column_of(tmp_path, ["31/12/24"], century=1900) == ["1924-12-31"]
    assert column_of(tmp_path, ["20240131"], types={"x": "date yyyyMMdd"}) == ["2024-01-31"]
    assert column_of(tmp_path, ["24/01/15"], types={"x": "date yy/MM/dd"}) == ["2024-01-15"]


def test_texts_that_repeat_are_nominal_and_others_strings(tmp_path):
    rows = [f"id{n},{'zyx'[n % 3]},{n % 2},{n % 2}" for n in range(60)]
    path = saved(tmp_path, "\n".join(["id,group,flag,class", *rows]))
    assert types(read(path)) == ["string", "nominal", "numeric", "numeric"]
    assert read(path).attributes[1].labels == ("z", "y", "x")
    assert read(path, class_attribute="last").class_attribute.labels == ("0", "1")
    assert read(path, class_attribute="id").class_attribute.is_nominal
    assert types(read(path, types={"flag": "nominal", "*": "string"})) == [
        "string",
        "string",
        "nominal",
        "string",
    ]
    with pytest.raises(UsageError, match="did you mean 'flag'"):
        read(path, types={"flg": "nominal"})


def test_numbers_as_labels(tmp_path):
    assert column_of(tmp_path, ["1.10", "1.1"], types={"x": "nominal"}) == ["1.10", "1.1"]
    assert column_of(tmp_path, ["1", "0", "1.0", "0", "NA"], class_attribute="x") == [
        "1",
        "0",
        "1",
        "0",
        None,
    ]


def test_twenty_thousand_labels(tmp_path):
    table = read(saved(tmp_path, "x\n" + "".join(f"w{n % 20_000}\n" for n in range(40_000))))
    assert len(table.class_attribute.labels) == 20_000
    assert columns(table)["x"][-1] == "w19999"


def test_one_word_at_the_end_makes_a_column_text_and_is_named(tmp_path):
    cells = [*map(str, range(3000)), "about 5"]
    with pytest.warns(Note, match="line 3002: 'about 5' in column 'x' is not a number"):
        assert column_of(tmp_path, cells) == cells
    with pytest.raises(DataError, match="line 3002: 'about 5' is not a number"):
        column_of(tmp_path, cells, types={"x": "numeric"})
    assert column_of(tmp_path, cells, types={"x": "numeric"}, repair=True)[-2:] == [2999, None]


@pytest.mark.parametrize(
    ("cells", "message"),
    [(["yes", "no", "Yes"], "both 'yes' and 'Yes'"), (["5 kg", "7 kg"], "has a unit"), (["5%"], "fraction")],
)
def test_surprises_are_noted(tmp_path, cells, message):
    with pytest.warns(Note, match=message):
        column_of(tmp_path, cells)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("-R$ 1.234,50", -1234.5),
        ("1 234,50 kr", 1234.5),
        ("kr. 1.234,50", 1234.5),
        ("12,50 zł", 12.5),
        ("2024. 05. 23.", "2024-05-23"),
        ("23MAY2024:00:00:01", "2024-05-23T00:00:01"),
        ("2024/05/22 8:00:00 PM EDT", "2024-05-23"),
        ("kr12", "kr12"),
    ],
)
def test_amounts_and_dates_of_other_locales_and_programs(tmp_path, cell, value):
    assert columns(read(saved(tmp_path, f"x;n\n{cell};1\n")))["x"] == [value]
