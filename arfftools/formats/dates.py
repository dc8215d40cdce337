"""Dates in Java's patterns, read and written a column at a time. Names are English on every machine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC

import numpy as np
from numpy.typing import ArrayLike

from arfftools.core.errors import DataError
from arfftools.core.table import DEFAULT_DATE_FORMAT
from arfftools.formats import java_calendar as calendar
from arfftools.formats.date_pattern import (
    DEFAULT_CENTURY,
    HOUR_LETTERS,
    ZONE_LETTERS,
    Part,
    split_pattern,
    unambiguous_pattern,
)
from arfftools.formats.java_calendar import DAY, HOUR, MINUTE, SECOND, Integers
from arfftools_native.arrays import Bytes, Flags, Floats

_FULL_PATTERNS = (DEFAULT_DATE_FORMAT, f"{DEFAULT_DATE_FORMAT}.SSS", f"{DEFAULT_DATE_FORMAT}.SSS G")
_LONGEST_NUMBER, _LONGEST_WORD = 9, 12
_ENDS_TO_ZEROS = bytes.maketrans(b"\xff", b"\0")
_LETTERS = np.array([chr(code).isalpha() and code < 128 for code in range(256)])
_ZONE_CHARACTERS = _LETTERS | np.isin(np.arange(256), list(b"0123456789+-:"))


@dataclass(frozen=True)
class ParsedDates:
    """Milliseconds since 1970 UTC, NaN where a text does not fit, and which texts needed each liberty."""

    values: Floats
    short_years: Flags
    days_only: Flags
    fractions: Flags
    extras: Flags
    rounded: Flags


def parse_dates(
    texts: Sequence[str], pattern: str, *, century: int = DEFAULT_CENTURY, zone: str = "UTC"
) -> Floats:
    """Milliseconds since 1970 UTC, or NaN where a text does not fit the pattern.

    Two-digit years fall in the hundred years from `century`. Times without a zone of their own are in `zone`.
    """
    return examine_dates(texts, pattern, century=century, zone=zone).values


def examine_dates(texts: Sequence[str], pattern: str, *, century: int, zone: str) -> ParsedDates:
    """`parse_dates`, saying also where its reading goes beyond Java's."""
    return _Parser(texts, century).parse(split_pattern(pattern), zone)


