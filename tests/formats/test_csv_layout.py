"""A CSV file as people really save it gives the table that a clean one does, or a message."""

import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arfftools.core.errors import ArffToolsError, DataError, Note
from arfftools.core.joining import concatenate
from arfftools.formats.files import read, read_batches
from arfftools.formats.sheets import sheet
from tests.formats.sheet_samples import columns, saved

CLEAN = "name,height,count,city\nAnn,1.75,3,Köln\nBo,1.6,12,Paris\nCy,1.825,7,Köln\n"
EXPECTED = {
    "name": ["Ann", "Bo", "Cy"],
    "height": [1.75, 1.6, 1.825],
    "count": [3, 12, 7],
    "city": ["Köln", "Paris", "Köln"],
}
HEADER, BODY = CLEAN.split("\n", 1)
VARIANTS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.strip(),
    "ctrl-z": CLEAN + "\x1a",
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows-1252": CLEAN.encode("cp1252"),
    "excel's unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "decomposed accent": CLEAN.replace("ö", "o\u0308", 1),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "pipes": CLEAN.replace(",", "|"),
    "blanks": CLEAN.replace(",", "   "),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "padded": CLEAN.replace(",", " , "),
    "all quoted": '"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "blank before quotes": CLEAN.replace(",Paris", ', "Paris" '),
    "weka's quotes": CLEAN.replace("Paris", "'Paris'"),
    "title": "Survey of 2024\n\n" + CLEAN,
    "title with commas": "Survey, wave 2, final\n\n" + CLEAN,
    "padded title": "Survey,,,\n,,,\n" + CLEAN,
    "title directly above": "Survey\n" + CLEAN,
    "export details": "Source:,the lab,,\nYear:,2024,,\n" + CLEAN,
    "comments": "# a, b, c, d\n# more\n" + CLEAN.replace("Bo,", "# aside\nBo,"),
    "groups": "Person,Figures,,\n" + CLEAN,
    "repeated groups": "Person,Figures,Figures,Person\n" + CLEAN,
    "units": f"{HEADER}\n,m,pieces,\n{BODY}",
    "ruled line": f"{HEADER}\n----,------,-----,----\n{BODY}",
    "psql": f"{HEADER}\n----+------+-----+----\n{BODY}(3 rows)\n".replace(",", " | "),
    "markdown": "|" + f"{HEADER}\n---,--:,--:,:--\n{BODY.strip()}|".replace(",", "|").replace("\n", "|\n|"),
    "qualtrics": f'{HEADER}\nWho?,How tall?,How many?,Where?\n"{{""ImportId"":1}}",Q2,Q3,Q4\n{BODY}',
    "blank rows": "\n\n" + CLEAN.replace("\nBo", "\n,,,\n  \nBo") + "\n,,,\n",
    "blank columns": "," + CLEAN.replace("\n", ",,\n,"),
    "rows end in a comma": f"{HEADER}\n{BODY.replace(chr(10), ',' + chr(10))}",
    "header ends in a comma": f"{HEADER},\n{BODY}",
    "total": CLEAN + "Total,5.175,22,\n",
    "total and source": CLEAN + "Mean,1.725,,\n\nSource: the lab, 2024\n",
    "row count": CLEAN + "(3 rows)\n",
    "repeated header": CLEAN.replace("Cy", f"{HEADER}\nCy"),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_messy_file_gives_the_clean_table(tmp_path, variant):
    assert columns(read(saved(tmp_path, VARIANTS[variant], "Data.CSV"))) == EXPECTED


@pytest.mark.parametrize(
    "top",
    [
        "Start,Q1,Q2\nStart Date,Your age?,Your height?",
        '"TIMESTAMP","RECORD","Batt"\n"TS","RN","Volts"\n"","","Min"',
        "Price,Close,High\nTicker,AAPL,AAPL\nDate,,",
        ",x,x\n,mean,std\nday,,",
        "Start,Which?,\n,First,Second",
    ],
)
def test_further_headings_under_the_names_are_left_out(tmp_path, top):
    body = "".join(f"\n2024-01-0{n},{n},{n}.5" for n in range(1, 5))
    table = read(saved(tmp_path, top + body))
    assert [each.type for each in table.attributes] == ["date", "numeric", "numeric"]
    assert table.column(2).tolist() == [1.5, 2.5, 3.5, 4.5]


