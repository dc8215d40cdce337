"""Rows and headers as Weka itself spells them. A row's hash seeds Weka's random trees and rules."""

import functools
import re
from collections.abc import Iterable

import numpy as np

from arfftools.core.numbers import java_double, weka_number
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table

_DECIMALS = 6
_ESCAPES = str.maketrans(
    {"\t": r"\t", "\n": r"\n", "\r": r"\r", "\x1e": r"\u001E", **{each: "\\" + each for each in "\\'\"%"}}
)
_NEEDS_QUOTES = re.compile(r"""\A\??\Z|[ \t\n\r\x1e,'"\\%{}]""")


def row_text(table: Table, row: int) -> str:
    """The row without its weight. A sparse one leaves out its zeros."""
    values, attributes = table.values, table.attributes
    if not isinstance(values, SparseRows):
        return ",".join(map(value_text, attributes, values[row].tolist()))
    entries = slice(values.indptr[row], values.indptr[row + 1])
    stored = zip(values.indices[entries].tolist(), values.data[entries].tolist(), strict=True)
    return (
        "{"
        + ",".join(f"{at} {value_text(attributes[at], value)}" for at, value in stored if value != 0)
        + "}"
    )


def weighted_row_text(table: Table, row: int) -> str:
    weight = float(table.weights[row])
    return row_text(table, row) + (f",{{{weka_number(weight, _DECIMALS)}}}" if weight != 1 else "")


def header_text(relation: str, attributes: Iterable[Attribute]) -> str:
    """A header as it stands in a model's text."""
    lines = "".join(f"{_declaration(attribute)}\n" for attribute in attributes)
    return f"@relation {weka_quoted(relation)}\n\n{lines}\n@data\n"


@functools.lru_cache(4096)
def weka_quoted(text: str) -> str:
    """A label or name, in quotes if Weka would put it in quotes."""
    return f"'{weka_escaped(text)}'" if _NEEDS_QUOTES.search(text) else text


def weka_escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def _declaration(attribute: Attribute) -> str:
    name, kind = weka_quoted(attribute.name), str(attribute.type)
    if attribute.is_nominal:
        kind = "{" + ",".join(map(weka_quoted, attribute.labels)) + "}"
    elif attribute.type == "date":
        kind += f" {weka_quoted(attribute.date_format)}"
    if attribute.weight != 1:
        kind += f" {{{java_double(attribute.weight)}}}"
    if attribute.type == "relational":
        kind += "".join(f"\n{_declaration(inner)}" for inner in attribute.inner) + f"\n@end {name}"
    return f"@attribute {name} {kind}"


def value_text(attribute: Attribute, value: float) -> str:
    """One cell."""
    if value != value:
        return "?"
    if attribute.type == "numeric":
        return weka_number(value, _DECIMALS)
    if attribute.type == "date":
        from arfftools.formats.dates import format_dates

        return weka_quoted(format_dates([np.trunc(value)], attribute.date_format)[0])
    if attribute.type == "relational":
        bag = attribute.bags[int(value)]
        return weka_quoted("\n".join(weighted_row_text(bag, at) for at in range(len(bag))))
    return weka_quoted(attribute.labels[int(value)])
