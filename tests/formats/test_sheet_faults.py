"""Sheets that once were misread. Each gives the right table, or stops with a hint that works."""

import re
import shlex
import warnings

import numpy as np
import polars as pl
import pytest

import arfftools
from arfftools.core.errors import DataError, Note, UsageError
from arfftools.formats.files import read, read_together, write
from tests.formats.sheet_samples import SAVERS, columns, follow_hints, saved, types

FIRMS = "company,staff,revenue,sector\nNorthfield,86,380,oil\nBrightwell,67,241,oil\nEastgate,32,132,oil\n"


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (FIRMS + "Total,101,263,\n", 4),
        (FIRMS + "Total,185,753,oil\n", 4),
        (FIRMS + "Average,60,250,\n", 4),
        (FIRMS + "Note to self,,,\n", 4),
        (FIRMS + "Created Equal Ltd,,,\n", 4),
        (FIRMS + "#1 Oil,1,2,oil\n", 4),
        (FIRMS + "Total,185,753,\n", 3),
        (FIRMS + "Total,185,251,\nAverage,61.7,251,\n", 3),
        (FIRMS + "\nFigures are in millions,,,\nSource:,the lab,,\n", 3),
        (FIRMS.replace("\n", "\n\n") + "Ann Lee,,,\n", 4),
        (FIRMS + "Total,185,753,\n\nNotes\n1 a note\n", 3),
        ("grade,points\npoor,1\ngood,3\naverage,2\n", 3),
        ("firm,n\nShell,5\nBP,7\nTotal,12\nEni,3\n", 4),
        ("land,sex,n\nPeru,m,1\nPeru,f,2\nPeru,Total,3\nChad,m,2\nChad,f,2\nChad,Total,4\n", 6),
        ("area,shop,n\nN,a,1\nN,b,2\nN,Subtotal,3\nS,c,4\nS,Subtotal,4\nTotal,,7\n", 3),
        ("id,a,b\n,n.d.,n.d.\n1,2,3\n2,3,4\n", 3),
        ("name,size\n,(pending)\nBo,2\nCy,3\n", 3),
        ("name,size,mass\n-,[cm],(kg)\nBo,2,1\nCy,3,1\n", 2),
        ("name,size,mass,n\n,-,-,\nBo,2,1,4\nCy,3,1,4\n", 2),
        ("id,grade,score\nS1,K,absent\nS2,1,18\nS3,2,17\nS4,3,4\n", 4),
        ("5.1,n.d.,1.4,0.2,3\n4.9,3,1.4,0.2,1\n4.7,3.2,1.3,0.2,2\n", 3),
    ],
)
def test_only_what_is_proven_not_to_be_data_is_left_out(tmp_path, content, rows):
    assert len(read(saved(tmp_path, content))) == rows


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("region,0-14,65+\nNorth,120,130\nSouth,150,90\n", {"0-14": [120, 150], "65+": [130, 90]}),
        ("# of rooms,% share\n3,1\n4,2\n", {"# of rooms": [3, 4], "% share": [1, 2]}),
        ("# a,b\n1.000000000000000000e+00,2.000000000000000000e+00\n", {"a": [1]}),
        ("# a b\n1 2\n3 4\n", {"a": [1, 3], "b": [2, 4]}),
        ("nick,n\n'Tiny',1\nBig Joe,2\n\x01x,3\n'=1,4\n", {"nick": ["'Tiny'", "Big Joe", "\x01x", "'=1"]}),
        ("month,n\n1949-01,112\n1949-02,118\n", {"month": ["1949-01-01", "1949-02-01"]}),
        ("month,n\nJan 2024,1\nSept 2024,2\n", {"month": ["2024-01-01", "2024-09-01"]}),
        ("season,n\n2001-02,1\n2002-03,2\n", {"season": ["2001-02", "2002-03"]}),
        ("day,n\n99/01/31,1\n98/12/30,2\n", {"day": ["1999-01-31", "1998-12-30"]}),
        ("day,n\n2024-01-30,1\n45322,2\n", {"day": ["2024-01-30", "2024-01-31"]}),
        ("ok,n\nTrue,1\nTRUE,2\nfalse,3\n", {"ok": ["True", "True", "false"]}),
        ('"mass" "doors"\n"car one" 21 4\n"van" 18.1 5\n', {"att1": ["car one", "van"], "doors": [4, 5]}),
        ('"mass","doors"\n"car",21,4\n"van",18.1,5\n', {"att1": ["car", "van"], "doors": [4, 5]}),
        ("mass\tdoors\ncar\t21\t4\nvan\t18.1\t5\n", {"att1": ["car", "van"], "doors": [4, 5]}),
        (
            '18.0   8   307.0   130.0\t"large saloon"\n25.0   4   98.00   ?    \t"small car"\n',
            {"att1": [18, 25], "att4": [130, None], "att5": ["large saloon", "small car"]},
        ),
    ],
)
def test_read_as_written(tmp_path, content, expected):
    assert columns(read(saved(tmp_path, content, "data.txt"))).items() >= expected.items()


