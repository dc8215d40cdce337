"""A block of data rows, column by column: clean numbers, or else the distinct texts and each cell's code."""

import math
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from arfftools.formats.date_pattern import DEFAULT_CENTURY
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets import missing, traits
from arfftools.formats.sheets.numbers import SHAPE, is_number, number_of, number_traits
from arfftools.formats.sheets.rows import Cells, Quoted, Row, Stored
from arfftools.formats.sheets.traits import Example, Traits
from arfftools.formats.sheets.written_dates import Dates, looks_like_date, read_dates
from arfftools_native.arrays import Flags, Floats, Indices

_CLEAN = frozenset([traits.POINT, traits.DOUBTFUL_POINT, traits.FRACTION, traits.NO_UNIT])
_PROBED = 20


@dataclass(frozen=True)
class Conventions:
    """What is missing in any column and among numbers, and how to place dates."""

    missing: frozenset[str]
    missing_among_numbers: frozenset[str]
    century: int
    zone: str

    @classmethod
    def of(cls, options: ReadOptions) -> "Conventions":
        calendar = options.get("century") or DEFAULT_CENTURY, options.get("zone") or "UTC"
        if (given := options.get("missing")) is None:
            return cls(missing.ANYWHERE, missing.AMONG_NUMBERS, *calendar)
        spelled = frozenset([given] if isinstance(given, str) else given) | {"", "?"}
        return cls(spelled, spelled, *calendar)

    @cached_property
    def missing_numbers(self) -> list[float]:
        """Such as -999, which may also be written -999.0."""
        return [number_of(text, ".") for text in self.missing if is_number(text)]


@dataclass(frozen=True, eq=False)
class Numbers:
    """A clean column. Its values are known, with their `count` and `extremes`, but its spelling is gone."""

    values: Floats
    traits: Traits
    count: int
    extremes: tuple[float, float]

    @classmethod
    def of(cls, values: Floats, found: Traits, conventions: Conventions | None = None) -> "Numbers":
        if conventions is not None and conventions.missing_numbers:
            values = np.where(np.isin(values, conventions.missing_numbers), np.nan, values)
        known = values[~np.isnan(values)] if np.isnan(low := values.min()) else values
        low = low if known is values else known.min(initial=math.inf)
        return cls(values, found, len(known), (low, known.max(initial=-math.inf)))

    def numbers(self, mark: str) -> Floats:
        return self.values

    def keep(self, wanted: Flags) -> "Numbers":
        return Numbers.of(self.values[wanted], self.traits)


