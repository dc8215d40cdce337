"""Rows that the kernel finds odd: each is rewritten plainly if it has one meaning, and reported if not."""

import codecs
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from arfftools.core.table import Attribute
from arfftools.formats.arff.blocks import Block
from arfftools.formats.arff.findings import FileError, Findings, Place, WekaOutcome, shown
from arfftools.formats.arff.header import parse_header
from arfftools.formats.arff.intended_text import Meant, in_quotes
from arfftools.formats.arff.lines import Line, Tokens
from arfftools.formats.arff.numbers import java_number
from arfftools.formats.arff.row_candidates import Reading, by_delimiters, by_tokens, column_of
from arfftools_native.arrays import Indices
from arfftools_native.text.tokens import WORD

_QUOTING_HINT = "put values that hold blanks, commas, % or ' in quotes, and write ? for a missing value"


class Mender:
    def __init__(self, attributes: Sequence[Attribute], findings: Findings) -> None:
        self._attributes, self._findings = attributes, findings
        self._repeated_header: list[bytes] = []
        self._header_place = Place()

    def mended(self, block: Block, odd_lines: Indices) -> Block:
        """The block with its odd lines rewritten or blank. Every line keeps its number."""
        # Joining files leaves their byte-order marks in the middle.
        sources = [
            bytes(block.data[start:stop]).removeprefix(codecs.BOM_UTF8) for start, stop in odd_lines.tolist()
        ]
        places, tokens = block.line_places(odd_lines[:, 0]), Tokens(Block(*sources))
        parts: list[bytes | bytearray] = []
        done = 0
        for index, (start, stop) in enumerate(odd_lines.tolist()):
            row = self._line(tokens.line(index), sources[index], places[index])
            parts += [block.data[done:start], row.encode() or b" ", b"\n" * len(sources[index].splitlines())]
            done = stop
        mended = Block(*parts, block.data[done : block.stop], origin=block.origin)
        mended.first_line = block.first_line
        return mended

    def finish(self) -> None:
        if self._repeated_header:
            message = "a second header starts here, but has no @data line"
            raise self._findings.fatal("second header", self._header_place, message, hint="remove it")

    def _line(self, line: Line, source: bytes, place: Place) -> str:
        keyword = line.texts[0].lower() if line.kinds[0] == WORD else ""
        if self._repeated_header or (keyword in ("@relation", "@attribute") and len(line) > 1):
            self._header_line(source, keyword == "@data" and len(line) == 1, place)
            return ""
        row = _OddRow(line, source.decode().rstrip("\r\n"), place, self._attributes, self._findings)
        return row.plain() if len(line) else ""

    def _header_line(self, source: bytes, is_last: bool, place: Place) -> None:
        if not self._repeated_header:
            self._header_place = place
        self._repeated_header.append(source)
        if not is_last:
            return
        try:
            again = parse_header(Block(*self._repeated_header), Findings("", survey=True)).attributes
        except FileError:
            again = ()
        if again != tuple(self._attributes):
            message, hint = "a second, different header starts here", "join files with: arfftools merge"
            raise self._findings.fatal("second header", self._header_place, message, hint=hint)
        self._findings.remark("second header", self._header_place, "the header is repeated here", "refuses")
        self._repeated_header = []