# For each file, what its column x holds under each option that the error names.
DOUBTS = {
    "x,n,m\na,1,2\nb,3,4\nTotal,4,9\n": {
        "--skip-footer 0": ["a", "b", "Total"],
        "--skip-footer 1": ["a", "b"],
    },
    "x,n,m\na,1,2\nNote: b,,\n": {"--skip-footer 0": ["a", "Note: b"], "--skip-footer 1": ["a"]},
    'n\tx\nham\t"Keep\nspam\tWin\nham\tsaid"\n': {
        "--no-quotes": ['"Keep', "Win", 'said"'],
        "--quotes": ["Keep\nspam\tWin\nham\tsaid"],
    },
    'n,x\n1,"Keep\n2,said"\n': {"--no-quotes": ['"Keep', 'said"'], "--quotes": ["Keep\n2,said"]},
    'n,x\n1,"open\n2,b\n': {"--no-quotes": ['"open', "b"]},
    'boxes,x\n"1,2","1,234"\n"2,4",987\n': {"--decimal ,": [1.234, 987], "--decimal .": [1234, 987]},
    "n\tx\n1\t1,2\n2\t3\n": {"--decimal ,": [1.2, 3], "--decimal .": ["1,2", "3"]},
    'a,x\n"5,2","1,234"\n': {"--decimal ,": [1.234], "--decimal .": [1234]},
    "x\n24/01/02\n24/01/11\n": {
        "--date x=yy/MM/dd": ["2024-01-02", "2024-01-11"],
        "--day-first": ["2002-01-24", "2011-01-24"],
    },
    "x\n24/01/02 10:30\n24/01/11 09:00\n": {
        "--date x=yy/MM/dd": ["2024-01-02T10:30:00", "2024-01-11T09:00:00"],
        "--day-first": ["2002-01-24T10:30:00", "2011-01-24T09:00:00"],
    },
    "x\n01/02/2024\n": {"--day-first": ["2024-02-01"], "--month-first": ["2024-01-02"]},
    "x\n31/12/49\n31/12/50\n": {
        "--century 1900": ["1949-12-31", "1950-12-31"],
        "--century 1950": ["2049-12-31", "1950-12-31"],
    },
}


@pytest.mark.parametrize("content", DOUBTS)
def test_a_doubt_stops_and_each_option_that_it_names_works(tmp_path, cli, content):
    found = follow_hints(cli, saved(tmp_path, content))
    assert {option: columns(table)["x"] for option, table in found.items()} == DOUBTS[content]


@pytest.mark.parametrize("name", ["date", "Order date", "joined", "created_at"])
def test_serial_numbers_under_the_name_of_a_date(tmp_path, cli, name):
    found = follow_hints(cli, saved(tmp_path, f"{name},n\n45322,1\n45323.5,2\n"))
    assert [columns(table)[name] for table in found.values()] == [
        ["2024-01-31", "2024-02-01T12:00:00"],
        [45322, 45323.5],
    ]


