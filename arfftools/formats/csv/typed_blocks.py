"""The bulk of a large file, through polars. Text with anything irregular in it is left to `records`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
import polars as pl

from arfftools.core.matching import EXACT_INTEGERS
from arfftools.formats.csv.dialect import Dialect
from arfftools.formats.csv.records import check_quotes
from arfftools.formats.sheets import traits
from arfftools.formats.sheets.cells import Cells, Row
from arfftools.formats.sheets.columns import Block, Conventions, Numbers, Words, clean_numbers, number_columns
from arfftools.formats.sheets.layout import Layout
from arfftools_native.arrays import Bytes, Flags, Indices

_QUOTE, _LINE_FEED, _RETURN, _ZERO, _PLUS, _COMMA = b'"\n\r0+,'
# A clean cell, by the decimal mark that its column's first rows showed.
_ENDINGS = {"": "", ".": r"(\.[0-9]+)?([eE][+-]?[0-9]+)?", ",": "(,[0-9]+)?"}
_CLEAN = {mark: f"^-?(0|[1-9][0-9]*){ending}$" for mark, ending in _ENDINGS.items()}
_ISO_DATES = ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S")
_TRAITS = {".": {traits.UNSEEN: (0, "")}, **{pattern: {traits.DATE: (0, "")} for pattern in _ISO_DATES}}
_GREGORIAN = -1.2e13  # Before 1590, polars' calendar may not be Java's.
_PROBED_ROWS, _SHORT_COLUMN, _CACHED_BYTES = 500, 5000, 1 << 17


@dataclass(frozen=True, eq=False)
class Piece:
    """Whole rows in standard quoting. `lines` has the line on which each starts, and then the next line."""

    text: bytes
    separator: int
    quotes: Indices
    lines: Indices
    may_hold_codes: bool

    @cached_property
    def quoted(self) -> Flags:
        """Which cells stand in quotes, by row and column."""
        letters = np.frombuffer(self.text, dtype=np.uint8)
        ends = np.flatnonzero((letters == self.separator) | (letters == _LINE_FEED))
        starts = np.append(0, ends[np.searchsorted(self.quotes, ends) % 2 == 0][:-1] + 1)
        return np.reshape(letters[starts] == _QUOTE, (len(self.lines) - 1, -1))


class TypedBlocks:
    """Columns that are clean numbers or ISO dates in the `sample` are parsed so, where they stay so."""

    def __init__(
        self, dialect: Dialect, layout: Layout, sample: list[Row], texts: Collection[int], rules: Conventions
    ) -> None:
        self._dialect, self._layout, self._conventions = dialect, layout, rules
        self._style: dict[str, Any] = {"separator": dialect.separator, "quote_char": dialect.quote}
        rows = [cells for place, cells in sample if place > layout.last_place and len(cells) >= layout.width]
        self._width = min(map(len, rows), default=layout.width)
        columns = [*zip(*rows, strict=False)][: layout.width]
        commas = dialect.separator == ";" or any(map(_has_decimal_commas, rows))
        columns_left = {at: cells for at, cells in enumerate(columns) if at not in texts}
        clean = clean_numbers(columns_left, np.arange(len(rows)), rules) if rows else {}
        marks = {at: self._mark(cells, clean.get(at), commas) for at, cells in columns_left.items()}
        self._marks = {at: mark for at, mark in marks.items() if mark is not None}
        typed = {at: pl.Float64 if mark else pl.Int64 for at, mark in self._marks.items() if mark in "."}
        self._schema = {str(at): typed.get(at, pl.String) for at in range(self._width)}
        gappy = (at for at in typed if at not in clean or clean[at].filled < len(rows))
        self._nulls = {str(at): text for at in gappy for text in rules.missing & {*columns[at]} if text}

    def piece(self, text: bytes, line: int, where: str) -> Piece | None:
        """The rows that are whole in `text`, if their quotes and line ends are standard."""
        separator, letters = ord(self._dialect.separator), np.frombuffer(text, dtype=np.uint8)
        if not self._dialect.quote or b'"' not in text:
            quotes, firsts = np.arange(0), np.arange(np.count_nonzero(letters == _LINE_FEED) + 1)
        else:
            quotes = np.flatnonzero(letters == _QUOTE)
            starts = np.append(0, np.flatnonzero(letters == _LINE_FEED) + 1)
            firsts = np.flatnonzero(np.searchsorted(quotes, starts) % 2 == 0)
            size = starts[firsts[-1]]
            text, letters, quotes = text[:size], letters[:size], quotes[quotes < size]
            beside = np.append(letters[quotes[::2] - 1], letters[quotes[1::2] + 1])
            if not size or not np.isin(beside, [separator, _QUOTE, _LINE_FEED, _RETURN]).all():
                return None
            for row in np.flatnonzero(np.diff(firsts) > 1).tolist():
                record = text[starts[firsts[row]] : starts[firsts[row + 1]] - 1].decode().split("\n")
                check_quotes(record, self._width, self._dialect, f"{where}:{line + firsts[row]}")
        if b"\r" in text and (letters[np.flatnonzero(letters[:-1] == _RETURN) + 1] != _LINE_FEED).any():
            return None
        has_codes = bool(self._marks) and _may_hold_codes(letters, separator, has_plus=b"+" in text)
        return Piece(text, separator, quotes, line + firsts, has_codes)

    def block(self, piece: Piece) -> Block | None:
        """The columns, unless some rows are ragged or blank or repeat the header."""
        cells = [] if piece.may_hold_codes else self._parsed(piece, typed=True)
        cells = cells or self._parsed(piece, typed=False)
        if not cells or not self._is_full(cells, piece):
            return None
        numbers = self._numbers(cells)
        words = self._words({at: cells[at] for at in range(self._layout.width) if at not in numbers}, piece)
        blank = np.arange(len(cells[0]))
        for clean in numbers.values():
            if not len(blank := blank[np.isnan(clean.values[blank])]):
                break
        for each in words.values():
            blank = blank[np.isin(each.codes[blank], [at for at, text in each.gaps.items() if not text])]
        names = [] if numbers else self._layout.names
        has_names = names and all(name in words[at].texts for at, name in enumerate(names))
        # Only its spelling tells a long id from a large number.
        is_long = any(max(-each.extremes[0], each.extremes[1]) >= EXACT_INTEGERS for each in numbers.values())
        columns = [numbers.get(at) or words[at] for at in range(self._layout.width)]
        return None if len(blank) or has_names or is_long else Block(piece.lines[:-1], columns)

    def _mark(self, cells: Cells, clean: Numbers | None, beside_commas: bool) -> str | None:
        if clean:
            is_open = beside_commas and traits.POINT not in clean.traits
            return "." if not is_open else None if traits.DOUBTFUL_POINT in clean.traits else ""
        shape = re.sub("[0-9]", "9", max(cells)) if self._conventions.zone == "UTC" else ""
        dates = (each for each in _ISO_DATES if shape == re.sub("%.", "99", f"99{each}"))
        return next(dates, "," if _has_decimal_commas(cells) else None)

    def _parsed(self, piece: Piece, *, typed: bool) -> list[pl.Series]:
        schema = self._schema if typed else dict.fromkeys(self._schema, pl.String)
        nulls = self._nulls if typed and self._nulls else None
        try:
            frame = pl.read_csv(piece.text, has_header=False, schema=schema, null_values=nulls, **self._style)
        except (pl.exceptions.PolarsError, OSError):  # It takes text that starts with x^ to be compressed.
            return []
        return frame.get_columns() if frame.height == len(piece.lines) - 1 else []

    def _is_full(self, cells: list[pl.Series], piece: Piece) -> bool:
        """polars refuses long rows, but pads short ones. Cells past the table's width must be empty."""
        if not cells[-1].has_nulls() or any(each.count() for each in cells[self._layout.width :]):
            return self._width == self._layout.width
        separator, texts = self._dialect.separator, [each for each in cells if each.dtype == pl.String]
        within = sum(int(each.str.count_matches(separator, literal=True).sum()) for each in texts)
        return piece.text.count(piece.separator) - within == len(cells[0]) * (self._width - 1)

    def _numbers(self, cells: list[pl.Series]) -> dict[int, Numbers]:
        """Short columns of one kind are joined end to end, since each call costs as much as a long one."""
        numbers, groups, rows = dict[int, Numbers](), defaultdict(list), len(cells[0])
        for at, mark in self._marks.items():
            groups[mark, at if rows > _SHORT_COLUMN else 0].append(at)
        for (mark, _), group in groups.items():
            values, odd = self._values(pl.concat([cells[at] for at in group], rechunk=len(group) > 1), mark)
            table = values.to_numpy().astype(np.float64, copy=False).reshape(len(group), rows)
            columns = number_columns(table, repeat(_TRAITS.get(mark, {})), self._conventions)
            unclean = set(np.unique(odd // rows).tolist())
            numbers.update(
                pair for n, pair in enumerate(zip(group, columns, strict=True)) if n not in unclean
            )
        return numbers

    def _values(self, cells: pl.Series, mark: str) -> tuple[pl.Series, Indices]:
        """The values, and the positions of the cells that are not clean."""
        if mark in _ISO_DATES:
            values = cells.str.to_datetime(mark, time_unit="ms", strict=False, cache=False).to_physical()
            is_clean = (values > _GREGORIAN).fill_null(False) | cells.is_null()
        elif cells.dtype == pl.String:
            cells = cells.str.strip_chars()
            values = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
            is_clean = cells.str.contains(_CLEAN[mark]) | cells.is_in(list(self._conventions.missing))
        else:
            return cells, np.arange(0)
        return values, (~is_clean).arg_true().to_numpy()

    def _words(self, columns: dict[int, pl.Series], piece: Piece) -> dict[int, Words]:
        frame, found = pl.DataFrame([*columns.values()]).fill_null(""), {}
        rows = np.arange(frame.height)
        # Hashing is wasted on a column whose texts hardly repeat.
        repeating = [each.name for each in frame.head(_PROBED_ROWS) if each.n_unique() < 0.9 * len(each)]
        coded = dict(zip(repeating, _factorized(frame[repeating]), strict=True)) if repeating else {}
        for at, cells in zip(columns, frame, strict=True):
            written, codes = coded.get(cells.name) or (cells.to_list(), rows)
            found[at] = words = Words(written, codes, piece.lines, self._conventions)
            touchy = _touchy_rows(words, columns[at]) if len(piece.quotes) else np.False_
            if touchy.any() and (touchy & piece.quoted[:, at]).any():
                pairs = zip(cells.to_list(), piece.quoted[:, at].tolist(), strict=True)
                exact = [self._dialect.quoted(text) if is_quoted else text for text, is_quoted in pairs]
                found[at] = Words.of(exact, piece.lines, self._conventions)
        return found


def _touchy_rows(words: Words, cells: pl.Series) -> Flags:
    """Quotes matter only to texts that would be tidied or missing without them, and to formulas."""
    touchy = np.zeros(len(words.texts), dtype=bool)
    touchy[list(words.gaps)] = True
    if words.texts is not words.written:
        touchy |= [tidy != text for tidy, text in zip(words.texts, words.written, strict=True)]
    is_formula = cells.str.starts_with("'") | cells.str.starts_with('="')
    return (is_formula | (cells.is_not_null() & pl.Series(touchy[words.codes]))).fill_null(False).to_numpy()


def _may_hold_codes(letters: Bytes, separator: int, *, has_plus: bool) -> bool:
    """Whether a cell may be like 007 or +49..., which polars would parse as a plain number."""
    inner = (letters[start : start + _CACHED_BYTES + 3] for start in range(0, len(letters), _CACHED_BYTES))
    for part in (np.append(letters[-1:], letters[:3]), *inner):
        first = (part[1:-2] == _ZERO) & (part[2:-1] - _ZERO < 10)
        before = part[:-3] <= _COMMA  # Also quotes, blanks, tabs and line ends.
        before = before | (part[:-3] == separator) if separator > _COMMA else before
        suspects = np.flatnonzero(before & (first | (part[1:-2] == _PLUS) if has_plus else first))
        if part[suspects + 3].tobytes().strip(b":/-"):  # Times and dates start so too.
            return True
    return False


def _has_decimal_commas(cells: Cells) -> bool:
    return any(re.fullmatch("-?[0-9]+,([0-9]{1,2}|[0-9]{4,})", cell) for cell in cells if "," in cell)


def _factorized(frame: pl.DataFrame) -> Iterator[tuple[list[str], Indices]]:
    """Each column's distinct texts in order of appearance, and its cells' positions among them in few bytes.

    All columns go to polars together, since each call costs as much as thousands of cells.
    """
    coded = frame.select(pl.col(name).cast(pl.Categorical(pl.Categories.random())) for name in frame.columns)
    distinct = coded.select(pl.all().unique(maintain_order=True).implode())
    orders, cells = (each.select(pl.all().to_physical()) for each in (distinct, coded))
    for texts, order, codes in zip(distinct.row(0), orders.row(0), cells, strict=True):
        positions = np.zeros(max(order) + 1, dtype=np.min_scalar_type(len(order)))
        positions[order] = np.arange(len(order))
        yield texts, positions.take(codes.to_numpy())
