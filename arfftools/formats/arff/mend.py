"""Rows that the kernel finds odd: each is rewritten plainly if it has one meaning, and reported if not."""

import itertools
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from arfftools.core.attribute import Attribute
from arfftools.formats.arff.blocks import Block
from arfftools.formats.arff.findings import Findings, Place, shown
from arfftools.formats.arff.header import parse_header
from arfftools.formats.arff.lines import Line, Tokens
from arfftools.formats.arff.loose import Meant, doubtful_text, fields, in_quotes
from arfftools.formats.arff.numbers import java_number, meant_number
from arfftools_native.arrays import Indices
from arfftools_native.text.tokens import CLOSE, DOUBTFUL, OPEN, WORD

_WEIGHT = re.compile(r"[\s,]\{([^\s,{}]*+)\}[\s,]*+\Z")
_INDEX = re.compile(r"\+?0*([0-9]{1,10})")
_QUOTING_HINT = "put values that hold blanks, commas, % or ' in quotes, and write ? for a missing value"


@dataclass(frozen=True)
class _Reading:
    """One way to take a row. A missing cell is None. `indices` is None for a dense row."""

    cells: list[Meant | None]
    indices: list[str] | None = None
    weight: str = "1"
    split_words: bool = field(default=False, compare=False)


class Mender:
    def __init__(self, attributes: Sequence[Attribute], findings: Findings) -> None:
        self._attributes, self._findings = attributes, findings
        self._repeated_header: list[bytes] = []
        self._header_place = Place()

    def mended(self, block: Block, odd_lines: Indices) -> Block:
        """The block with its odd lines rewritten or blank. Every other line keeps its place."""
        spans = odd_lines.tolist()
        sources = [bytes(block.data[first:stop]) for first, stop in spans]
        # Joining files leaves their byte-order marks in the middle.
        sources = [source.removeprefix(b"\xef\xbb\xbf") for source in sources]
        tokens, parts, done = Tokens(Block(*sources)), [], 0
        for index, (first, stop) in enumerate(spans):
            row = self._line(tokens.line(index), sources[index], _lazy_place(block, first))
            line_ends = b"\n" * len(block.data[first:stop].splitlines())
            parts += [block.data[done:first], row.encode() or b" ", line_ends]
            done = stop
        mended = Block(*parts, block.data[done : block.stop], origin=block.origin)
        mended.first_line = block.first_line
        return mended

    def finish(self) -> None:
        if self._repeated_header:
            message, hint = "a second header starts here, but has no @data line", "remove it"
            raise self._findings.fatal("second header", self._header_place, message, hint=hint)

    def _line(self, line: Line, source: bytes, place: Callable[[], Place]) -> str:
        keyword = line.texts[0].lower() if line.kinds[0] == WORD else ""
        if self._repeated_header or (keyword in ("@relation", "@attribute") and len(line) > 1):
            self._header_line(source, keyword == "@data" and len(line) == 1, place)
            return ""
        return self._row(line, source.decode().rstrip("\r\n"), place) if len(line) else ""

    def _header_line(self, source: bytes, is_last: bool, place: Callable[[], Place]) -> None:
        if not self._repeated_header:
            self._header_place = place()
        self._repeated_header.append(source)
        if not is_last:
            return
        again = parse_header(Block(*self._repeated_header), Findings(self._findings.file, survey=True))
        if again.attributes != tuple(self._attributes):
            message, hint = "a second, different header starts here", "join files with: arfftools merge"
            raise self._findings.fatal("second header", self._header_place, message, hint=hint)
        self._findings.remark("second header", self._header_place, "the header is repeated here", "refuses")
        self._repeated_header = []

    def _row(self, line: Line, source: str, place: Callable[[], Place]) -> str:
        by_tokens = _token_reading(line)
        loose = self._best([self._trimmed(reading) for reading in _loose_readings(line, source)])
        tokens_fit = by_tokens is not None and not by_tokens.split_words and self._fits(by_tokens)
        if loose is not None and self._fits(loose) and loose != by_tokens:
            if tokens_fit and not (line.has_tight_comment and not (line.comment or "").strip(", \t")):
                message = f"the row {shown(source)} can be read in two ways"
                repair = "split it at commas only"
                self._findings.fault("ambiguous row", place(), message, hint=_QUOTING_HINT, repair=repair)
            else:
                message = f"the row {shown(source)} is read as {shown(self._listing(loose))}"
                accepted = by_tokens is not None and self._weka_accepts(by_tokens)
                self._findings.remark(
                    "loose row", place(), message, "misreads" if accepted else "refuses", hint=_QUOTING_HINT
                )
            return self._rewritten(loose, place)
        if by_tokens is not None and tokens_fit:
            self._remark_on_blanks(by_tokens, loose, source, place)
            return self._rewritten(by_tokens, place)
        tidy = by_tokens if by_tokens is not None and not by_tokens.split_words else None
        delimited = any(line.delimiters[1:-1]) or tidy is None
        return self._misfit(self._best([loose, tidy] if delimited else [tidy, loose]), source, place)

    def _remark_on_blanks(
        self, reading: _Reading, loose: _Reading | None, source: str, place: Callable[[], Place]
    ) -> None:
        """Any words fit a string attribute, so a short row with a blank in a value can pass for a whole one."""
        if loose and 1 < len(loose.cells) < len(reading.cells) and self._has_strings:
            message = f"the row {shown(source)} has enough values only if blanks part them too"
            self._findings.remark("mixed separators", place(), message, "same", hint=_QUOTING_HINT)

    @property
    def _has_strings(self) -> bool:
        return any(attribute.type == "string" for attribute in self._attributes)

    def _misfit(self, reading: _Reading | None, source: str, place: Callable[[], Place]) -> str:
        width = len(self._attributes)
        if reading is None:
            message, hint = f"the quotes or braces of the row {shown(source)} do not pair up", _QUOTING_HINT
            self._findings.fault("broken row", place(), message, hint=hint, repair="drop the row")
            return ""
        count = len(reading.cells)
        if reading.indices is None and count != width:
            message = f"the row has {count} value{'s' * (count != 1)}, but there are {width} attributes"
            if count > width:
                hint = "quote values that hold commas or blanks, and write decimals with a point"
                self._findings.fault("long row", place(), message, hint=hint, repair="drop the row")
                return ""
            lacking = self._attributes[count].name
            hint = (
                "separate values with commas"
                if ";" in source
                else "write ? for a missing value, and keep a row on one line"
            )
            self._findings.fault(
                "short row",
                place()._replace(attribute=lacking),
                f"{message}; {shown(lacking)} has none",
                hint=hint,
                repair="pad the row with missing values",
            )
            reading = replace(reading, cells=reading.cells + [None] * (width - count))
        return self._rewritten(reading, place)

    def _rewritten(self, reading: _Reading, place: Callable[[], Place]) -> str:
        """The row in plain form. Its values are checked later, with those of all other rows."""
        weight = java_number(reading.weight)
        if weight is None:
            message, hint = f"the row's weight {shown(reading.weight)} is not a number", "write it like {2.5}"
            self._findings.fault("weight", place(), message, hint=hint, repair="drop the row")
            return ""
        ending = "" if weight == 1 or math.isnan(weight) else f",{{{weight:.17e}}}".replace("inf", "1e999")
        tokens = [self._token(cell, place) for cell in reading.cells]
        if reading.indices is None:
            return ",".join(tokens) + ending
        if (columns := self._columns(reading)) is None:
            self._report_indices(reading.indices, place())
            return ""
        if columns != sorted(columns):
            self._findings.remark("sparse order", place(), "the row's indices are out of order", "refuses")
        pairs = sorted(zip(columns, tokens, strict=True))
        return "{" + ",".join(f"{column} {token}" for column, token in pairs) + "}" + ending

    def _token(self, cell: Meant | None, place: Callable[[], Place]) -> str:
        if cell is None:
            return "?"
        if cell.weka is None:
            hint, repair = "double each backslash that is plain text", "keep it as written"
            self._findings.fault("escape", place(), cell.liberty, hint=hint, repair=repair)
        elif cell.liberty:
            self._findings.remark("quoting", place(), cell.liberty, cell.weka)
        return in_quotes(cell.text)

    def _report_indices(self, indices: list[str], place: Place) -> None:
        width = len(self._attributes)
        stray = next((index for index in indices if not 0 <= _column(index) < width), None)
        if stray is None:
            message, hint = "the sparse row gives two values for one attribute", "keep one of them"
        else:
            message = f"{shown(stray)} is not an attribute's index"
            hint = f"a sparse row pairs indices from 0 to {width - 1} with values, as in {{0 5, 2 red}}"
        self._findings.fault("sparse index", place, message, hint=hint, repair="drop the row")

    def _columns(self, reading: _Reading) -> list[int] | None:
        """The attribute of each cell, if the row has the right shape."""
        width = len(self._attributes)
        if reading.indices is None:
            return list(range(width)) if len(reading.cells) == width else None
        columns = [_column(index) for index in reading.indices]
        return columns if len({column for column in columns if 0 <= column < width}) == len(columns) else None

    def _fits(self, reading: _Reading, number: Callable[[str], float | None] = meant_number) -> bool:
        if (columns := self._columns(reading)) is None:
            return False
        for column, cell in zip(columns, reading.cells, strict=True):
            attribute = self._attributes[column]
            if cell is not None and attribute.type == "numeric" and number(cell.text) is None:
                return False
            if cell is not None and attribute.type == "nominal" and cell.text not in attribute.label_index:
                return False
        return True

    def _best(self, readings: list[_Reading | None]) -> _Reading | None:
        """The first that fits, else the first with the right shape, else the first."""
        possible = [reading for reading in readings if reading is not None]
        if len(possible) < 2:
            return possible[0] if possible else None
        return max(possible, key=lambda reading: (self._fits(reading), self._columns(reading) is not None))

    def _trimmed(self, reading: _Reading) -> _Reading:
        cells, width = reading.cells, len(self._attributes)
        surplus_is_empty = reading.indices is None and all(cell is _EMPTY for cell in cells[width:])
        cells = cells[:width] if surplus_is_empty else cells
        return replace(reading, cells=[None if cell is _EMPTY else cell for cell in cells])

    def _weka_accepts(self, reading: _Reading) -> bool:
        """Weka drops one surplus value, and starts a new row with any after that."""
        width = len(self._attributes)
        if reading.indices is not None:
            return self._fits(reading, java_number)
        rows = (reading.cells[start : start + width] for start in range(0, len(reading.cells), width + 1))
        dated = any(attribute.type == "date" for attribute in self._attributes)
        return not dated and all(self._fits(_Reading(cells), java_number) for cells in rows)

    def _listing(self, reading: _Reading) -> str:
        return " | ".join("?" if cell is None else cell.text for cell in itertools.islice(reading.cells, 30))