@pytest.mark.parametrize(
    ("content", "remark", "cells"),
    [
        ("x,n\nNA,65\nGrvl,NA\n", "is read as missing", ["NA", "Grvl"]),
        ("x,n\nNA,1\nDE,2\n", "is kept as a label", [None, "DE"]),
        ("x,n\n1,1\n2,2\nabout 5,3\n", "is not a number", [1, 2, None]),
        ("x,n\n2024-01-02,1\n2024-01-03,1\nsoon,3\n", "is not a date", ["2024-01-02", "2024-01-03", None]),
        ("eu,x\n31/01/2024,01/02/2024\n", "in column 'x' is read day-first, as column 'eu'", None),
        ("x,n\n2024-01-02 03:04:05.6789,1\n", "rounded", ["2024-01-02 03:04:05.6789"]),
        ("x,n\na,1\nb,2\nTotal,3\n", "as a total", ["a", "b", "Total"]),
        ("x,n\na,1\nb,2\nTotal,9\n", "labelled like a total", ["a", "b"]),
        ("x,n\na,1\n\nSource: lab,\n", "as a remark", ["a", "Source: lab"]),
        ("x,n\n,kg\na,1\n", "left out as units", [None, "a"]),
    ],
)
def test_the_option_that_a_note_names_works(tmp_path, cli, content, remark, cells):
    path, out = saved(tmp_path, content), tmp_path / "out.arff"
    with pytest.warns(Note, match=remark) as notes:
        read(path)
    told = next(str(each.message) for each in notes if remark in str(each.message))
    option = re.search(r"; (--\S+(?: \S+)?(?: --repair)?) (keeps|makes|says|leaves)", told)[1]
    assert cli("convert", path, out, *shlex.split(option), *["--string", "eu"] * (not cells)).code == 0
    assert columns(read(out))["x"] == (cells or ["2024-01-02"])


def test_one_note_counts_all_the_columns_that_it_concerns(tmp_path):
    with pytest.warns(Note) as notes:
        read(saved(tmp_path, "a,b,c,d,e,f,g\n" + ",".join(["5%"] * 7)))
    assert ["7 columns in all" in str(each.message) for each in notes] == [True]


@pytest.mark.parametrize(
    ("train", "test", "options", "cells"),
    [
        ('x,y\n"1.234,5",a\n', "x,y\n2.250,a\n1.100,a\n", {}, [2250, 1100]),
        ('x,y\n"1,234.5",a\n', 'x,y\n"2,250",a\n', {}, [2250]),
        ("x;y\n1,5;a\n", "x,y\n2.5,a\n", {}, [2.5]),
        ("x;y\n1.234;a\n", "x;y\n2.250;a\n", {"decimal": ","}, [2250]),
        ("x,y\n01/31/2024,a\n", "x,y\n01/02/2024,a\n", {}, ["2024-01-02"]),
        ("x,y\n31/12/24,a\n", "x,y\n01/02/25,a\n", {"century": 1900}, ["1925-02-01"]),
        ("x,y\n2024-01-30,a\n", "x,y\n45322,a\n", {}, ["2024-01-31"]),
        ("x,y\n5%,a\n", "x,y\n0.07,a\n", {}, [0.07]),
        ("x,y\nNA,a\nGrvl,a\n", "x,y\nNA,a\n", {"types": {"x": "nominal"}}, ["NA"]),
    ],
)
def test_a_spelling_holds_across_files_and_stays_with_the_header(tmp_path, train, test, options, cells):
    train, test = saved(tmp_path, train, "train.csv"), saved(tmp_path, test, "test.csv")
    assert columns(read_together([train, test], **options)[1])["x"] == cells
    assert columns(read_together([test, train], **options)[0])["x"] == cells
    assert columns(read(test, like=read(train, **options)))["x"] == cells


def test_a_file_from_another_program_does_not_borrow_the_decimal_comma(tmp_path):
    train = read(saved(tmp_path, "x;y\n1,5;0,5\n"))
    with pytest.raises(DataError, match="--decimal"):
        read(saved(tmp_path, "x,y\n2.253,0.5\n"), like=train)


def test_our_own_csv_comes_back_under_a_header_that_recalls_commas(tmp_path):
    table = read(saved(tmp_path, "x;n\n1,234;1\n7;2\n"), decimal=",")
    write(table, path := tmp_path / "copy.csv")
    assert columns(read(path, like=table))["x"] == [1.234, 7]


