"""Rules for showing text and numbers, shared by the terminal and the pages."""

import math
import re

from arfftools.report.blocks import Grid, Matrix

# A matrix with more columns than this cannot be read on a page, so its largest cells are listed instead.
MAX_MATRIX_COLUMNS = 30
_LISTED_CELLS = 25

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile(r"[-+<>≤±(]?\s?[\d.?].*|[-\u2013]?")


def printable(text: object) -> str:
    """Text with control characters spelled out, so that they can neither hide nor steer a terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text))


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


def matrix_texts(matrix: Matrix) -> list[list[str]]:
    """Whole numbers if all are, and otherwise two decimals throughout."""
    known = [value for row in matrix.values for value in row if math.isfinite(value)]
    form = ",.0f" if all(value == round(value) for value in known) else ",.2f"
    return [[format(value, form) if math.isfinite(value) else "?" for value in row] for row in matrix.values]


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
