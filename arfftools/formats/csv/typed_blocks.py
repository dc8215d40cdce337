"""The bulk of a large file, through polars. Text with anything irregular in it is left to `records`."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from arfftools.core.matching import EXACT_INTEGERS
from arfftools.formats.csv.dialect import Dialect
from arfftools.formats.csv.records import check_quotes
from arfftools.formats.sheets import traits
from arfftools.formats.sheets.columns import Block, Conventions, Numbers, Words, clean_numbers
from arfftools.formats.sheets.layout import Layout
from arfftools.formats.sheets.rows import Cells, Row
from arfftools_native.arrays import Bytes, Flags, Indices

_QUOTE, _LINE_FEED, _RETURN, _ZERO = b'"\n\r0'
_WHOLE = "-?(?:0|[1-9][0-9]*)"
# What a clean cell is, by the decimal mark that the column's first rows showed.
_CLEAN = {
    "": f"^{_WHOLE}$",
    ".": rf"^{_WHOLE}(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?$",
    ",": f"^{_WHOLE}(?:,[0-9]+)?$",
}
_DECIMAL_COMMA = re.compile(f"{_WHOLE},([0-9]{{1,2}}|[0-9]{{4,}})")
_PROBED = 500


@dataclass(frozen=True, eq=False)
class Parsed:
    """Whole rows in standard quoting, with the places of their `quotes` and the line on which each starts."""

    text: bytes
    separator: int
    quotes: Indices
    places: Indices
    next_line: int
    frame: pl.DataFrame

    @cached_property
    def quoted(self) -> Flags:
        """Which cells stand in quotes, by row and column."""
        letters = np.frombuffer(self.text, dtype=np.uint8)
        ends = np.flatnonzero((letters == self.separator) | (letters == _LINE_FEED))
        starts = np.append(0, ends[np.searchsorted(self.quotes, ends) % 2 == 0][:-1] + 1)
        return np.reshape(letters[starts] == _QUOTE, self.frame.shape)


class TypedBlocks:
    """Columns that are clean numbers in the `sample` are parsed as numbers, for as long as they are."""

    def __init__(
        self,
        dialect: Dialect,
        layout: Layout,
        sample: list[Row],
        as_text: Collection[int],
        conventions: Conventions,
    ) -> None:
        self._dialect, self._layout, self._conventions = dialect, layout, conventions
        rows = [
            row.cells for row in sample if row.place > layout.last_place and len(row.cells) >= layout.width
        ]
        self._width = min(map(len, rows), default=layout.width)
        columns = list(zip(*rows, strict=False))[: layout.width]
        commas = dialect.separator == ";" or any(map(_has_decimal_commas, columns))
        marks = {at: self._mark(cells, commas) for at, cells in enumerate(columns) if at not in as_text}
        self._marks = {at: mark for at, mark in marks.items() if mark is not None}
        typed = {at: pl.Float64 if mark else pl.Int64 for at, mark in self._marks.items() if mark != ","}
        self._schema = {str(at): typed.get(at, pl.String) for at in range(self._width)}
        gaps = conventions.missing - {""}
        self._nulls = {str(at): text for at in typed for text in gaps.intersection(columns[at])}

    def parse(self, text: bytes, line: int, where: str) -> Parsed | None:
        """The rows that are whole in `text`, if they are all regular."""
        separator, quotes = ord(self._dialect.separator), np.empty(0, dtype=np.intp)
        letters = np.frombuffer(text, dtype=np.uint8)
        if self._dialect.quote and b'"' in text:
            quotes, breaks = np.flatnonzero(letters == _QUOTE), np.flatnonzero(letters == _LINE_FEED)
            ends = np.flatnonzero(np.searchsorted(quotes, breaks) % 2 == 0)
            size = breaks[ends[-1]] + 1 if len(ends) else 0
            text, letters, quotes = text[:size], letters[:size], quotes[quotes < size]
            if not size or not _is_standard(letters, quotes, separator):
                return None
            for row in np.flatnonzero(np.diff(firsts := np.append(0, ends + 1)) > 1).tolist():
                record = text[breaks[firsts[row] - 1] + 1 if row else 0 : breaks[ends[row]]].decode()
                check_quotes(record.split("\n"), self._width, self._dialect, f"{where}:{line + firsts[row]}")
        else:
            firsts = np.arange(np.count_nonzero(letters == _LINE_FEED) + 1)
        if b"\r" in text and (letters[np.flatnonzero(letters[:-1] == _RETURN) + 1] != _LINE_FEED).any():
            return None
        frame = None if self._marks and _may_hold_codes(letters, separator) else self._frame(text, typed=True)
        frame = self._frame(text, typed=False) if frame is None else frame
        if frame is None or frame.height != len(firsts) - 1 or not self._is_full(frame, letters):
            return None
        return Parsed(text, separator, quotes, line + firsts[:-1], line + int(firsts[-1]), frame)

    def block(self, parsed: Parsed) -> Block | None:
        """The columns, unless some rows are blank or repeat the header."""
        cells = parsed.frame.get_columns()[: self._layout.width]
        numbers = {at: found for at in self._marks if (found := self._numbers(cells[at], self._marks[at]))}
        # Only its spelling tells a long id from a large number.
        if any(each.count and max(map(abs, each.extremes)) >= EXACT_INTEGERS for each in numbers.values()):
            return None
        others = [at for at in range(len(cells)) if at not in numbers]
        words = dict(zip(others, self._words(parsed, others), strict=True))
        columns = [numbers.get(at) or words[at] for at in range(len(cells))]
        names = self._layout.names
        if (
            names
            and len(words) == len(cells)
            and all(name in words[at].texts for at, name in enumerate(names))
        ):
            return None
        return None if _has_blank_rows(columns) else Block(parsed.places, columns)

    def _mark(self, cells: Cells, commas: bool) -> str | None:
        if clean := clean_numbers(cells, np.zeros(len(cells), dtype=np.intp), self._conventions):
            is_open = traits.POINT not in clean.traits and commas
            return "." if not is_open else None if traits.DOUBTFUL_POINT in clean.traits else ""
        is_clean = all(cell in self._conventions.missing or re.match(_CLEAN[","], cell) for cell in cells)
        return "," if is_clean and _has_decimal_commas(cells) else None

    def _frame(self, text: bytes, *, typed: bool) -> pl.DataFrame | None:
        try:
            return pl.read_csv(
                text,
                has_header=False,
                separator=self._dialect.separator,
                quote_char=self._dialect.quote,
                schema=self._schema if typed else dict.fromkeys(self._schema, pl.String),
                null_values=self._nulls if typed and self._nulls else None,
            )
        except (pl.exceptions.PolarsError, OSError):  # It takes text that starts with x^ to be compressed.
            return None

    def _is_full(self, frame: pl.DataFrame, letters: Bytes) -> bool:
        """polars refuses long rows, but pads short ones. Cells past the table's width must be empty."""
        columns, separator = frame.get_columns(), self._dialect.separator
        if any(each.null_count() < frame.height for each in columns[self._layout.width :]):
            return False
        if not columns[-1].has_nulls():
            return True
        texts = (each for each in columns if each.dtype == pl.String) if _QUOTE in letters else ()
        within = sum(int(each.str.count_matches(separator, literal=True).sum()) for each in texts)
        return bool(np.count_nonzero(letters == ord(separator)) - within == frame.height * (self._width - 1))

    def _numbers(self, cells: pl.Series, mark: str) -> Numbers | None:
        if cells.dtype == pl.String:
            cells = cells.str.strip_chars()
            if not (cells.str.contains(_CLEAN[mark]) | cells.is_in(list(self._conventions.missing))).all():
                return None
            cells = cells.str.replace(",", ".", literal=True) if mark == "," else cells
            cells = cells.cast(pl.Float64, strict=False)
        found = {traits.UNSEEN: traits.Example(0, "")} if mark == "." else {}
        return Numbers.of(cells.cast(pl.Float64).to_numpy(), found, self._conventions)

    def _words(self, parsed: Parsed, indices: list[int]) -> list[Words]:
        frame = parsed.frame.select(map(str, indices))
        # Hashing is wasted on a column whose texts hardly repeat.
        repeating = [each.name for each in frame.head(_PROBED) if each.n_unique() < 0.9 * len(each)]
        coded = frame.select(
            pl.col(name).fill_null("").cast(pl.Categorical(pl.Categories.random())) for name in repeating
        )
        found = []
        for at, cells in zip(indices, frame, strict=True):
            written, codes = _factorized(coded[cells.name]) if cells.name in repeating else _listed(cells)
            found.append(
                self._with_quotes(Words(written, codes, parsed.places, self._conventions), cells, parsed, at)
            )
        return found

    def _with_quotes(self, words: Words, cells: pl.Series, parsed: Parsed, index: int) -> Words:
        """Quotes matter only to texts that would be tidied or missing without them, and to formulas."""
        if not len(parsed.quotes):
            return words
        touchy = np.zeros(len(words.texts), dtype=bool)
        if words.texts is not words.written:
            touchy |= [tidy != text for tidy, text in zip(words.texts, words.written, strict=True)]
        touchy[[at for at in words.gaps if words.written[at] or (cells == "").any()]] = True
        rows = (
            touchy[words.codes]
            | (cells.str.starts_with("'") | cells.str.starts_with('="')).fill_null(False).to_numpy()
        )
        if not rows.any() or not (rows := rows & parsed.quoted[:, index]).any():
            return words
        texts = cells.fill_null("").to_list()
        for row in np.flatnonzero(rows).tolist():
            texts[row] = self._dialect.quoted(texts[row])
        return Words.of(texts, parsed.places, self._conventions)


