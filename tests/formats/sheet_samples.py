"""Helpers for the tests of formats other than ARFF."""

import csv
import io
import math
import re
import shlex

import numpy as np
import xlsxwriter
from hypothesis import strategies as st

from arfftools.core.table import Attribute, Table, cell_text
from arfftools.formats.files import read


def columns(table):
    """Each column's cells by name: floats, labels, ISO dates, and None where missing."""
    return {
        attribute.name: [
            None
            if math.isnan(value)
            else value
            if attribute.type == "numeric"
            else cell_text(value, attribute)
            for value in table.column(index).tolist()
        ]
        for index, attribute in enumerate(table.attributes)
    }


def types(table):
    return [attribute.type for attribute in table.attributes]


def saved(folder, content, name="data.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def follow_hints(cli, path):
    """Converting `path` must stop. The table that each option in the hint then gives."""
    out = path.with_name("followed.arff")
    stopped = cli("convert", path, out)
    assert stopped.code == 1
    hint, found = " ".join(stopped.stderr.partition("hint:")[2].split()), {}
    for option in re.findall(r"--(?:repair|[a-z-]*(?:quotes|first))|--[a-z-]+ (?:'[^']+'|\S[^\s,]*)", hint):
        assert cli("convert", path, out, *shlex.split(option)).code == 0, option
        found[option] = read(out)
    return found


def _surrounded(rows, rng):
    """Perhaps with a title above, and a blank row and a remark below."""
    blank = (None,) * len(rows[0])
    title, remark = [("Survey of 2024", *blank[1:]), blank], [blank, ("Source: the lab", *blank[1:])]
    return title * rng.integers(2) + rows + remark * rng.integers(2)


def _text_saver(separator, decimal, encoding, **style):
    def spelled(cell):
        return f"{cell:.10g}".replace(".", decimal) if isinstance(cell, float) else cell

    def save(folder, rows, rng):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, **style).writerows(
            map(spelled, row) for row in _surrounded(rows, rng)
        )
        return saved(folder, text.getvalue().encode(encoding))

    return save


def _workbook_saver(folder, rows, rng):
    with xlsxwriter.Workbook(path := folder / "data.xlsx", {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(_surrounded(rows, rng)):
            sheet.write_row(number, 0, row)
    return path


SAVERS = [
    _text_saver(",", ".", "utf-8", lineterminator="\n"),
    _text_saver(",", ".", "utf-8-sig", quoting=csv.QUOTE_ALL),
    _text_saver(";", ",", "cp1252"),
    _text_saver("\t", ".", "utf-16"),
    _workbook_saver,
]

AWKWARD = [
    "?",
    "NA",
    "",
    " a",
    "a ",
    "a,b",
    "a;b",
    'a"b',
    "it's",
    "'a'",
    "a\\",
    "a\nb",
    "a\r\nb",
    "=1+1",
    "'=1",
]
AWKWARD += [
    "007",
    "1",
    "1.0",
    "#x",
    "Total",
    "é",
    "e\u0301",
    "a\xa0b",
    "-",
    "a\tb",
    "{a}",
    "2024-01-02",
    "x",
    "y",
]
_LETTERS = st.sampled_from("aZ09.,;|'\"\\\t\r\n %#=+-?({é日")
texts = st.sampled_from(AWKWARD) | st.lists(_LETTERS, max_size=5).map("".join)


@st.composite
def tables(draw, texts=texts):
    """Small tables of every flat type, with awkward names, labels and numbers, and sometimes weights."""
    rows, attributes, values = draw(st.integers(0, 6)), [], []
    for name in draw(st.lists(texts.filter(bool), min_size=1, max_size=4, unique=True)):
        kind = draw(st.sampled_from(["numeric", "nominal", "string", "date"]))
        labels = (
            draw(st.lists(texts, min_size=1, max_size=4, unique=True))
            if kind in ("nominal", "string")
            else []
        )
        cells = {"numeric": st.floats(), "date": st.integers(-(4 * 10**12), 4 * 10**12)}
        cell = cells.get(kind, st.integers(0, max(0, len(labels) - 1)))
        attributes.append(Attribute(name, kind, tuple(labels)))
        values.append(draw(st.lists(cell | st.just(math.nan), min_size=rows, max_size=rows)))
    weights = draw(st.none() | st.lists(st.floats(0, 100), min_size=rows, max_size=rows))
    return Table(attributes, np.array(values, dtype=float).T, weights=weights)
