"""Cells as people read them, and a table's first rows for notebooks."""

from __future__ import annotations

import html
import math
from typing import TYPE_CHECKING, Any

import numpy as np

from arfftools.core.attribute import Attribute

if TYPE_CHECKING:
    from arfftools.core.table import Table

_ROWS, _COLUMNS, _LONGEST_TEXT = 10, 20, 60


def cell_text(value: float, attribute: Attribute) -> str:
    """A label, a number, an ISO date in UTC, or ? for a missing value."""
    if math.isnan(value):
        return "?"
    if attribute.type in ("nominal", "string"):
        return attribute.labels[int(value)]
    if attribute.type == "relational":
        return f"bag of {len(attribute.bags[int(value)]):,}"
    if attribute.type == "date" and abs(value) < 2**53:
        return str(np.datetime64(round(value), "ms")).removesuffix(".000").removesuffix("T00:00:00")
    return repr(float(value)).removesuffix(".0")


def display_text(shown: object, printer: Any, _cycle: bool) -> None:
    """As a class's `_repr_pretty_`, this makes notebooks show its text rather than its one-line repr."""
    printer.text(str(shown))


def html_preview(table: Table) -> str:
    """The first rows of the first columns and the last, with all of the table's own text escaped."""
    width = len(table.attributes)
    shown = list(range(width)) if width <= _COLUMNS else [*range(_COLUMNS - 1), width - 1]
    part = table.take(range(min(len(table), _ROWS))).select(shown)
    kinds = [each.type + ", class" * (at == part.class_index) for at, each in enumerate(part.attributes)]
    names = [
        f"{_escaped(name)}<br><small>{kind}</small>" for name, kind in zip(part.names, kinds, strict=True)
    ]
    rows = [
        [_escaped(cell_text(*pair)) for pair in zip(row, part.attributes, strict=True)]
        for row in part.to_numpy()
    ]
    if (part.weights != 1).any():
        names.insert(0, "<small>weight</small>")
        rows = [[f"{weight:g}", *row] for weight, row in zip(part.weights, rows, strict=True)]
    if width > _COLUMNS:
        for row in (names, *rows):
            row.insert(-1, "&hellip;")
    body = "".join(_row("td", row) for row in rows) + _row("td", ["&hellip;"] * len(names)) * (
        len(table) > _ROWS
    )
    caption = f"{_escaped(table.relation)}: {len(table):,} rows, {width:,} attributes"
    return (
        f"<table><caption>{caption}</caption><thead>{_row('th', names)}</thead><tbody>{body}</tbody></table>"
    )


def _row(tag: str, cells: list[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"


def _escaped(text: str) -> str:
    short = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}\N{HORIZONTAL ELLIPSIS}"
    # Notebooks typeset what stands between two dollar signs, unless they are in different elements.
    return html.escape(short).replace("$", "<span>$</span>")
