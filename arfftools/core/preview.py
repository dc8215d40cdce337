"""How notebooks show our objects."""

import html
from collections.abc import Sequence
from typing import Any

PREVIEW_ROWS, PREVIEW_COLUMNS = 10, 20
_LONGEST_TEXT = 60


def display_text(shown: object, printer: Any, _cycle: bool) -> None:
    """As a class's `_repr_pretty_`, this makes notebooks show its text rather than its one-line repr."""
    printer.text(str(shown))


def html_preview(
    relation: str, shape: tuple[int, int], headings: Sequence[tuple[str, str]], cells: Sequence[Sequence[str]]
) -> str:
    """Some cells of a table of this shape, under each column's name and kind. All text is escaped."""
    names = [f"{_escaped(name)}<br><small>{kind}</small>" for name, kind in headings]
    rows = [list(map(_escaped, row)) for row in cells]
    if shape[1] > PREVIEW_COLUMNS:
        for row in (names, *rows):
            row.insert(-1, "&hellip;")
    if shape[0] > PREVIEW_ROWS:
        rows.append(["&hellip;"] * len(names))
    body = "".join(_row("td", row) for row in rows)
    caption = f"{_escaped(relation)}: {shape[0]:,} rows, {shape[1]:,} attributes"
    return (
        f"<table><caption>{caption}</caption><thead>{_row('th', names)}</thead><tbody>{body}</tbody></table>"
    )


def _row(tag: str, cells: list[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"


def _escaped(text: str) -> str:
    short = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}\N{HORIZONTAL ELLIPSIS}"
    # Notebooks typeset what stands between two dollar signs, unless they are in different elements.
    return html.escape(short).replace("$", "<span>$</span>")
