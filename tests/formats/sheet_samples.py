"""Helpers for the tests of formats other than ARFF."""

import math

import numpy as np
from hypothesis import strategies as st

from arfftools.core.table import Attribute, Table, cell_text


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