@dataclass
class _OddRow:
    line: Line
    source: str
    place: Place
    attributes: Sequence[Attribute]
    findings: Findings

    def plain(self) -> str:
        """The row as the kernel takes it, or nothing if it is dropped."""
        tokens, loose = by_tokens(self.line), by_delimiters(self.line, self.source, self.attributes)
        tidy = tokens if tokens and not tokens.splits_words else None
        tidy_fits = tidy is not None and tidy.fits(self.attributes)
        if loose and loose != tokens and loose.fits(self.attributes):
            strained = tidy is None or any(cell and cell.liberty for cell in tidy.cells)
            self._report_loose(loose, tokens, ambiguous=tidy_fits and not strained)
            return self._rewritten(loose)
        if tidy and tidy_fits:
            self._report_blanks(tidy, loose)
            return self._rewritten(tidy)
        readings = [
            each for each in ((loose, tidy) if any(self.line.delimiters[1:-1]) else (tidy, loose)) if each
        ]
        if not readings:
            message = f"the quotes or braces of the row {shown(self.source)} do not pair up"
            return self._dropped("broken row", message, _QUOTING_HINT)
        best = max(readings, key=lambda each: each.columns(len(self.attributes)) is not None)
        is_dense_misfit = best.indices is None and len(best.cells) != len(self.attributes)
        return self._with_wrong_length(best) if is_dense_misfit else self._rewritten(best)

    def _report_loose(self, loose: Reading, tokens: Reading | None, *, ambiguous: bool) -> None:
        # Nobody ends a row with an empty comment, so there `%` is part of the value.
        if ambiguous and not (self.line.has_tight_comment and not (self.line.comment or "").strip(", \t")):
            message, repair = (
                f"the row {shown(self.source)} can be read in two ways",
                "split it at commas only",
            )
            self.findings.fault("ambiguous row", self.place, message, hint=_QUOTING_HINT, repair=repair)
            return
        weka: WekaOutcome = "misreads" if tokens and tokens.weka_accepts(self.attributes) else "refuses"
        if self.findings.counts["note", "label list"]:  # Weka has other labels, or stopped at the header.
            weka = "same"
        message = f"the row {shown(self.source)} is read as {shown(str(loose))}"
        self.findings.remark("loose row", self.place, message, weka, hint=_QUOTING_HINT)

    def _report_blanks(self, reading: Reading, loose: Reading | None) -> None:
        """Any word fits a string, so a short row with a blank in a value can pass for a whole one."""
        short_by_commas = loose and reading.indices is None and 1 < len(loose.cells) < len(reading.cells)
        if short_by_commas and any(attribute.type == "string" for attribute in self.attributes):
            message = f"the row {shown(self.source)} has enough values only if blanks part them too"
            self.findings.remark("mixed separators", self.place, message, "same", hint=_QUOTING_HINT)

    def _with_wrong_length(self, reading: Reading) -> str:
        count, width = len(reading.cells), len(self.attributes)
        message = f"the row has {count} value{'s' * (count != 1)}, but the header declares {width}"
        if count > width:
            hint = "quote values that hold commas or blanks, and write decimals with a point"
            return self._dropped("long row", message, hint)
        lacking = self.attributes[count].name
        hint = (
            "separate values with commas"
            if ";" in self.source
            else "keep a row on one line, with ? for a missing value"
        )
        place, message = self.place._replace(attribute=lacking), f"{message}; {shown(lacking)} has none"
        self.findings.fault("short row", place, message, hint=hint, repair="pad the row with missing values")
        if self.findings.survey:  # Its values may be in the wrong columns, and would only add noise.
            return ""
        return self._rewritten(replace(reading, cells=reading.cells + [None] * (width - count)))

    def _rewritten(self, reading: Reading) -> str:
        """Values are not checked here, but later with those of all other rows."""
        if (weight := java_number(reading.weight)) is None:
            return self._dropped(
                "weight", f"the row's weight {shown(reading.weight)} is not a number", "write it like {2.5}"
            )
        # With this many digits no number is near a tie, so the kernel settles it.
        ending = "" if weight == 1 or math.isnan(weight) else f",{{{weight:.17e}}}".replace("inf", "1e999")
        tokens = [self._token(cell) for cell in reading.cells]
        if reading.indices is None:
            return ",".join(tokens) + ending
        if (columns := reading.columns(len(self.attributes))) is None:
            return self._with_bad_indices(reading.indices)
        if columns != sorted(columns):
            self.findings.remark("sparse order", self.place, "the row's indices are out of order", "refuses")
        return (
            "{"
            + ",".join(f"{column} {token}" for column, token in sorted(zip(columns, tokens, strict=True)))
            + "}"
            + ending
        )

    def _token(self, cell: Meant | None) -> str:
        if cell is None:
            return "?"
        if cell.liberty:
            cell.report(self.place, self.findings)
        return in_quotes(cell.text)

    def _with_bad_indices(self, indices: list[str]) -> str:
        width = len(self.attributes)
        if (stray := next((index for index in indices if not 0 <= column_of(index) < width), None)) is None:
            return self._dropped(
                "sparse index", "the sparse row gives two values for one attribute", "keep one"
            )
        hint = f"a sparse row pairs indices from 0 to {width - 1} with values, as in {{0 5, 2 red}}"
        return self._dropped("sparse index", f"{shown(stray)} is not an attribute's index", hint)

    def _dropped(self, kind: str, message: str, hint: str) -> str:
        self.findings.fault(kind, self.place, message, hint=hint, repair="drop the row")
        return ""
