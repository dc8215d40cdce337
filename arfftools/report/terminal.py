"""A report as plain text. Charts and pictures are left to the pages."""

import textwrap
import unicodedata

from arfftools.report import cells
from arfftools.report.blocks import Block, Grid, Listing, Matrix, Paragraph
from arfftools.report.content import ReportContent

_PROSE_WIDTH = 100


def render_text(report: ReportContent) -> str:
    parts = [f"{report.title}\n{report.subtitle}".strip()]
    for section in report.sections:
        blocks = [text for block in section.blocks if section.in_terminal and (text := _block_text(block))]
        if blocks:
            parts += [f"=== {section.title} ===", *blocks]
    return cells.printable("\n\n".join(parts))


def grid_text(grid: Grid) -> str:
    """A table in aligned columns."""
    rows = [list(map(cells.printable, grid.columns)), *cells.marked_rows(grid)]
    rows = [[cell.replace("\n", "\\n").replace("\t", "\\t") for cell in row] for row in rows]
    widths = [max(map(_display_width, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    to_the_right = cells.number_columns(grid)
    lines = ["  ".join(map(_padded, row, widths, to_the_right)).rstrip() for row in rows]
    return "\n".join(filter(None, [_filled(grid.caption), *lines]))


def _block_text(block: Block) -> str:
    match block:
        case Paragraph():
            return _filled(block.text)
        case Listing():
            return "\n".join(filter(None, [block.caption, block.text.strip("\n")]))
        case Grid():
            return grid_text(block)
        case Matrix() if len(block.column_labels) > cells.MAX_MATRIX_COLUMNS:
            return grid_text(cells.largest_confusions(block))
        case Matrix():
            return grid_text(cells.matrix_grid(block))
    return ""


def _filled(prose: str) -> str:
    return textwrap.fill(prose, _PROSE_WIDTH, break_long_words=False, break_on_hyphens=False)


def _padded(cell: str, width: int, to_the_right: bool) -> str:
    padding = " " * (width - _display_width(cell))
    return padding + cell if to_the_right else cell + padding


def _display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    letters = [letter for letter in text if not unicodedata.combining(letter)]
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)
