"""A block of data rows, column by column: clean numbers, or else the distinct texts and each cell's code."""

import math
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, compress, count, islice
from typing import Any, NamedTuple

import numpy as np

from arfftools.formats.date_pattern import DEFAULT_CENTURY
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets import traits
from arfftools.formats.sheets.cells import MISSING, MISSING_AMONG_NUMBERS, Cells, Quoted, Row, Stored
from arfftools.formats.sheets.numbers import alike, is_number, number_of, number_traits, numbers_of, shapes_of
from arfftools.formats.sheets.written_dates import Dates, looks_like_date, read_dates
from arfftools_native.arrays import Floats, Indices

CLEAN = frozenset([traits.POINT, traits.DOUBTFUL_POINT, traits.FRACTION, traits.NO_UNIT])
_BITS = {trait: 2 << at for at, trait in enumerate(sorted(CLEAN))}  # The lowest bit marks any number.
_UNCLEAN = 1 << 7
_PROBED = 10


class Conventions:
    """What is missing in any column and among numbers, and how to place dates."""

    def __init__(self, options: ReadOptions) -> None:
        self.century, self.zone = options.get("century") or DEFAULT_CENTURY, options.get("zone") or "UTC"
        self.missing, self.missing_among_numbers = MISSING, MISSING_AMONG_NUMBERS
        if (given := options.get("missing")) is not None:
            self.missing = self.missing_among_numbers = frozenset([*given, "", "?"])
        self.missing_numbers = [number_of(text, ".") for text in self.missing if is_number(text)]


class Numbers(NamedTuple):
    """A clean column, of numbers or dates. Its values are known, but of their spelling only some `traits`."""

    values: Floats
    traits: traits.Traits
    filled: int
    extremes: tuple[float, float]


def number_columns(values: Floats, found: Iterable[traits.Traits], conventions: Conventions) -> list[Numbers]:
    """One for each row of `values`."""
    if conventions.missing_numbers:  # -999 may also be written -999.0.
        values = np.where(np.isin(values, conventions.missing_numbers), np.nan, values)
    lows, highs = (each.tolist() for each in extremes(values))
    counts = values.shape[1] - np.isnan(values).sum(axis=1)
    return list(map(Numbers, values, found, counts.tolist(), zip(lows, highs, strict=True)))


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

    @classmethod
    def of(cls, cells: Cells, places: Indices, conventions: Conventions) -> "Words":
        positions: dict[tuple[str, type], int] = {}
        codes = [positions.setdefault((cell, type(cell)), len(positions)) for cell in cells]
        return cls([cell for cell, _ in positions], np.array(codes, dtype=np.intp), places, conventions)

    def example(self, position: int) -> traits.Example:
        return int(self.places[np.argmax(self.codes == position)]), self.texts[position]

    @cached_property
    def probe(self) -> dict[int, str]:
        """The first few values. If none is a number or a date, the others need not be looked at."""
        first = islice((at for at in range(len(self.texts)) if self.is_value[at]), _PROBED)
        return {at: self.texts[at].strip() for at in first}

    @cached_property
    def has_numbers(self) -> bool:
        return any(map(is_number, self.probe.values()))

    @cached_property
    def has_dates(self) -> bool:
        return any(looks_like_date(text, or_serial=True) for text in self.probe.values())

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
        places, columns = (
            np.array([row.place for row in rows]),
            [*zip(*(row.cells for row in rows), strict=True)],
        )
        clean = clean_numbers(
            {at: each for at, each in enumerate(columns) if at not in as_text}, places, conventions
        )
        return cls(
            places, [clean.get(at) or Words.of(each, places, conventions) for at, each in enumerate(columns)]
        )

    def without(self, places: Sequence[int], conventions: Conventions) -> "Block":
        if (kept := ~np.isin(self.places, places)).all():
            return self
        columns = [
            number_columns(each.values[None, kept], [each.traits], conventions)[0]
            if isinstance(each, Numbers)
            else Words.of([each.written[code] for code in each.codes[kept]], self.places[kept], conventions)
            for each in self.columns
        ]
        return Block(self.places[kept], columns)


def clean_numbers(
    columns: Mapping[int, Cells], places: Indices, conventions: Conventions
) -> dict[int, Numbers]:
    """The columns whose cells are all missing or numbers as programs write them, and not all missing.

    They are judged all at once, since a wide table has few cells in each.
    """
    missing = conventions.missing
    hopeful = [at for at, each in columns.items() if each[0] in missing or is_number(each[0].strip())]
    cells = list(chain.from_iterable(map(columns.__getitem__, hopeful)))
    firsts: dict[object, int] = {}  # A cell's kind is the position of the first that has its shape.
    kinds = np.fromiter(map(firsts.setdefault, shapes_of(cells), count()), np.intp, len(cells))
    shown = np.zeros(len(cells) + 1, np.uint8)  # The traits of each kind, as bits. Missing cells have none.
    shown[list(firsts.values())] = [_trait_bits(cells[at]) for at in firsts.values()]
    for at in () if missing.isdisjoint(cells) else compress(count(), map(missing.__contains__, cells)):
        if type(cells[at]) is not Quoted:
            kinds[at], cells[at] = -1, "nan"
    bits = shown[kinds].reshape(len(hopeful), len(places))
    is_clean = (bits.max(axis=1) < _UNCLEAN) & bits.any(axis=1)
    if not is_clean.all():
        cells, bits = list(compress(cells, is_clean.repeat(len(places)).tolist())), bits[is_clean]
    found, lines = {at: traits.Traits() for at in compress(hopeful, is_clean.tolist())}, places.tolist()
    for trait, bit in _BITS.items():
        has = (bits & bit) > 0
        for at, row in compress(
            zip(found, has.argmax(axis=1).tolist(), strict=True), has.sum(axis=1).tolist()
        ):
            found[at][trait] = lines[row], columns[at][row].strip()
    values = np.fromiter(map(float, cells), np.float64, len(cells)).reshape(bits.shape)
    return dict(zip(found, number_columns(values, found.values(), conventions), strict=True))


def _trait_bits(cell: str) -> int:
    try:
        float(cell)
    except ValueError:
        return _UNCLEAN
    shown = number_traits(cell if type(cell) is Stored else cell.strip())
    return 1 + sum(map(_BITS.__getitem__, shown)) if shown <= CLEAN else _UNCLEAN


def extremes(values: Floats) -> tuple[Any, Any]:
    """The least and the greatest along the last axis."""
    return np.fmin.reduce(values, -1, initial=math.inf), np.fmax.reduce(values, -1, initial=-math.inf)


def _tidied(texts: list[str]) -> list[str]:
    """Texts without padding and in one Unicode form; the same list if they are so already."""
    if all(map(str.isascii, texts)) and list(map(str.strip, texts)) == texts:
        return texts
    tidy = (unicodedata.normalize("NFC", text.strip()).replace("\xa0", " ") for text in texts)
    return [new if type(old) is str else old for new, old in zip(tidy, texts, strict=True)]
