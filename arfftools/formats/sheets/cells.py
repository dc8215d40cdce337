"""One block of a sheet's data rows, with every way in which its cells can be read."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from arfftools.core.matching import EXACT_INTEGERS
from arfftools.formats.sheets import marks, numbers
from arfftools.formats.sheets.rows import LITERAL, Rows, composed
from arfftools.formats.sheets.times import Calendar, read_times
from arfftools_native.arrays import Flags, Floats, Int32s

# The smallest whole number that has this many digits, for as long as floats tell.
_SMALLEST_OF_LENGTH = np.array([0, 0, *10.0 ** np.arange(1, 16), np.inf])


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
    codes: Int32s

    def spread(self, values: np.ndarray, empty: float = np.nan) -> np.ndarray:
        """One value for each cell, from one for each text."""
        return np.append(values, np.array(empty, dtype=values.dtype)).take(self.codes)


class Cells:
    """`marks` has a row for each column. Columns of plain numbers, the usual bulk, need only one cast."""

    def __init__(self, rows: Rows, spellings: Spellings) -> None:
        self.places = rows.places
        self._columns = rows.frame.get_columns()
        self._spellings = spellings
        self._words: dict[int, Words] = {}
        self._numbers: dict[int, tuple[Floats, Floats]] = {}
        self._times: dict[int, tuple[Floats, Floats]] = {}
        self._plain = np.full((len(self._columns), len(self)), np.nan)
        self.marks: marks.Marks = np.zeros(self._plain.shape, dtype=np.uint32)
        is_word = [_starts_a_word(cell, spellings) for cell in rows.frame.row(0)]
        others = np.flatnonzero(is_word).tolist()
        if candidates := [column for column, evident in enumerate(is_word) if not evident]:
            others += self._read_plain_numbers(candidates)
        if others:
            self._read_words(others)

    def __len__(self) -> int:
        return len(self.places)

    def filled_columns(self) -> Flags:
        filled: Flags = np.bitwise_or.reduce(self.marks, axis=1) > 0
        for column in np.flatnonzero(~filled):
            filled[column] = self._columns[column].str.contains(r"[^\s\x01]").any()
        return filled

    def words(self, column: int) -> Words:
        if column not in self._words:
            self._find_words([column])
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

    def _read_plain_numbers(self, columns: list[int]) -> list[int]:
        """Read these columns as plain numbers, and return those that hold anything else."""
        cells = pl.concat([self._columns[at] for at in columns], rechunk=True)
        shape = len(columns), len(self)
        values, unusual = self._cast(cells)
        dotted, known = cells.str.contains(".", literal=True).fill_null(False).to_numpy(), ~np.isnan(values)
        doubtful = _doubtful(cells, values, dotted)
        unusual |= (doubtful & ~dotted) | (np.abs(values) >= EXACT_INTEGERS)
        conditions = {
            marks.VALUE | marks.NOT_DATE: known,
            marks.NO_UNIT: known & (values != 0),
            marks.FRACTION: known & (values != np.trunc(values)),
            marks.DOUBTFUL_POINT: doubtful,
            marks.ONLY_POINT: known & dotted & ~doubtful,
        }
        self._plain[columns] = values.reshape(shape)
        self.marks[columns] = marks.marked(conditions).reshape(shape)
        return [columns[at] for at in np.flatnonzero(unusual.reshape(shape).any(axis=1))]

    def _cast(self, cells: pl.Series) -> tuple[Floats, Flags]:
        """The values of cells that are numbers but for padding, and which of the others are not missing."""
        spellings = pl.Series(["", *self._spellings.missing])
        values = cells.cast(pl.Float64, strict=False).to_numpy(writable=True)
        failed = np.flatnonzero(np.isnan(values) & cells.is_not_null().to_numpy())
        trimmed = cells.gather(failed).str.strip_chars()
        values[failed] = trimmed.cast(pl.Float64, strict=False).to_numpy()
        unusual = np.zeros(len(cells), dtype=bool)
        unusual[failed] = np.isnan(values[failed]) & ~trimmed.is_in(spellings.implode()).to_numpy()
        for number in spellings.cast(pl.Float64, strict=False).drop_nulls().drop_nans():  # Such as -999.
            unusual |= values == number
        return values, unusual

    def _find_words(self, columns: list[int]) -> tuple[pl.Series, Flags]:
        """Record these columns' words, and return them end to end with which are exact."""
        cells = pl.concat([self._columns[column] for column in columns])
        distinct, counts, codes = _factorized(cells, len(columns))
        texts, literal = _tidied(distinct)
        start = 0
        for column, count, own in zip(columns, counts, codes, strict=True):
            span = slice(start, start := start + count)
            self._words[column] = Words(texts[span], literal[span], own)
        return texts, literal

    def _read_words(self, columns: list[int]) -> None:
        # All columns go through each pattern at once, so that a wide file costs no more than a long one.
        texts, literal = self._find_words(columns)
        texts, words = texts.str.strip_chars(), [self._words[column] for column in columns]
        amounts, times = numbers.read_numbers(texts), read_times(texts, self._spellings.calendar)
        found = marks.VALUE | amounts.marks | times.marks
        doubtful = texts.is_in(["", *self._spellings.missing_among_numbers]).to_numpy()
        doubtful = doubtful & ~(literal & (texts == "?").to_numpy())  # As in ARFF, a quoted ? is a label.
        absent = texts.is_in(["", *self._spellings.missing]).to_numpy() & ~literal
        found[doubtful], found[absent] = marks.MAYBE_MISSING, 0
        readings = [amounts.with_point, amounts.with_comma, times.day_first, times.month_first]
        for reading in readings:
            reading[doubtful] = np.nan
        start = 0
        for column, each in zip(columns, words, strict=True):
            own = slice(start, start := start + len(each.texts))
            self.marks[column] = each.spread(found[own], 0)
            self._numbers[column] = amounts.with_point[own], amounts.with_comma[own]
            self._times[column] = times.day_first[own], times.month_first[own]


