"""Rows of raw cells, as the CSV and Excel readers deliver them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from arfftools_native.arrays import Flags, Indices

# Starts a cell that its file marks as exact text, which is never trimmed or taken for a missing value.
LITERAL = "\x01"
SAMPLE_ROWS = 200
MAX_COLUMNS = 200_000

_CELLS_PER_BLOCK = 1 << 18
_FEWEST_ROWS_PER_BLOCK = 128


def rows_per_block(width: int) -> int:
    """Few enough to bound the memory, but enough to repay what each column costs in a block."""
    return max(_FEWEST_ROWS_PER_BLOCK, _CELLS_PER_BLOCK // width)


def composed(texts: pl.Series) -> pl.Series:
    """Texts in Unicode's form NFC. That is slow, so ASCII, which has no other form, is passed over."""
    others = (texts.str.len_bytes() != texts.str.len_chars()).arg_true()
    return texts.clone().scatter(others, texts.gather(others).str.normalize("NFC")) if len(others) else texts


@dataclass(frozen=True, eq=False)
class Rows:
    """String columns named "0", "1"..., null where empty, with each row's place and count of cells."""

    frame: pl.DataFrame
    places: Indices
    lengths: Indices

    def __len__(self) -> int:
        return len(self.places)

    def keep(self, wanted: Flags) -> Rows:
        if wanted.all():
            return self
        return Rows(self.frame.filter(pl.Series(wanted)), self.places[wanted], self.lengths[wanted])

    def to_width(self, width: int) -> Rows:
        spare = [pl.lit(None, pl.String).alias(str(column)) for column in range(self.frame.width, width)]
        frame = self.frame.with_columns(spare) if spare else self.frame
        return Rows(frame if frame.width == width else frame[:, :width], self.places, self.lengths)

    def followed_by(self, other: Rows) -> Rows:
        frame = pl.concat([self.frame, other.frame], how="diagonal")
        return Rows(frame, np.append(self.places, other.places), np.append(self.lengths, other.lengths))

    def cells(self, row: int) -> list[str]:
        """One row's own cells, trimmed."""
        cells = (cell or "" for cell in self.frame.row(row)[: self.lengths[row]])
        return [cell if cell.startswith(LITERAL) else cell.strip() for cell in cells]


@dataclass(frozen=True)
class Source:
    """A file's first rows, and `blocks(width)`, which reads all its rows to that width, as often as asked.

    `separator` is None for a workbook. `points_are_decimal` if 1.234 can only be a little over one.
    """

    where: str
    name: str
    sample: Rows
    blocks: Callable[[int], Iterator[Rows]]
    separator: str | None
    points_are_decimal: bool
    comments: tuple[str, ...] = ()

    @property
    def unit(self) -> str:
        return "row" if self.separator is None else "line"