@pytest.mark.parametrize(
    ("top", "names"),
    [
        (",h,h\n,mean,max\ncity,,", ["city", "h mean", "h max"]),
        (",h,h\nk,x,y\ncity,,", ["city", "h x", "h y"]),
        (",,h,w\n,,x,x\na,b,,", ["a", "b", "h x", "w x"]),
    ],
)
def test_the_levels_of_names_that_pandas_writes_are_joined(tmp_path, top, names):
    body = "".join(f"\n{f'{label},' * (len(names) - 2)}{n},{n}.5" for n, label in enumerate("pqrs"))
    table = read(saved(tmp_path, top + body))
    assert table.names == names
    assert table.column(-1).tolist() == [0.5, 1.5, 2.5, 3.5]


@pytest.mark.parametrize(
    "first", ["Al,absent,absent,absent,", "Al,absent,ill,,was away", "Bo,none,few,many,", "+++,++,+,-,"]
)
def test_a_first_row_with_words_among_figures_stays(tmp_path, first):
    assert len(read(saved(tmp_path, f"who,a,b,c,\n{first}\n" + "Bo,1,2,3,\n" * 4))) == 5


@pytest.mark.parametrize("top", ["Model,MSO\nPoints,3\n\n", "[Header]\nSlit,1.0\nMode,fast\n[Data]\n"])
def test_an_instruments_settings_above_two_columns_are_comments(tmp_path, top):
    table = read(saved(tmp_path, f"{top}time,volts\n" + "1,0.5\n" * 4))
    assert columns(table) == {"time": [1] * 4, "volts": [0.5] * 4}


def test_title_is_noted_and_kept_as_a_comment(tmp_path):
    with pytest.warns(Note, match="Survey of 2024"):
        assert read(saved(tmp_path, VARIANTS["title"])).comments == (" Survey of 2024",)


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("1,2,3\n4,5,6\n", ["att1", "att2", "att3"], 2),
        ("0,1,2\n3,4,5\n", ["att1", "att2", "att3"], 2),
        ("5.1,3.5,setosa\n4.9,3,setosa\n", ["att1", "att2", "att3"], 2),
        ("1,,,\n1,2,3,4\n5,6,7,8\n", ["att1", "att2", "att3", "att4"], 3),
        ("Ann,,,\nBo,2,3,4\nCy,6,7,8\n", ["att1", "att2", "att3", "att4"], 3),
        ("?,2,a\n1,2,a\n3,4,b\n", ["att1", "att2", "att3"], 3),
        ("y,n,dem\nn,n,rep\ny,y,dem\ny,n,rep\nn,y,dem\n", ["att1", "att2", "att3"], 5),
        ("vote,party\ny,dem\nn,rep\ny,dem\n", ["vote", "party"], 3),
        ("land,2019,2020\nPeru,5,3\nChad,1,2\n", ["land", "2019", "2020"], 2),
        ("0,1,2\n0.5,1.5,2\n3,4,5\n", ["0", "1", "2"], 2),
        (",a\n0,x\n1,y\n", ["att1", "a"], 2),
        ('"a","b"\n"1",5,6\n"2",7,8\n"3",9,1\n', ["att1", "a", "b"], 3),
        ("x,x,,x_2\n1,2,3,4\n", ["x", "x_3", "att3", "x_2"], 1),
        ("#id,size\n1,2\n3,4\n", ["#id", "size"], 2),
        ("a,b\n", ["a", "b"], 0),
        ("x\n1,5\n2,25\n3\n", ["x"], 3),
        ("name\nAnn Lee\nBo Diaz\n", ["name"], 2),
        ("tags,n\na;b,1\nc;d,2\n", ["tags", "n"], 2),
        ("a;b\nx, y;1\nz, w;2\n", ["a", "b"], 2),
        ("firm,sales\nShell,5\nBP,7\nTotal,3\n", ["firm", "sales"], 3),
        ("firm,sales\nShell,5\nBP,7\nTotal,12\n", ["firm", "sales"], 2),
        ("text,class\nhello there,\nNote to self,\n", ["text", "class"], 2),
        ("id,2024-01,2024-02\na,1,2\nb,3,4\n", ["id", "2024-01", "2024-02"], 2),
        ("1,2,3,class\n" + "0.5,0.6,0.2,a\n" * 5, ["1", "2", "3", "class"], 5),
        ("Full address\n12 Main\n14 High\n", ["Full address"], 2),
        ("k,a\nx,1\ny,3\nTotal (all),4\n", ["k", "a"], 2),
        ("film,n,m\nUp,1,2\nJaws,3,4\nTotal Recall,9,\n", ["film", "n", "m"], 3),
        ("k,a,b\nw,1,2\nx,1,2\ny,3,4\nz,5,6\n,10,14\n", ["k", "a", "b"], 4),
        ("a,b,c\n1,2,3\nNA,NA,NA\n?,?,?\n", ["a", "b", "c"], 3),
    ],
)
def test_names_are_told_from_data(tmp_path, content, names, rows):
    table = read(saved(tmp_path, content))
    assert (table.names, len(table)) == (names, rows)


