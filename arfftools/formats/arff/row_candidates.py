"""The ways in which an odd row can be read, and whether each fits a header."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from arfftools.core.table import Attribute
from arfftools.formats.arff.intended_text import Field, Meant, doubtful_text, fields
from arfftools.formats.arff.lines import Line
from arfftools.formats.arff.numbers import java_number, meant_number
from arfftools_native.text.tokens import CLOSE, DOUBTFUL, OPEN, WORD

_WEIGHT = re.compile(r"[ \t,]\{([^ \t,{}]*+)\}[ \t,]*+\Z")
_INDEX = re.compile(r"\+?0*([0-9]{1,10})")
_EMPTY, _MISSING = Field("", ""), Field("?", "")


@dataclass
class Reading:
    """A missing cell is None, and so is `indices` for a dense row. `splits_words`: `it's` became two."""

    cells: list[Meant | None]
    indices: list[str] | None = None
    weight: str = "1"
    splits_words: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        return " | ".join("?" if cell is None else cell.text for cell in self.cells[:30])

    def columns(self, width: int) -> Sequence[int] | None:
        """The attribute of each cell, if the row has the right shape."""
        if self.indices is None:
            return range(width) if len(self.cells) == width else None
        columns = [column_of(index) for index in self.indices]
        return columns if len({column for column in columns if 0 <= column < width}) == len(columns) else None

    def fits(
        self, attributes: Sequence[Attribute], number: Callable[[str], float | None] = meant_number
    ) -> bool:
        if (columns := self.columns(len(attributes))) is None:
            return False
        cells = zip(columns, self.cells, strict=True)
        return all(cell is None or _could_be(attributes[column], cell.text, number) for column, cell in cells)

    def weka_accepts(self, attributes: Sequence[Attribute]) -> bool:
        """Weka drops one surplus value, and starts a new row with any after that. Half a date never fits."""
        if self.indices is not None:
            return self.fits(attributes, java_number)
        width = len(attributes)
        rows = (self.cells[start : start + width] for start in range(0, len(self.cells), width + 1))
        return all(Reading(cells).fits(attributes, java_number) for cells in rows) and not any(
            attribute.type == "date" and " " in attribute.date_format for attribute in attributes
        )


def _could_be(attribute: Attribute, text: str, number: Callable[[str], float | None]) -> bool:
    if attribute.type == "numeric":
        return number(text) is not None
    if attribute.type == "nominal":
        return text in attribute.label_index
    # Dates are parsed later, a column at a time. It is enough here that a comment is no part of one.
    return attribute.type != "date" or "%" not in text or "%" in attribute.date_format


def column_of(index: str) -> int:
    """-1 if the text is not an index."""
    return int(digits[1]) if (digits := _INDEX.fullmatch(index)) else -1


def by_tokens(line: Line) -> Reading | None:
    """The row as Weka's tokens make it, or None if its braces are amiss."""
    kinds, texts, weight = line.kinds[:-1], line.texts[:-1], "1"
    if len(kinds) > 3 and kinds[-3] == OPEN and kinds[-2] < OPEN and kinds[-1] == CLOSE:
        kinds, texts, weight = kinds[:-3], texts[:-3], texts[-2]
    sparse = kinds[0] == OPEN and kinds[-1] == CLOSE and len(kinds) % 2 == 0
    if sparse:
        kinds, texts = kinds[1:-1], texts[1:-1]
    if max(kinds, default=WORD) >= OPEN:
        return None
    cells = [
        doubtful_text(text) if kind == DOUBTFUL else None if kind == WORD and text == "?" else Meant(text)
        for kind, text in zip(kinds, texts, strict=True)
    ]
    splits_words = any(kinds) and any(WORD in line.kinds[index - 1 : index + 1] for index in line.touching())
    return Reading(cells[1::2] if sparse else cells, texts[::2] if sparse else None, weight, splits_words)


def by_delimiters(line: Line, source: str, attributes: Sequence[Attribute]) -> Reading | None:
    """The row split at commas alone, or at tabs if it has none. Backslashes are plain text if need be."""
    if line.comment is not None and not line.has_tight_comment:
        source = source[: -len(line.comment) - 1]
    text, weight = source.strip(" "), "1"
    if "{" in text and (ending := _WEIGHT.search(text)):
        text, weight = text[: ending.start()], ending[1].strip("'\"")
    if sparse := line.kinds[0] == OPEN:
        if not (text := text.strip(" \t,")).endswith("}"):
            return None
        text = text[1:-1].rstrip(" \t,")
    reading = _split(text, weight, len(attributes), sparse=sparse, escapes=True)
    if "\\" not in text or (reading and reading.fits(attributes)):
        return reading
    literal = _split(text, weight, len(attributes), sparse=sparse, escapes=False)
    return literal if literal and literal.fits(attributes) else reading


def _split(text: str, weight: str, width: int, *, sparse: bool, escapes: bool) -> Reading | None:
    delimiter = "\t" if "\t" in text and "," not in text and not sparse else ","
    found = fields(text, delimiter=delimiter, escapes=escapes, indexed=sparse)
    if not found or (sparse and any("}" in cell.body and not cell.quote for _, cell in found)):
        return None
    while not sparse and len(found) > width and found[-1][1] == _EMPTY:
        found.pop()
    cells = [None if cell in (_EMPTY, _MISSING) else cell.meant(escapes=escapes) for _, cell in found]
    return Reading(cells, [index for index, _ in found] if sparse else None, weight)
