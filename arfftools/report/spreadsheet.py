"""A report's tables as one CSV file."""

import csv
import io
import re

from arfftools.report import cells
from arfftools.report.blocks import Grid, Matrix
from arfftools.report.content import ReportContent

# A negative figure, perhaps with its deviation and a mark, can call nothing.
_FORMULA = re.compile(r"(?!-[\d.,e+ ()%?*v-]*$)\s*[=+@-]")


def render_csv(report: ReportContent) -> bytes:
    """Each table comes under its caption, with an empty row before the next."""
    rows: list[list[str]] = []
    for section in report.sections:
        for block in section.blocks:
            if isinstance(block, Grid | Matrix):
                grid = block if isinstance(block, Grid) else cells.matrix_grid(block)
                rows += [[], [grid.caption or section.title], list(grid.columns), *cells.marked_rows(grid)]
    stream = io.StringIO()
    csv.writer(stream).writerows([_inert(cells.printable(cell).rstrip()) for cell in row] for row in rows[1:])
    return stream.getvalue().encode()


def _inert(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell
