"""Rules for showing text and numbers, shared by the terminal and the pages."""

import math
import re
import textwrap
from collections.abc import Sequence

from arfftools.core.printable import printable as printable
from arfftools.report.blocks import Grid, Matrix

# A matrix with more columns than this cannot be read on a page, so its largest cells are listed instead.
MAX_MATRIX_COLUMNS = 30
_LISTED_CELLS = 25
_LETTERS_IN_FULL_SIZE, _MOST_LETTERS = 105, 165  # On a line of a listing.

_NUMBER = re.compile(r"[-+<>≤±(]?\s?[\d.?].*|[-\u2013]?")


def heading(text: str, letters: int = 110) -> str:
    """A title that is a whole configuration keeps its two ends, which name the scheme and the data."""
    text = printable(text)
    return text if len(text) <= letters else f"{text[: letters // 2]} ... {text[-(letters // 3) :]}"


def number_columns(grid: Grid) -> list[bool]:
    """Which columns hold only numbers. The first names the rows, whatever it holds."""
    cells = padded_rows(grid)
    return [
        column > 0 and all(len(row[column]) < 26 and _NUMBER.fullmatch(row[column]) for row in cells)
        for column in range(len(grid.columns))
    ]


def padded_rows(grid: Grid) -> list[list[str]]:
    """The rows, each exactly as long as the header."""
    width = len(grid.columns)
    return [[*map(printable, row[:width]), *[""] * (width - len(row))] for row in grid.rows]


def padded_marks(grid: Grid) -> list[list[str]]:
    """A mark for every cell: empty in a column that has none, and otherwise padded to the widest."""
    width = len(grid.columns)
    rows = [*grid.marks, *[()] * len(grid.rows)][: len(grid.rows)]
    marks = [[*map(printable, row[:width]), *[""] * (width - len(row))] for row in rows]
    widths = [max(map(len, column)) for column in zip(*marks, strict=True)]
    return [list(map(str.ljust, row, widths)) for row in marks]


def marked_rows(grid: Grid) -> list[list[str]]:
    """`padded_rows`, with each mark after its cell."""
    return [
        [f"{cell} {mark}" if mark else cell for cell, mark in zip(row, marks, strict=True)]
        for row, marks in zip(padded_rows(grid), padded_marks(grid), strict=True)
    ]


def fitted_lines(lines: Sequence[str]) -> list[str]:
    """A listing for paper. Lines that even small type cannot fit are broken, and go on after an arrow."""
    width = max(_LETTERS_IN_FULL_SIZE, *(len(line) for line in [*lines, ""] if len(line) <= _MOST_LETTERS))
    wrapper = textwrap.TextWrapper(width, subsequent_indent="  \u21aa ", break_on_hyphens=False)
    return [part for line in lines for part in (wrapper.wrap(line) if len(line) > width else [line])]


def matrix_texts(matrix: Matrix) -> list[list[str]]:
    """Whole numbers if all are, and otherwise two decimals throughout."""
    known = [value for row in matrix.values for value in row if math.isfinite(value)]
    form = ",.0f" if all(value == round(value) for value in known) else ",.2f"
    return [[format(value, form) if math.isfinite(value) else "?" for value in row] for row in matrix.values]


def matrix_grid(matrix: Matrix) -> Grid:
    """A matrix as a plain table."""
    rows = [[label, *texts] for label, texts in zip(matrix.row_labels, matrix_texts(matrix), strict=False)]
    return Grid([f"{matrix.row_title} \\ {matrix.column_title}", *matrix.column_labels], rows, matrix.caption)


def largest_confusions(matrix: Matrix) -> Grid:
    """The largest cells off the diagonal, in place of a matrix too wide to show."""
    cells = [
        (value, row_label, column_label)
        for row_label, row in zip(matrix.row_labels, matrix.values, strict=False)
        for column_label, value in zip(matrix.column_labels, row, strict=False)
        if value > 0 and row_label != column_label
    ]
    cells.sort(key=lambda cell: -cell[0])
    rows = [[row, column, f"{value:,.10g}"] for value, row, column in cells[:_LISTED_CELLS]]
    caption = f"{matrix.caption} (the {len(rows)} largest of {len(cells)} cells off the diagonal)".strip()
    return Grid([matrix.row_title, matrix.column_title, "count"], rows, caption)


def p_text(p: float) -> str:
    """A p-value as papers print it."""
    return "<0.001" if p < 0.001 else f"{p:.3f}"
