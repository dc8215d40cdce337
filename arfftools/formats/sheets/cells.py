"""One block of a sheet's data rows, with every way in which its cells can be read."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from arfftools.core.matching import EXACT_INTEGERS
from arfftools.formats.sheets import marks, numbers
from arfftools.formats.sheets.rows import LITERAL, Rows
from arfftools.formats.sheets.times import Calendar, read_times
from arfftools_native.arrays import Flags, Floats, Indices


@dataclass(frozen=True)
class Spellings:
    """What counts as missing in any column and among numbers, and how to place dates."""

    missing: frozenset[str]
    missing_among_numbers: frozenset[str]
    calendar: Calendar


@dataclass(frozen=True, eq=False)
class Words:
    """A column's distinct cells, tidied, in order of appearance. An empty cell has the code -1."""

    texts: pl.Series
    literal: Flags
    codes: Indices

    def spread(self, values: np.ndarray, empty: float = np.nan) -> np.ndarray:
        """One value for each cell, from one for each text."""
        return np.append(values, np.array(empty, dtype=values.dtype)).take(self.codes)


class Cells:
    """`marks` has a row for each column. Columns of plain numbers, the usual bulk, need only one cast."""

    def __init__(self, rows: Rows, spellings: Spellings) -> None:
        self.places = rows.places
        self.missing_spellings: set[str] = set()
        self._columns = rows.frame.get_columns()
        self._spellings = spellings
        self._words: dict[int, Words] = {}
        self._numbers: dict[int, tuple[Floats, Floats]] = {}
        self._times: dict[int, tuple[Floats, Floats]] = {}
        self._plain, self.marks, others = self._read_plain_numbers(pl.concat(self._columns, rechunk=True))
        if others:
            self._read_words(others)

    def __len__(self) -> int:
        return len(self.places)

    def filled_columns(self) -> Flags:
        filled = self.marks.any(axis=1)
        for column in np.flatnonzero(~filled):
            filled[column] = self._columns[column].str.contains(r"[^\s\x01]").any()
        return filled

    def words(self, column: int) -> Words:
        if column not in self._words:
            cells = self._columns[column]
            distinct = cells.drop_nulls().unique(maintain_order=True)
            codes = cells.cast(pl.Enum(distinct)).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
            literal = distinct.str.starts_with(LITERAL)
            tidy = distinct.str.strip_chars().str.normalize("NFC").str.replace_all("\N{NO-BREAK SPACE}", " ")
            texts = distinct.str.strip_prefix(LITERAL).zip_with(literal, tidy)
            self._words[column] = Words(texts, literal.to_numpy(), codes)
        return self._words[column]

    def text(self, column: int, row: int) -> str:
        return str(self._columns[column][row]).removeprefix(LITERAL).strip()

    def numbers(self, column: int, *, decimal_comma: bool) -> Floats:
        if column not in self._numbers and not decimal_comma:
            return np.asarray(self._plain[column])
        if column not in self._numbers:
            self._read_words([column])
        return self.words(column).spread(self._numbers[column][decimal_comma])

    def times(self, column: int, *, month_first: bool) -> Floats:
        if column not in self._times:
            return np.full(len(self), np.nan)
        return self.words(column).spread(self._times[column][month_first])

    def _read_plain_numbers(self, cells: pl.Series) -> tuple[Floats, marks.Marks, list[int]]:
        """All cells as plain numbers, their marks, and the columns that hold anything else."""
        shape = len(self._columns), len(self)
        values = cells.cast(pl.Float64, strict=False).to_numpy(writable=True)
        others = np.flatnonzero(np.isnan(values) & cells.is_not_null().to_numpy())
        unusual = _has(cells, numbers.CODE) | (np.abs(values) >= EXACT_INTEGERS)
        # A missing value may be spelled as a number, such as -999.
        unusual |= np.isin(
            values,
            pl.Series([*self._spellings.missing, ""]).cast(pl.Float64, strict=False).drop_nulls().drop_nans(),
        )
        trimmed = cells.gather(others).str.strip_chars()
        values[others] = trimmed.cast(pl.Float64, strict=False).to_numpy()
        absent = trimmed.is_in(["", *self._spellings.missing])
        self.missing_spellings.update(trimmed.filter(absent).unique())
        values[others[absent.to_numpy()]] = np.nan
        unusual[others] |= ~absent.to_numpy() & ~(np.abs(values[others]) < EXACT_INTEGERS)
        known, doubtful = ~np.isnan(values), _has(cells, numbers.DOUBTFUL_POINT)
        conditions = {
            marks.VALUE | marks.NOT_DATE: known,
            marks.NO_UNIT: known & (values != 0),
            marks.FRACTION: known & (values != np.trunc(values)),
            marks.DOUBTFUL_POINT: doubtful,
            marks.ONLY_POINT: known & ~doubtful & _has(cells, r"\."),
        }
        columns = np.flatnonzero(unusual.reshape(shape).any(axis=1)).tolist()
        return values.reshape(shape), marks.marked(conditions).reshape(shape), columns

    def _read_words(self, columns: list[int]) -> None:
        # All columns go through each pattern at once, so that a wide file costs no more than a long one.
        words = [self.words(column) for column in columns]
        texts = pl.concat([each.texts for each in words], rechunk=True).str.strip_chars()
        literal = np.concatenate([each.literal for each in words])
        amounts, times = numbers.read_numbers(texts), read_times(texts, self._spellings.calendar)
        found = marks.VALUE | amounts.marks | times.marks
        doubtful = texts.is_in(["", *self._spellings.missing_among_numbers]).to_numpy()
        absent = texts.is_in(["", *self._spellings.missing]).to_numpy() & ~literal
        found[doubtful], found[absent] = marks.MAYBE_MISSING, 0
        self.missing_spellings.update(texts.filter(pl.Series(absent)).unique())
        readings = [amounts.with_point, amounts.with_comma, times.day_first, times.month_first]
        for reading in readings:
            reading[doubtful] = np.nan
        start = 0
        for column, each in zip(columns, words, strict=True):
            own = slice(start, start := start + len(each.texts))
            self.marks[column] = each.spread(found[own], 0)
            self._numbers[column] = amounts.with_point[own], amounts.with_comma[own]
            self._times[column] = times.day_first[own], times.month_first[own]


def _has(cells: pl.Series, pattern: str) -> Flags:
    return cells.str.contains(pattern).fill_null(False).to_numpy()