def _is_standard(letters: Bytes, quotes: Indices, separator: int) -> bool:
    """Whether every quote opens a cell, closes one, or is doubled within one."""
    beside = np.concatenate((letters[quotes[::2] - 1], letters[quotes[1::2] + 1]))
    return bool(np.isin(beside, [separator, _QUOTE, _LINE_FEED, _RETURN]).all())


def _may_hold_codes(letters: Bytes, separator: int) -> bool:
    """Whether a cell may be like 007 or +49..., which polars would parse as a plain number."""
    for start in range(0, len(letters), step := 1 << 17):
        part = (
            np.append(letters[-1:], letters[: step + 3])
            if not start
            else letters[start - 1 : start + step + 3]
        )
        before = (
            part[:-3] <= ord(",")
            if separator <= ord(",")
            else (part[:-3] <= ord(",")) | (part[:-3] == separator)
        )
        suspects = np.flatnonzero(before & (part[1:-2] == _ZERO) & (part[2:-1] - _ZERO < 10))
        plus = np.flatnonzero(before & (part[1:-2] == ord("+")))
        if len(plus) or (len(suspects) and not np.isin(part[suspects + 3], list(b":/-")).all()):
            return True
    return re.search(rb"\W0[0-9]", letters[-5:].tobytes()) is not None


def _has_decimal_commas(cells: Cells) -> bool:
    return any(_DECIMAL_COMMA.fullmatch(cell) for cell in cells if "," in cell)


def _listed(cells: pl.Series) -> tuple[list[str], Indices]:
    return cells.fill_null("").to_list(), np.arange(len(cells))


def _factorized(cells: pl.Series) -> tuple[list[str], Indices]:
    """The distinct texts in order of appearance, and each cell's position among them in few bytes."""
    distinct = cells.unique(maintain_order=True)
    order = distinct.to_physical().to_numpy()
    positions = np.zeros(order.max() + 1, dtype=np.min_scalar_type(len(order)))
    positions[order] = np.arange(len(order))
    return distinct.to_list(), positions.take(cells.to_physical().to_numpy())


def _has_blank_rows(columns: list[Numbers | Words]) -> bool:
    blank: Flags | bool = True
    for column in columns:
        if isinstance(column, Numbers):
            blank &= np.isnan(column.values)
        else:
            blank &= np.isin(column.codes, [at for at in column.gaps if not column.texts[at]])
        if not np.any(blank):
            return False
    return True
