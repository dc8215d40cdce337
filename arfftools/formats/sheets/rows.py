"""Rows of cells, as the readers of CSV and of workbooks deliver them."""

from collections.abc import Sequence
from typing import NamedTuple

SAMPLE_ROWS = 200
MAX_COLUMNS = 200_000

Cells = Sequence[str]


class Quoted(str):
    """A cell that its file marks as exact text, which is never trimmed or taken for a missing value."""

    __slots__ = ()


class Stored(str):
    """A workbook's own number or date, as Python spells it. Nobody typed it, so it proves no spelling."""

    __slots__ = ()


class Row(NamedTuple):
    """`place` is the line or row, from 1."""

    place: int
    cells: Cells

    def trimmed(self) -> list[str]:
        return [cell.strip(" \t\xa0\ufeff") if type(cell) is str else cell for cell in self.cells]


def is_blank(cells: Cells) -> bool:
    return not any(cell.strip() or isinstance(cell, Quoted) for cell in cells)