def _starts_a_word(cell: str | None, spellings: Spellings) -> bool:
    return cell is not None and cell.lstrip(f" {LITERAL}")[:1].isalpha() and cell not in spellings.missing


def _factorized(cells: pl.Series, width: int) -> tuple[pl.Series, list[int], Int32s]:
    """For columns laid end to end: their distinct texts, how many each has, and each cell's code in its own.

    Each text is hashed once, and columns are then told apart by numbers, which is quicker.
    """
    categories = cells.cast(pl.Categorical(pl.Categories.random()))
    shared = (categories.to_physical() + 1).fill_null(0).to_numpy().reshape(width, -1)
    rows = np.arange(shared.shape[1], dtype=np.int32)
    lookup, codes = np.empty(shared.max() + 1, dtype=np.int32), np.empty(shared.shape, dtype=np.int32)
    firsts = []
    for column, numbered in enumerate(shared.astype(np.intp)):
        lookup[numbered] = len(rows)
        np.minimum.at(lookup, numbered, rows)
        lookup[0] = -1
        first = np.flatnonzero(lookup[numbered] == rows)
        lookup[numbered[first]] = rows[: len(first)]
        codes[column] = lookup[numbered]
        firsts.append(first + column * len(rows))
    return cells.gather(np.concatenate(firsts)), list(map(len, firsts)), codes


def _tidied(texts: pl.Series) -> tuple[pl.Series, Flags]:
    """Texts without padding and in one Unicode form, and which of them are exact and so left alone."""
    if not texts.str.contains(r"^\s|\s$|[^ -~]").any():
        return texts, np.zeros(len(texts), dtype=bool)
    literal = texts.str.starts_with(LITERAL)
    tidy = composed(texts.str.strip_chars()).str.replace_all("\N{NO-BREAK SPACE}", " ")
    return texts.str.strip_prefix(LITERAL).zip_with(literal, tidy), literal.to_numpy()


def _doubtful(cells: pl.Series, values: Floats, dotted: Flags) -> Flags:
    """Numbers spelled like 1.234 or 007. Their values and lengths spare most cells the pattern."""
    sizes, lengths = np.abs(values), cells.str.len_bytes().fill_null(0).to_numpy()
    with np.errstate(over="ignore"):
        three_decimals = (sizes >= 1) & (lengths >= 5) & (sizes.round(3) == sizes)
    padded = sizes < _SMALLEST_OF_LENGTH.take(lengths - np.signbit(values), mode="clip")
    doubtful: Flags = (dotted & three_decimals) | (~dotted & padded)
    suspects = np.flatnonzero(doubtful)
    pattern = f"{numbers.DOUBTFUL_POINT}|{numbers.CODE}"
    doubtful[suspects] = cells.gather(suspects).str.contains(pattern).to_numpy()
    return doubtful