class Words:
    """Any other column. `written` are its texts in order of appearance, which `texts` has tidied."""

    def __init__(
        self, written: list[str], codes: NDArray[np.integer], places: Indices, conventions: Conventions
    ) -> None:
        self.written, self.texts, self.codes = written, _tidied(written), codes
        self.places, self.conventions = places, conventions
        # The positions of the texts that are no value among numbers or dates. As in ARFF, a quoted ? is one.
        gaps = conventions.missing_among_numbers
        found = () if gaps.isdisjoint(self.texts) else enumerate(self.texts)
        alike = {at: text for at, text in found if text in gaps}
        self.gaps = [at for at, text in alike.items() if text != "?" or type(text) is not Quoted]
        self.quoted = {text for text in alike.values() if type(text) is Quoted}
        self._numbers: dict[str, Floats] = {}

    @classmethod
    def of(cls, cells: Cells, places: Indices, conventions: Conventions) -> "Words":
        positions: dict[tuple[str, type], int] = {}
        codes = [positions.setdefault((cell, type(cell)), len(positions)) for cell in cells]
        return cls([cell for cell, _ in positions], np.array(codes, dtype=np.int32), places, conventions)

    def keep(self, wanted: Flags) -> "Words":
        cells = [self.written[code] for code in self.codes[wanted].tolist()]
        return Words.of(cells, self.places[wanted], self.conventions)

    def example(self, position: int) -> Example:
        return Example(int(self.places[np.argmax(self.codes == position)]), self.texts[position])

    def is_absent(self, text: str) -> bool:
        """Whether a text is missing even among words."""
        return text in self.conventions.missing and not isinstance(text, Quoted)

    @cached_property
    def is_value(self) -> Flags:
        flags = np.ones(len(self.texts), dtype=bool)
        flags[self.gaps] = False
        return flags

    @cached_property
    def probe(self) -> dict[int, str]:
        """The first few values. If none is a number or date, the others need not be looked at."""
        values = ((at, text) for at, text in enumerate(self.texts) if self.is_value[at])
        return {at: text.strip() for at, text in islice(values, _PROBED)}

    @cached_property
    def has_numbers(self) -> bool:
        return any(map(is_number, self.probe.values()))

    @cached_property
    def has_dates(self) -> bool:
        return any(looks_like_date(text, or_serial=True) for text in self.probe.values())

    @cached_property
    def trimmed(self) -> list[str]:
        """The values without the padding that quotes keep, and nothing in place of the gaps."""
        if not self.gaps and Quoted not in set(map(type, self.texts)):
            return self.texts
        pairs = zip(self.texts, self.is_value.tolist(), strict=True)
        return [(text.strip() if type(text) is Quoted else text) if known else "" for text, known in pairs]

    def numbers(self, mark: str) -> Floats:
        """Each cell's value under this decimal mark, or NaN."""
        if mark not in self._numbers:
            self._numbers[mark] = np.array([number_of(text, mark) for text in self.trimmed])
        return self._numbers[mark].take(self.codes)

    @cached_property
    def dates(self) -> Dates:
        """By text, not by cell."""
        return read_dates(self.trimmed, century=self.conventions.century, zone=self.conventions.zone)


@dataclass(frozen=True, eq=False)
class Block:
    """`places` has each row's line or row number."""

    places: Indices
    columns: list[Numbers | Words]

    @classmethod
    def of(cls, rows: Sequence[Row], as_text: Collection[int], conventions: Conventions) -> "Block":
        """Rows of one length. The columns `as_text` keep their spelling even if they are clean numbers."""
        places, columns = np.array([row.place for row in rows]), list[Numbers | Words]()
        for index, cells in enumerate(zip(*(row.cells for row in rows), strict=True)):
            clean = None if index in as_text else clean_numbers(cells, places, conventions)
            columns.append(clean or Words.of(cells, places, conventions))
        return cls(places, columns)

    def keep(self, wanted: Flags) -> "Block":
        return (
            self if wanted.all() else Block(self.places[wanted], [each.keep(wanted) for each in self.columns])
        )


def clean_numbers(cells: Cells, places: Indices, conventions: Conventions) -> Numbers | None:
    """The column, if its cells are all missing or numbers as programs write them, and some are numbers."""
    absent = conventions.missing
    known = [cell for cell in cells if cell not in absent or type(cell) is Quoted]
    try:
        values = np.array([math.nan if cell in absent else float(cell) for cell in cells])
    except ValueError:
        return None
    shapes = "\0".join(known).translate(SHAPE).split("\0")
    firsts = dict(zip(zip(shapes[::-1], map(type, known[::-1]), strict=False), known[::-1], strict=False))
    found: Traits = {}
    for cell in firsts.values():
        for trait in number_traits(cell if type(cell) is Stored else cell.strip()) - found.keys():
            found[trait] = Example(int(places[cells.index(cell)]), cell.strip())
    return Numbers.of(values, found, conventions) if known and found.keys() <= _CLEAN else None


def _tidied(texts: list[str]) -> list[str]:
    """Texts without padding and in one Unicode form; the same list if they are so already."""
    if all(map(str.isascii, texts)) and list(map(str.strip, texts)) == texts:
        return texts
    tidy = [
        unicodedata.normalize("NFC", text.strip()).replace("\xa0", " ") if type(text) is str else text
        for text in texts
    ]
    return texts if tidy == texts else tidy