def test_options_overrule_the_layout(tmp_path):
    path = saved(tmp_path, "junk, 1\n1,2\n3,4\n5,6\nsum of all,12\n")
    assert columns(read(path, skip_rows=1, header=True, skip_footer=1)) == {"1": [3, 5], "2": [4, 6]}
    assert len(read(saved(tmp_path, VARIANTS["total"]), skip_footer=0)) == 4
    assert len(read(saved(tmp_path, CLEAN), header=False)) == 4


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('"a,b"', "a,b"),
        ('"a\nb"', "a\nb"),
        ('"say ""hi"""', 'say "hi"'),
        (r'"say \"hi\""', 'say "hi"'),
        ('5" pipe', '5" pipe'),
        ('"Big" Joe', '"Big" Joe'),
        ("it's", "it's"),
        ("'tis", "'tis"),
        (r"'O\'Hara, Ann'", "O'Hara, Ann"),
        ("C:\\data\\", "C:\\data\\"),
        ('"C:\\data\\"', "C:\\data\\"),
        ('="007"', "007"),
        ('" a "', " a "),
    ],
)
def test_quoting(tmp_path, cell, text):
    table = read(saved(tmp_path, f"text,n\n{cell},1\nplain,2\n"))
    assert columns(table) == {"text": [text, "plain"], "n": [1, 2]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('a,b,c\n"x\ny",2,3\n4,5\n6,7,8\n', r"csv:4: this row has 2 of the table's 3"),
        ("a,b,c\n1,2,3\n4,5,6,7\n8,9,0\n", r"csv:3: this row has 4 cells"),
        ("a,b\n1,5,x\n2,5,y\n", r"csv:2: this row has 3 cells"),
        ("name,price\nAnn,1,5\nBo,2,5\n", r"csv:2: this row has 3 cells"),
        ("name,age\nLee, Ann,5\nDiaz, Bo,6\n", r"csv:2: this row has 3 cells"),
        ("id,x\n1,2.5\n2,3.5\n3,4.5\nMean,3.5\nMax,4.5\n", r"csv:5: .* rows just below"),
        ("name,n,m\nAnn,1,2\nBo", r"csv:3: this row has 1 of"),
        ('a,b\n1,2\n"open,3\n4,5\n', r"csv:3: the quote .* never closed"),
        ("", "no data"),
        ("\n,,\n", "no data"),
        ("<!DOCTYPE html>\n<html>", "web page"),
        ("% c\n@relation r\n@attribute a real\n@data\n", "this is ARFF"),
        (b"PK\x03\x04abc", "workbook"),
    ],
)
def test_faults_are_named(tmp_path, content, message):
    with pytest.raises(DataError, match=message):
        read(saved(tmp_path, content))


def test_repair_pads_short_rows_and_drops_long_ones(tmp_path):
    with pytest.warns(Note) as notes:
        table = read(saved(tmp_path, "a,b\n1,2\n3\n4,5,6\n7,8\n"), repair=True)
    assert columns(table) == {"a": [1, 3, 7], "b": [2, None, 8]}
    told = "\n".join(str(note.message) for note in notes)
    assert "line 3: too few" in told
    assert "line 4: too many" in told


def test_batches_have_the_types_and_labels_of_the_whole_file(tmp_path, monkeypatch):
    rows = [f"{n % 3},{n}.5,row {n},{'ab'[n > 90]}" for n in range(300)]
    path = saved(tmp_path, "\n".join(["late,x,text,class", *rows, "many,1,last,c", "Total,45001,,"]))
    whole = read(path)
    monkeypatch.setattr(sheet, "_CELLS_PER_BLOCK", 1)
    batches = list(read_batches(path))

    assert len(batches) > 1
    assert {batch.attributes[0].labels for batch in batches} == {("0", "1", "2", "many")}
    assert columns(concatenate(batches)) == columns(whole)
    assert len(whole) == 301


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from([*",;\"'\n\n\r\t #\\?-%", "1", "2.5", "a", "NA", "Total", "1/2/24", "\0"]),
        max_size=30,
    )
)
def test_any_text_gives_a_table_or_our_own_error(tmp_path, pieces):
    try:
        table = read(saved(tmp_path, "".join(pieces)))
    except ArffToolsError as error:
        assert "data.csv" in str(error)  # noqa: PT017
    else:
        assert table.attributes
        assert not np.isnan(table.weights).any()


def test_a_cell_may_run_on_past_the_lines_that_are_sampled(tmp_path):
    text = "a, b\n" * 300
    assert columns(read(saved(tmp_path, f'n;text\n1;"{text}"\n2;c\n'))) == {"n": [1, 2], "text": [text, "c"]}
