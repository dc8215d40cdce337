"""Writing XRFF."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, note
from arfftools.core.joining import concatenate
from arfftools.core.progress import track
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats.arff.cells import TEXT_TYPES, declared_dates, named_by, row_range
from arfftools.formats.arff.declare import writable_attributes
from arfftools.formats.arff.findings import shown
from arfftools.formats.text import open_output
from arfftools_native.arrays import Floats
from arfftools_native.text.pool import texts_of

_CELLS_AT_A_TIME = 1 << 18
_MARKUP = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Weka checks a file against the grammar that the file itself declares.
_PROLOGUE = """<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE dataset [
<!ELEMENT dataset ANY> <!ATTLIST dataset name CDATA #REQUIRED>
<!ELEMENT header ANY> <!ELEMENT notes ANY> <!ATTLIST notes xml:space (preserve) #IMPLIED>
<!ELEMENT attributes ANY> <!ELEMENT attribute ANY>
<!ATTLIST attribute name CDATA #REQUIRED type CDATA #REQUIRED format CDATA #IMPLIED class CDATA "no">
<!ELEMENT labels ANY> <!ELEMENT label ANY> <!ATTLIST label xml:space (preserve) #IMPLIED>
<!ELEMENT metadata ANY> <!ELEMENT property ANY> <!ATTLIST property name CDATA #REQUIRED>
<!ELEMENT body ANY> <!ELEMENT instances ANY>
<!ELEMENT instance ANY> <!ATTLIST instance type CDATA "normal" weight CDATA #IMPLIED>
<!ELEMENT value ANY> <!ATTLIST value index CDATA #IMPLIED missing CDATA "no" xml:space (preserve) #IMPLIED>
]>
"""


def write_xrff(table: Table, path: PathLike, *, sparse: bool | None = None) -> None:
    """Write a table as XRFF, gzipped if `path` ends in .gz. Rows are sparse as the table is, or as told."""
    attributes = writable_attributes(table.attributes, [table])
    sparse = table.is_sparse if sparse is None else sparse
    notes = "\n".join(_escaped(_NOT_XML.sub(" ", line)) for line in table.comments)
    opening = [
        f'{_PROLOGUE}<dataset name="{_escaped(table.relation)}">',
        "<header>",
        *([f'<notes xml:space="preserve">{notes}</notes>'] if table.comments else []),
        *_declarations(attributes, table.class_index),
        "</header>\n<body>\n<instances>\n",
    ]
    step = 4096 if sparse and table.is_sparse else _CELLS_AT_A_TIME // len(attributes) + 1
    with open_output(path) as stream:
        stream.write("\n".join(opening).encode())
        for start in track(range(0, len(table), step), "Writing"):
            stream.write(_instances(table, attributes, start, min(start + step, len(table)), sparse).encode())
        stream.write(b"</instances>\n</body>\n</dataset>\n")


def write_xrff_batches(batches: Iterable[Table], path: PathLike, *, sparse: bool | None = None) -> None:
    write_xrff(concatenate(batches), path, sparse=sparse)


def _declarations(attributes: Sequence[Attribute], class_index: int | None) -> Iterator[str]:
    yield "<attributes>"
    for index, attribute in enumerate(attributes):
        pattern = f' format="{_escaped(attribute.date_format)}"' if attribute.type == "date" else ""
        role = ' class="yes"' if index == class_index else ""
        parts = [f'<attribute name="{_escaped(attribute.name)}" type="{attribute.type}"{pattern}{role}>']
        if attribute.is_nominal:
            parts += [
                "<labels>",
                *(f"<label{_content(label)}</label>" for label in attribute.labels),
                "</labels>",
            ]
        if attribute.weight != 1:
            parts.append(
                f'<metadata><property name="weight">{_number(attribute.weight)}</property></metadata>'
            )
        if attribute.inner:
            parts += _declarations(attribute.inner, None)
        yield "".join([*parts, "</attribute>"])
    yield "</attributes>"


def _instances(table: Table, attributes: Sequence[Attribute], start: int, stop: int, sparse: bool) -> str:
    values = row_range(table.values, start, stop, sparse=sparse)
    if isinstance(values, SparseRows):
        rows = _sparse_values(table, attributes, values)
    else:
        columns = [_cells(*each) for each in zip(table.attributes, attributes, values.T, strict=True)]
        rows = [f"<value{'</value><value'.join(row)}</value>" for row in zip(*columns, strict=True)]
    opening = '<instance type="sparse"' if sparse else "<instance"
    weights = (
        "" if each == 1 else f' weight="{_number(each)}"' for each in table.weights[start:stop].tolist()
    )
    return "".join(f"{opening}{weight}>{row}</instance>\n" for weight, row in zip(weights, rows, strict=True))


def _sparse_values(table: Table, attributes: Sequence[Attribute], values: SparseRows) -> list[str]:
    """Weka would fill an omitted text with another row's, so every text is spelled out."""
    rows: list[list[str]] = [[] for _ in range(values.shape[0])]
    order, entry_rows = np.argsort(values.indices, kind="stable"), values.entry_rows()
    edges = np.searchsorted(values.indices[order], np.arange(len(attributes) + 1)).tolist()
    for index, attribute in enumerate(attributes):
        if attribute.type in TEXT_TYPES:
            places, column = np.arange(len(rows)), values.column(index)
        elif len(entries := order[edges[index] : edges[index + 1]]):
            places, column = entry_rows[entries], values.data[entries]
        else:
            continue
        for row, cell in zip(
            places.tolist(), _cells(table.attributes[index], attribute, column), strict=True
        ):
            rows[row].append(f'<value index="{index + 1}"{cell}</value>')
    return ["".join(row) for row in rows]


def _cells(attribute: Attribute, declared: Attribute, column: Floats) -> list[str]:
    """What stands in each value's element after its name: any attributes, `>`, and the content."""
    missing = np.isnan(column)
    bits, places = np.unique(column[~missing].view(np.int64), return_inverse=True)  # Keeps -0 apart from 0.
    known = bits.view(np.float64)
    if attribute.type == "numeric":
        texts = [f">{_number(value)}" for value in known.tolist()]
    elif attribute.type == "date":
        texts = list(map(_content, texts_of(declared_dates(declared, known))))
    elif attribute.type == "relational":
        texts = [
            f"><instances>{_instances(bag, declared.inner, 0, len(bag), bag.is_sparse)}</instances>"
            for bag in named_by(attribute, attribute.bags, known)
        ]
    else:
        texts = list(map(_content, named_by(attribute, attribute.labels, known)))
    cells = np.full(len(column), ' missing="yes">', dtype=object)
    cells[~missing] = np.array(texts, dtype=object)[places]
    return list(cells)


def _content(text: str) -> str:
    if text == text.strip(" \t\r\n"):
        return f">{_escaped(text)}"
    note("Weka drops the blanks at the ends of texts in XRFF; ARFF would keep them")
    return f' xml:space="preserve">{_escaped(text)}'


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0").replace("inf", "Infinity")


def _escaped(text: str) -> str:
    if _NOT_XML.search(text):
        raise DataError(f"XML cannot hold the control character in {shown(text)}", hint="write ARFF instead")
    for letter, entity in _MARKUP.items():
        text = text.replace(letter, entity)
    return text
