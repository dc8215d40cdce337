"""Small files, arbitrary tables, and a plain form in which tables are compared."""

import warnings
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from arfftools.core.errors import Note
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats.arff.read import read_arff

CASES = Path(__file__).with_name("cases")


def arff(folder, attributes, rows, name="sample.arff"):
    """A file from declarations parted by semicolons, as in "x numeric; c {a,b}". Its rows follow at once."""
    path = folder / name
    declared = "".join(f"@attribute {each.strip()}\n" for each in attributes.split(";"))
    path.write_bytes(f"@relation r\n{declared}@data\n{rows}".encode())
    return path


def with_notes(work, *arguments, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", Note)
        result = work(*arguments, **options)
    return result, "\n".join(str(each.message) for each in caught if each.category is Note)


def read_rows(folder, attributes, rows, **options):
    return rows_of(read_arff(arff(folder, attributes, rows), **options))


def rows_of(table):
    """Numbers, texts, None for missing, and a bag as its rows and weights."""
    return [list(map(_cell, table.attributes, row)) for row in table.to_numpy().tolist()]


def plain(table):
    """In the layout of cases.weka.json."""
    return {"relation": table.relation, "attributes": _declared(table.attributes), **_content(table)}


def _cell(attribute, value):
    if value != value:
        return None
    if attribute.type == "relational":
        return _content(attribute.bags[int(value)])
    return value if attribute.is_numeric else attribute.labels[int(value)]


def _content(table):
    return {"rows": rows_of(table), "weights": table.weights.tolist()}


def _declared(attributes):
    return [
        {"name": each.name, "type": each.type}
        | ({"weight": each.weight} if each.weight != 1 else {})
        | ({"labels": list(each.labels)} if each.is_nominal else {})
        | ({"attributes": _declared(each.inner)} if each.inner else {})
        for each in attributes
    ]


_AWKWARD = st.sampled_from(
    [*"'\"\\%{},? \t\r\n@\0\x1e\x7f\xa0\ufeffé猫😀un07", "\\n", "@data", "a long word " * 3]
)
texts = st.lists(_AWKWARD | st.characters(codec="utf-8"), max_size=6).map("".join)
_numbers = st.floats(allow_nan=False) | st.integers(-9, 9).map(float)
_dates = st.integers(-(10**14), 10**14).map(float) | st.integers(0, 30_000).map(lambda day: day * 864e5)
_weights = st.sampled_from([1.0, 1.0, 0.0, 0.1, 2.5e-9, 3.0])


@st.composite
def _headers(draw, depth):
    attributes = []
    for name in draw(st.lists(texts, min_size=1, max_size=4, unique_by=str.lower)):
        kind = draw(st.sampled_from(["numeric", "nominal", "string", "date", *["relational"] * (depth > 0)]))
        attributes.append(
            Attribute(
                name,
                kind,
                tuple(draw(st.lists(texts, min_size=1, max_size=4, unique=True)))
                if kind in ("nominal", "string")
                else (),
                date_format=draw(st.sampled_from(["yyyy-MM-dd", "d MMM ''yy h:mm a"]))
                if kind == "date"
                else "",
                weight=draw(_weights) if depth == 2 else 1.0,  # Weka forgets an inner string's weight.
                inner=draw(_headers(depth - 1)) if kind == "relational" else (),
            )
        )
    return tuple(attributes)


@st.composite
def tables(draw, header=None):
    attributes, columns, count = [], [], draw(st.integers(0, 4))
    for attribute in header or draw(_headers(2)):
        bags = (
            tuple(draw(st.lists(tables(attribute.inner), min_size=1, max_size=2))) if attribute.inner else ()
        )
        choices = st.integers(0, max(len(bags or attribute.labels) - 1, 0)).map(float)
        cells = {"numeric": _numbers, "date": _dates}.get(attribute.type, choices) | st.just(np.nan)
        attributes.append(Attribute(**{**vars(attribute), "bags": bags}))
        columns.append(draw(st.lists(cells, min_size=count, max_size=count)))
    values = np.array(columns, dtype=float).T.copy()
    return Table(
        attributes,
        SparseRows.from_dense(values) if draw(st.booleans()) else values,
        relation=draw(texts),
        weights=draw(st.lists(_weights, min_size=count, max_size=count)),
    )
