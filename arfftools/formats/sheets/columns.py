"""A block of data rows, column by column: clean numbers, or else the distinct texts and each cell's code."""

import math
import unicodedata
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from arfftools.formats.date_pattern import DEFAULT_CENTURY
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets import traits
from arfftools.formats.sheets.cells import MISSING, MISSING_AMONG_NUMBERS, Cells, Quoted, Row
from arfftools.formats.sheets.numbers import SHAPE, alike, is_number, number_of, number_traits, numbers_of
from arfftools.formats.sheets.written_dates import Dates, looks_like_date, read_dates
from arfftools_native.arrays import Floats, Indices

CLEAN = frozenset([traits.POINT, traits.DOUBTFUL_POINT, traits.FRACTION, traits.NO_UNIT])
_PROBED = 10


class Conventions:
    """What is missing in any column and among numbers, and how to place dates."""

    def __init__(self, options: ReadOptions) -> None:
        self.century, self.zone = options.get("century") or DEFAULT_CENTURY, options.get("zone") or "UTC"
        self.missing, self.missing_among_numbers = MISSING, MISSING_AMONG_NUMBERS
        if (given := options.get("missing")) is not None:
            self.missing = self.missing_among_numbers = frozenset([*given, "", "?"])
        self.missing_numbers = [number_of(text, ".") for text in self.missing if is_number(text)]


class Numbers:
    """A clean column, of numbers or dates. Its values are known, but of their spelling only some `traits`."""

    def __init__(self, values: Floats, found: traits.Traits, conventions: Conventions) -> None:
        if conventions.missing_numbers:  # -999 may also be written -999.0.
            values = np.where(np.isin(values, conventions.missing_numbers), np.nan, values)
        self.values, self.traits, self.is_filled = values, found, ~np.isnan(values)
        self.count, self.extremes = int(np.count_nonzero(self.is_filled)), extremes(values)


class Words:
    """Any other column. `written` are its texts in order of appearance, which `texts` has tidied."""

    def __init__(self, written: list[str], codes: Indices, places: Indices, conventions: Conventions) -> None:
        self.written, self.texts, self.codes = written, _tidied(written), codes
        self.places, self.conventions, gaps = places, conventions, conventions.missing_among_numbers
        suspects = () if gaps.isdisjoint(self.texts) else enumerate(self.texts)
        # The texts, by position, that spell a missing value among numbers. As in ARFF, a quoted ? is a value.
        self.gaps = {at: text for at, text in suspects if text in gaps}
        self.is_value = np.ones(len(written), dtype=bool)
        self.is_value[[at for at, gap in self.gaps.items() if (gap, type(gap)) != ("?", Quoted)]] = False
        # If none of the first few values is a number or a date, the others need not be looked at.
        first = islice((at for at in range(len(written)) if self.is_value[at]), _PROBED)
        self.probe = {at: self.texts[at].strip() for at in first}
        self.has_numbers = any(map(is_number, self.probe.values()))
        self.has_dates = any(looks_like_date(text, or_serial=True) for text in self.probe.values())

    @classmethod
    def of(cls, cells: Cells, places: Indices, conventions: Conventions) -> "Words":
        positions: dict[tuple[str, type], int] = {}
        codes = [positions.setdefault((cell, type(cell)), len(positions)) for cell in cells]
        return cls([cell for cell, _ in positions], np.array(codes, dtype=np.intp), places, conventions)

    def example(self, position: int) -> traits.Example:
        return int(self.places[np.argmax(self.codes == position)]), self.texts[position]

    @cached_property
    def trimmed(self) -> list[str]:
        """The values without the padding that quotes keep, and nothing in place of what is missing."""
        if not self.gaps and Quoted not in set(map(type, self.texts)):
            return self.texts
        pairs = zip(self.texts, self.is_value.tolist(), strict=True)
        return [(text.strip() if type(text) is Quoted else text) if known else "" for text, known in pairs]

    @cached_property
    def dates(self) -> Dates:
        """By text, not by cell."""
        return read_dates(self.trimmed, century=self.conventions.century, zone=self.conventions.zone)

    @cached_property
    def groups(self) -> list[list[int]]:
        """The texts by their shape as numbers. One of a group shows the traits of all."""
        return alike(self.trimmed)

    def numbers(self, mark: str) -> Floats:
        """Each cell's value under this decimal mark, or NaN."""
        texts, values = self.trimmed, np.empty(len(self.texts))
        for group in self.groups:
            values[group] = numbers_of([texts[at] for at in group], mark)
        return values.take(self.codes)


class Block(NamedTuple):
    places: Indices
    columns: list[Numbers | Words]

    @classmethod
    def of(cls, rows: Sequence[Row], as_text: Collection[int], conventions: Conventions) -> "Block":
        """Rows of one length. The columns `as_text` keep their spelling even if they are clean numbers."""
        block = cls(np.array([row.place for row in rows]), [])
        for index, cells in enumerate(zip(*(row.cells for row in rows), strict=True)):
            clean = None if index in as_text else clean_numbers(cells, block.places, conventions)
            block.columns.append(clean or Words.of(cells, block.places, conventions))
        return block

    def without(self, places: Sequence[int], conventions: Conventions) -> "Block":
        if (kept := ~np.isin(self.places, places)).all():
            return self
        columns = [
            Numbers(each.values[kept], each.traits, conventions)
            if isinstance(each, Numbers)
            else Words.of([each.written[code] for code in each.codes[kept]], self.places[kept], conventions)
            for each in self.columns
        ]
        return Block(self.places[kept], columns)


def clean_numbers(cells: Cells, places: Indices, conventions: Conventions) -> Numbers | None:
    """The column, if its cells are all missing or numbers as programs write them, and some are numbers."""
    try:
        values = np.array([math.nan if cell in conventions.missing else float(cell) for cell in cells])
    except ValueError:
        return None
    known = [cell for cell in cells[::-1] if cell not in conventions.missing or type(cell) is Quoted]
    shapes, found = "\0".join(known).translate(SHAPE).split("\0"), traits.Traits()
    for cell in dict(zip(zip(shapes, map(type, known), strict=False), known, strict=False)).values():
        for trait in number_traits(cell.strip() if type(cell) is str else cell).difference(found):
            found[trait] = int(places[cells.index(cell)]), cell.strip()
    return Numbers(values, found, conventions) if known and found.keys() <= CLEAN else None


def extremes(values: Floats) -> tuple[float, float]:
    return np.fmin.reduce(values, initial=math.inf), np.fmax.reduce(values, initial=-math.inf)


def _tidied(texts: list[str]) -> list[str]:
    """Texts without padding and in one Unicode form; the same list if they are so already."""
    if all(map(str.isascii, texts)) and list(map(str.strip, texts)) == texts:
        return texts
    tidy = (unicodedata.normalize("NFC", text.strip()).replace("\xa0", " ") for text in texts)
    return [new if type(old) is str else old for new, old in zip(tidy, texts, strict=True)]