@pytest.mark.parametrize(("first", "second"), [("5%", "7"), ("7", "5%")])
def test_percent_does_not_meet_plain_numbers(tmp_path, first, second):
    paths = saved(tmp_path, f"x,y\n{first},a\n", "a.csv"), saved(tmp_path, f"x,y\n{second},a\n", "b.csv")
    for reading in (lambda: read_together(paths), lambda: read(paths[1], like=read(paths[0]))):
        with pytest.raises(DataError, match=r"unit(.|\n)*--numeric x"):
            reading()
    assert sorted(table.column("x")[0] for table in read_together(paths, types={"x": "numeric"})) == [0.05, 7]


def test_a_string_column_is_exactly_what_the_file_has(tmp_path):
    cells = ["1.10", "2E5", "NA", "?", " a ", "007", "e\u0301"]
    path = saved(tmp_path, "id,n\n" + "".join(f"{cell},1\n" for cell in [*cells, ""]))
    table = read(path, types={"id": "string"})
    assert columns(table)["id"] == [*cells, None]
    assert columns(read(path, like=table.without(["id"]), keep_extra=True))["id"] == [*cells, None]


@pytest.mark.parametrize("name", ["a.csv", "a.arff"])
def test_a_mistyped_zone_is_refused_even_without_dates(tmp_path, name):
    write(read(saved(tmp_path, "x\n1\n")), tmp_path / name)
    with pytest.raises(UsageError, match="not a time zone"):
        read(tmp_path / name, zone="Europe/Prais")


def test_a_frames_text_is_typed_by_the_same_rules():
    frame = pl.DataFrame({"x": ["1.234,5", "2.250", None], "day": ["31/01/2024", "01/02/2024", "NA"]})
    table = arfftools.from_polars(frame, types={"x": "numeric", "day": "date"})
    assert columns(table) == {"x": [1234.5, 2250, None], "day": ["2024-01-31", "2024-02-01", None]}


NAMES = ["Total", "total", "average", "Mean", "Sum", "Grand Total", "North Total", "Total Recall", "Subtotal"]
NAMES += [
    "#1",
    "# two",
    "% x",
    "//x",
    "'tis",
    "Note to self",
    "Source Code",
    "*NSYNC fans",
    "kg",
    "name",
    "Bo",
]
NAMES += ["a, b", 'say "hi"', "x;y", "two\nlines", "(3 rows)", "Köln", "End of Days", "=1", ""]


@pytest.mark.parametrize("seed", range(8))
def test_awkward_real_rows_come_back_however_the_table_is_saved(tmp_path, seed):
    rng, stops = np.random.default_rng(seed), 0
    warnings.simplefilter("ignore", Note)
    for _ in range(60):
        count = rng.integers(3, 12)
        expected = {
            "name": [str(name) or None for name in rng.choice(NAMES, count)],
            "staff": [None if rng.random() < 0.2 else float(n) for n in rng.integers(1, 5000, count)],
            "rate": [
                None if rng.random() < 0.2 else n / 100 for n in rng.integers(1, 90_000, count).tolist()
            ],
            "class": [str(label) or None for label in rng.choice(["yes", "no", "Total", ""], count)],
        }
        rows = [row for row in zip(*expected.values(), strict=True) if row != (None,) * 4]
        path = SAVERS[rng.integers(len(SAVERS))](tmp_path, [tuple(expected), *rows], rng)
        try:
            table = read(path)
        except DataError:
            stops += 1
        else:
            assert list(zip(*columns(table).values(), strict=True)) == rows, path.read_bytes()
            assert (table.names, types(table)[1:3]) == (list(expected), ["numeric"] * 2)
    assert stops <= 2


def test_a_saved_model_remembers_the_spelling(tmp_path, cli):
    rows = 'x,day,y\n"1.234,5",1/31/2024,big\n"2.000,5",1/30/2024,big\n2,1/29/2024,low\n3,1/28/2024,low\n'
    train, new = saved(tmp_path, rows, "train.csv"), saved(tmp_path, "x,day\n2.250,01/02/2024\n", "new.csv")
    assert cli("classify", "IBk", "-t", train, "-x", 2, "-d", tmp_path / "model").code == 0
    assert cli("predict", "-l", tmp_path / "model", new, "-o", tmp_path / "out.arff").code == 0
    found = columns(read(tmp_path / "out.arff"))
    assert (found["x"], found["day"], found["predicted"]) == ([2250], ["2024-01-02"], ["big"])
