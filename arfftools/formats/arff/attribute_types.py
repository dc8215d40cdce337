"""Reading one attribute's name and type."""

import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from arfftools.core.errors import DataError, suggestion
from arfftools.core.table import DEFAULT_DATE_FORMAT, Attribute, AttributeType
from arfftools.formats.arff.findings import Findings, Place, WekaOutcome, shown
from arfftools.formats.arff.intended_text import Meant, doubtful_text, fields
from arfftools.formats.arff.lines import Line
from arfftools.formats.arff.numbers import java_number
from arfftools.formats.date_pattern import meant_pattern, split_pattern
from arfftools_native.text.tokens import CLOSE, DOUBTFUL, OPEN, WORD

WEKA_TYPES: dict[str, AttributeType] = {
    **dict.fromkeys(("numeric", "real", "integer"), "numeric"),
    "string": "string",
    "date": "date",
    "relational": "relational",
}

_FOREIGN_NUMERIC = re.compile(r"(numeric|real|integer|float|double|int|long)([\[(].*)?")
_TYPE_WORD = r"(?:numeric|real|integer|float|double|string|relational|date)(?![^\s,\[({%])"
_ENDING = r"\s*+(?:\{[^\s,{}]*+\}\s*+)?(?:%.*)?"
# The shortest name that leaves a whole type, and nothing more, on the rest of the line.
_NAME_THEN_TYPE = re.compile(
    r"((?:[^%{]|(?<=\S)%){1,300}?)[\s,]*+"
    rf"""((?<=[\s,])(?:date(?:[\s,]++(?:['"].*|(?:(?!\b{_TYPE_WORD})[^{{%])*+))?|{_TYPE_WORD}\s*+(?:[\[(][^{{%]*+)?)"""
    rf"{_ENDING}|\{{.*)",
    re.ASCII | re.IGNORECASE | re.DOTALL,
)
_LIST_END = re.compile(r"\}[\s,]*+(\{[^\s,{}]*+\}\s*+)?(?:%|\Z)")


@dataclass(frozen=True)
class TypeReader:
    """Reads the part of a declaration after the name. `next_line` takes a line that continues it, if any."""

    findings: Findings
    place: Callable[[str | None], Place]
    next_line: Callable[[], Line | None]

    def read(self, name: str, line: Line) -> Attribute:
        word = line.texts[0].lower()
        if line.kinds[0] == OPEN:
            return self._nominal(name, line)
        if word == "date":
            return self._date(name, line.after(1))
        if word in WEKA_TYPES:
            return Attribute(name, WEKA_TYPES[word], weight=self._weight(name, line.after(1)))
        if _FOREIGN_NUMERIC.fullmatch(word):
            self.remark("type", name, f"the type {shown(line.source())} is read as numeric", "refuses")
            return Attribute(name)
        if len(line) == 0 and (following := self.next_line()) and following.kinds[0] == OPEN:
            self.remark("label list", name, f"the labels of {shown(name)} start on the next line", "refuses")
            return self._nominal(name, following)
        if len(line) > 1 and "," in line.source():
            self.remark("label list", name, f"the labels of {shown(name)} have no braces", "refuses")
            return Attribute.nominal(name, self._distinct(name, self._loose_labels(name, [line.source()])))
        found = f"the unknown type {shown(line.source())}" if len(line) else "no type"
        hint = suggestion(word, WEKA_TYPES) or "use numeric, string, date, relational, or labels in braces"
        message = f"attribute {shown(name)} has {found}"
        self.findings.fault("type", self.place(name), message, hint=hint, repair="read it as string")
        return Attribute(name, "string")

    def remark(self, kind: str, name: str | None, message: str, weka: WekaOutcome) -> None:
        self.findings.remark(kind, self.place(name), message, weka)

    def text_of(self, token: str, name: str | None) -> str:
        """The text of a DOUBTFUL token."""
        return self._accepted(doubtful_text(token), name)

    def _accepted(self, meant: Meant, name: str | None) -> str:
        if meant.liberty:
            meant.report(self.place(name), self.findings)
        return meant.text

    def _weight(self, name: str, line: Line) -> float:
        """The number in braces at the start of `line`. Like Weka, this passes over ranges and other words."""
        if line.kinds[0] != OPEN:
            return 1.0
        weight = java_number(line.texts[1]) if line.kinds[2:3] == [CLOSE] else None
        if weight is None or math.isnan(weight):
            message = f"{shown(line.source())} is not a weight for attribute {shown(name)}"
            self.findings.fault(
                "weight", self.place(name), message, hint="write it like {2.5}", repair="drop it"
            )
            return 1.0
        return weight

    def _date(self, name: str, line: Line) -> Attribute:
        count = line.kinds.index(OPEN) if OPEN in line.kinds else len(line)
        pattern = line.texts[0] if count else DEFAULT_DATE_FORMAT
        if count == 0 and (line.comment or "").startswith(("Y-%", "Y/%", "d/%", "m/%")):
            pattern = line.source(with_comment=True)
        elif count > 1:
            pattern = line.data[line.starts[0] : line.ends[count - 1]].decode()
            self.remark("quoting", name, f"the date pattern {shown(pattern)} is not in quotes", "refuses")
        elif line.kinds[0] == DOUBTFUL:
            pattern = self.text_of(pattern, name)
        pattern = checked_pattern(pattern, self.place(name), self.findings)
        return Attribute(name, "date", date_format=pattern, weight=self._weight(name, line.after(count)))

    def _nominal(self, name: str, line: Line) -> Attribute:
        close = line.kinds.index(CLOSE) if CLOSE in line.kinds else 0
        if not close or not _is_plain_list(line, close):
            labels, rest = self._loose_list(name, line)
            read_by_weka = line.texts[1:close]
            if not close or labels != read_by_weka:
                accepted = close == len(line) - 1 and len(set(read_by_weka)) == len(read_by_weka)
                message = f"the labels of {shown(name)} are read as {shown(', '.join(labels))}"
                hint = "keep the list on one line, in braces, and quote labels that have blanks, % or '"
                weka: WekaOutcome = "misreads" if accepted else "refuses"
                self.findings.remark("label list", self.place(name), message, weka, hint=hint)
        else:
            labels, rest = line.texts[1:close], line.after(close + 1)
            if DOUBTFUL in line.kinds:
                kinds = line.kinds[1:close]
                labels = [
                    self.text_of(t, name) if k == DOUBTFUL else t for t, k in zip(labels, kinds, strict=True)
                ]
        return Attribute(name, "nominal", self._distinct(name, labels), weight=self._weight(name, rest))

    def _loose_list(self, name: str, first: Line) -> tuple[list[str], Line]:
        """The labels up to the closing brace or the next declaration, and what follows the brace."""
        pieces: list[str] = []
        line = first.after(1)
        while True:
            text = line.source(with_comment=line.has_tight_comment)
            if end := _LIST_END.search(text):
                return self._loose_labels(name, [*pieces, text[: end.start()]]), Line.of(end[1] or "")
            pieces.append(text)
            if (following := self.next_line()) is None:
                return self._loose_labels(name, pieces), Line.of("")
            line = following

    def _loose_labels(self, name: str, pieces: list[str]) -> list[str]:
        labels = []
        for piece in pieces:
            found = [field for _, field in fields(piece)]
            if not found or any(not field.quote and "}" in field.body for field in found):
                message = f"the labels of {shown(name)} cannot be told apart"
                raise self.findings.fatal(
                    "label list", self.place(name), message, hint="check the quotes and braces"
                )
            labels += [self._accepted(field.meant(), name) for field in found if field.body or field.quote]
        return labels

    def _distinct(self, name: str, labels: list[str]) -> tuple[str, ...]:
        unique = len(set(labels)) == len(labels)
        return tuple(labels) if unique else distinct_labels(labels, self.place(name), self.findings)