def from_serials(days: Floats, zone: str) -> Floats:
    """Days as spreadsheets count them, on the clocks of `zone`, as milliseconds since 1970 UTC."""
    local = np.rint((days - calendar.SERIAL_OF_1970) * (DAY // SECOND)) * SECOND
    offsets, exists = calendar.zone_offsets(np.nan_to_num(local).astype(np.int64), calendar.time_zone(zone))
    return np.where(exists, local - offsets, np.nan)


def format_dates(values: ArrayLike, pattern: str) -> list[str]:
    """Each value in UTC, to the nearest millisecond. A missing one gives the empty text."""
    return date_bytes(values, pattern).decode().split("\0")[:-1]


def date_bytes(values: ArrayLike, pattern: str) -> bytes:
    """The texts of `format_dates` in UTF-8, with a zero byte after each."""
    times = np.asarray(values, dtype=np.float64)
    known = ~np.isnan(times)
    if (np.abs(times[known]) > 2.0**53).any():
        raise DataError("a date is infinite, or over 285,000 years away", hint="dates are in milliseconds")
    local = np.rint(np.where(known, times, 0)).astype(np.int64)
    # Parts are padded with zero bytes, which are then dropped; 0xFF, which UTF-8 never uses, ends each text.
    clock = calendar.Clock(local)
    parts = [_formatted(part, clock) for part in split_pattern(pattern)]
    grid = np.hstack([*parts, np.full((len(local), 1), 0xFF, dtype=np.uint8)])
    grid[~known, :-1] = 0
    return grid.tobytes().translate(_ENDS_TO_ZEROS, delete=b"\0")


def lossless_pattern(pattern: str, values: ArrayLike) -> str:
    """`pattern` with four-digit years if that keeps every value to the millisecond, or else a fuller one."""
    times = np.rint(np.asarray(values, dtype=np.float64))
    times = times[~np.isnan(times)]
    for candidate in (unambiguous_pattern(pattern), *_FULL_PATTERNS[:-1]):
        if np.array_equal(parse_dates(format_dates(times, candidate), candidate), times):
            return candidate
    return _FULL_PATTERNS[-1]


def _formatted(part: Part, clock: calendar.Clock) -> Bytes:
    if part.is_number:
        value = clock.field(part.letter)
        if part.letter in "yY" and part.width == 2:
            value = value % 100
        places = np.arange(max(part.width, len(str(value.max(initial=0)))))[::-1]
        # Fields have few values, so the digits of each are worked out once.
        leading = np.arange(value.max(initial=0) + 1)[:, None] // 10 ** places.clip(max=18)
        digits = np.where((leading > 0) | (places < part.width), leading % 10 + ord("0"), 0)
        return digits.astype(np.uint8).take(value, axis=0)
    if part.letter in ZONE_LETTERS:
        words = [{"z": "UTC", "Z": "+0000", "X": "Z"}.get(part.letter, part.text)]
        choice = np.zeros_like(clock.local)
    else:
        words = [name if part.width > 3 else name[:3] for name in part.names]
        choice = clock.field(part.letter) - 1
    letters = np.array([word.encode() for word in words]).view(np.uint8).reshape(len(words), -1)
    return letters.take(choice, axis=0)


class _Parser:
    """A cursor in each text. All move together, one part of the pattern at a time."""

    def __init__(self, texts: Sequence[str], century: int) -> None:
        from arfftools_native.text.pool import pool_of

        self._text, starts = pool_of(texts)
        self._at, self._ends = starts[:-1].copy(), starts[1:] - 1
        self._century = century
        self._fits = np.ones(len(texts), dtype=bool)
        self._fields: dict[str, Integers] = {}
        self._offsets, self._rounding = np.zeros((2, len(texts)), dtype=np.int64)
        flags = np.zeros((6, len(texts)), dtype=bool)
        self._zoned, self._short_years, self._days_only, self._fractions, self._extras, self._rounded = flags

    def parse(self, parts: list[Part], zone_name: str) -> ParsedDates:
        for index, part in enumerate(parts):
            if index and _only_time_of_day(parts[index:]):
                self._days_only |= self._at == self._ends
            self._read(part, parts[index - 1] if index else Part(), [*parts, Part()][index + 1])
        letters = "".join(part.letter for part in parts)
        if parts and parts[-1].letter and not set(letters) & set(ZONE_LETTERS):
            self._read_extras(letters[-1])
        self._skip_blanks()
        local = self._local_times()
        clock = calendar.Clock(local)
        for letter, written in self._fields.items():  # This finds 30 February, hour 25 and a wrong weekday.
            self._fits &= (clock.field(letter) == written) | self._untimed(letter)
        if (zone := calendar.time_zone(zone_name)) is not UTC:
            offsets, exists = calendar.zone_offsets(local, zone)
            self._offsets = np.where(self._zoned, self._offsets, offsets)
            self._fits &= exists | self._zoned
        fits = self._fits & (self._at == self._ends)
        liberties = (self._short_years, self._days_only, self._fractions, self._extras, self._rounded)
        values = np.where(fits, local + self._rounding - self._offsets, np.nan)
        return ParsedDates(values, *(flags & fits for flags in liberties))

    def _read(self, part: Part, previous: Part, following: Part) -> None:
        if not part.letter:
            for byte in part.text.encode():
                self._require(self._take(bytes([byte])))
            return
        self._skip_blanks()
        if part.letter in ZONE_LETTERS:
            self._require(self._read_zone(self._fits))
        elif not part.is_number:
            names = {name.lower()[:size]: n for n, name in enumerate(part.names, 1) for size in (3, 4, None)}
            self._fields[part.letter], found = self._word(
                _LETTERS, self._fits, lambda w: names.get(w.lower())
            )
            self._require(found)
        else:
            value, digits = self._number(part.width if following.is_number else _LONGEST_NUMBER, self._fits)
            self._require(digits > 0)
            if part.letter in "yY" and part.width <= 2:
                self._short_years |= digits == 2
                value = np.where(digits == 2, self._century + (value - self._century) % 100, value)
            if part.letter == "S" and (previous.text in (".", ",") or previous.letter == "s"):
                milliseconds = self._milliseconds(value, digits)
                self._fractions |= milliseconds != value
                value = milliseconds
            self._fields[part.letter] = value

    def _read_extras(self, last_letter: str) -> None:
        """A fraction of a second or a zone after the end of the pattern, which Java would ignore."""
        if (self._at == self._ends).all():
            return
        if last_letter == "s" and "S" not in self._fields:
            self._fields["S"] = self._milliseconds(*self._number(_LONGEST_NUMBER, self._take(b".")))
            self._extras |= self._fields["S"] != 0
        if last_letter in "msSa":
            self._skip_blanks()
            unfinished = self._at < self._ends
            self._require(self._read_zone(unfinished) | ~unfinished)
            self._extras |= self._offsets != 0

    def _read_zone(self, rows: Flags) -> Flags:
        self._offsets, self._zoned = self._word(_ZONE_CHARACTERS, rows, calendar.written_offset)
        return self._zoned

    def _milliseconds(self, fraction: Integers, digits: Integers) -> Integers:
        nanoseconds: Integers = fraction * 10 ** (_LONGEST_NUMBER - digits).clip(min=0)
        self._rounded |= nanoseconds % 1_000_000 != 0
        self._rounding = nanoseconds % 1_000_000 // 500_000
        return nanoseconds // 1_000_000

    def _local_times(self) -> Integers:
        fields, zero = self._fields, np.zeros_like(self._offsets)
        year = fields.get("y", fields.get("Y", zero + 1970)).clip(max=300_000)
        year = np.where(fields.get("G", zero) == 1, 1 - year, year)
        if "d" not in fields and "D" in fields:
            days = calendar.day_number(year, 1, 1) + fields["D"] - 1
        elif "d" not in fields and "w" in fields:
            days = calendar.week_start(year) + 7 * (fields["w"] - 1) + fields.get("u", fields.get("E", 0)) % 7
        else:
            days = calendar.day_number(year, fields.get("M", 1), fields.get("d", 1))
        half_days = fields.get("h", fields.get("K", zero)) % 12 + 12 * (fields.get("a", zero) == 2)
        hours = fields.get("H", fields.get("k", half_days)) % 24
        time = hours * HOUR + fields.get("m", 0) * MINUTE + fields.get("s", 0) * SECOND + fields.get("S", 0)
        local: Integers = days * DAY + time
        return local

    def _untimed(self, letter: str) -> Flags:
        return self._days_only & (letter in f"{HOUR_LETTERS}amsS")

    def _require(self, found: Flags) -> None:
        self._fits &= found | self._days_only

    def _take(self, choices: bytes) -> Flags:
        here = self._text[self._at]
        found: Flags = np.logical_or.reduce([here == byte for byte in choices]) & (self._at < self._ends)
        self._at += found
        return found

    def _skip_blanks(self) -> None:
        for _ in range(_LONGEST_WORD):
            if not self._take(b" \t").any():
                return

    def _number(self, most_digits: int, rows: Flags) -> tuple[Integers, Integers]:
        value, start = np.zeros_like(self._offsets), self._at.copy()
        for _ in range(min(most_digits, _LONGEST_NUMBER)):
            digit = self._text[self._at] - ord("0")
            if not (rows := rows & (digit < 10)).any():
                break
            value = np.where(rows, value * 10 + digit, value)
            self._at += rows
        return value, self._at - start

    def _word(
        self, allowed: Flags, rows: Flags, meaning: Callable[[str], int | None]
    ) -> tuple[Integers, Flags]:
        letters = np.zeros((len(rows), _LONGEST_WORD), dtype=np.uint8)
        for place in range(_LONGEST_WORD):
            here = self._text[self._at]
            rows = rows & allowed[here]
            letters[:, place] = here * rows
            self._at += rows
        words, positions = np.unique(letters.view(f"S{_LONGEST_WORD}").ravel(), return_inverse=True)
        meanings = [meaning(word.decode()) for word in words.tolist()]
        values = np.array([value or 0 for value in meanings], dtype=np.int64)
        return values[positions], np.array([value is not None for value in meanings], dtype=bool)[positions]


def _only_time_of_day(parts: list[Part]) -> bool:
    letters = "".join(part.letter for part in parts)
    return letters[:1] in tuple(HOUR_LETTERS) and set(letters) <= set(f"{HOUR_LETTERS}{ZONE_LETTERS}amsS")