_EMPTY = Meant("")


def _lazy_place(block: Block, offset: int) -> Callable[[], Place]:
    return lambda: block.place(offset)


def _column(index: str) -> int:
    return int(digits[1]) if (digits := _INDEX.fullmatch(index)) else -1


def _token_reading(line: Line) -> _Reading | None:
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
    split_words = any(WORD in line.kinds[index - 1 : index + 1] for index in line.touching())
    return _Reading(cells[1::2] if sparse else cells, texts[::2] if sparse else None, weight, split_words)


def _loose_readings(line: Line, source: str) -> list[_Reading]:
    """The row split at commas alone (or tabs, if it has none), with backslashes as escapes or as plain text."""
    if line.comment is not None and not line.has_tight_comment:
        source = source[: -len(line.comment)]
        source = source.removesuffix("%")
    text, weight = source.strip(" "), "1"
    if ending := _WEIGHT.search(text):
        text, weight = text[: ending.start()], ending[1].strip("'\"")
    sparse = line.kinds[0] == OPEN
    if sparse:
        text = text.strip(" \t,")
        if not text.endswith("}"):
            return []
        text = text[1:-1].rstrip(" \t,")
    delimiter = "\t" if "\t" in text and "," not in text and not sparse else ","
    readings = []
    for escapes in (True, False) if "\\" in text else (True,):
        found = fields(text, delimiter=delimiter, escapes=escapes, prefix=r"[0-9]+[ \t]+" if sparse else "")
        cells = [
            _EMPTY if cell == ("", "") else None if cell == ("?", "") else cell.meant(escapes=escapes)
            for _, cell in found
        ]
        if found:
            readings.append(
                _Reading(cells, [index.strip() for index, _ in found] if sparse else None, weight)
            )
    return readings