def distinct_labels(labels: list[str], place: Place, findings: Findings) -> tuple[str, ...]:
    counts = Counter(labels)
    if len(counts) < len(labels):
        message = f"the label {shown(counts.most_common(1)[0][0])} of {place.attribute!r} is declared twice"
        findings.remark("repeated label", place, message, "refuses")
    return tuple(counts)


def split_name(line: Line, reader: TypeReader) -> tuple[str, Line]:
    """An attribute's name and the rest of its declaration. A bare name may hold blanks, `%` and `'`."""
    if line.kinds[0] >= OPEN:
        hint = "write @attribute NAME TYPE, with the name in quotes if it starts with % or a brace"
        raise reader.findings.fatal("header", reader.place(None), "an attribute has no name", hint=hint)
    name, rest = line.texts[0], line.after(1)
    if line.kinds[0] != WORD:
        return (reader.text_of(name, None) if line.kinds[0] == DOUBTFUL else name), rest
    if rest.kinds[0] == OPEN or not (split := _NAME_THEN_TYPE.fullmatch(line.source(with_comment=True))):
        return name, rest
    if split[1] != name:
        name = split[1].replace("\\'", "'")
        weka_accepts = rest.texts[0].lower() in WEKA_TYPES.keys() - {"date"} and rest.kinds[1] != OPEN
        message = f"the attribute name {shown(name)} is not in quotes"
        reader.remark("unquoted name", name, message, "misreads" if weka_accepts else "refuses")
        return name, Line.of(split[2])
    return name, rest


def checked_pattern(pattern: str, place: Place, findings: Findings) -> str:
    """A date pattern as it was meant."""
    try:
        meant = meant_pattern(pattern)
        split_pattern(meant)
    except DataError as error:
        raise findings.fatal("date pattern", place, error.message, hint=error.hint) from error
    if meant != pattern:
        message = f"the date pattern {shown(pattern)} is read as {shown(meant)}"
        hint = "in Java's patterns yyyy is the year, MM the month, dd the day and mm the minute"
        findings.remark(
            "date pattern", place, message, "refuses" if "%" in pattern else "misreads", hint=hint
        )
    return meant


def _is_plain_list(line: Line, close: int) -> bool:
    """False if Weka would break a label at a quote mark or a brace, or at a blank in a list with commas."""
    kinds, gaps = line.kinds, line.delimiters[2:close]
    if OPEN in kinds[1:close] or (kinds[close + 1] != OPEN and CLOSE in kinds[close + 1 :]):
        return False
    if all(gaps):
        return True
    parted_words = any(not gap and kinds[i] == kinds[i + 1] == WORD for i, gap in enumerate(gaps, 1))
    return not line.touching() and not (parted_words and any(gaps))
