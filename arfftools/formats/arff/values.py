"""Cells given as text, turned into values: rare spellings of numbers, undeclared labels, and dates."""

import math
import time
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from arfftools.core.errors import suggestion
from arfftools.core.table import Attribute
from arfftools.formats.arff.findings import Findings, Place, WekaOutcome, shown
from arfftools.formats.arff.numbers import java_number, meant_number
from arfftools.formats.date_pattern import DEFAULT_CENTURY
from arfftools_native.arrays import Flags, Floats

PlaceOf = Callable[[int], Place]

_MOST_LABELS_TO_SEARCH = 200
_EXAMPLE_DATE = 1_608_910_200_000  # 25 December 2020, 15:30: no field can be taken for another.


@dataclass(frozen=True)
class CellOptions:
    """Where two-digit years start, the zone of times that name none, and more spellings of missing."""

    century: int = DEFAULT_CENTURY
    zone: str = "UTC"
    missing: frozenset[str] = frozenset()


def numbers_from(texts: Sequence[str], place_of: PlaceOf, findings: Findings) -> Floats:
    meanings = {text: java_number(text) for text in set(texts)}
    foreign = {text: meant_number(text) for text, value in meanings.items() if value is None}
    meanings.update(foreign)
    strays = [index for index, text in enumerate(texts) if text in foreign] if foreign else []
    understood = [index for index in strays if foreign[texts[index]] is not None]
    if understood:
        text, place = texts[understood[0]], place_of(understood[0])
        meaning = "missing" if math.isnan(foreign[text] or 0) else "infinite"
        message = f"{shown(text)} in numeric attribute {place.attribute!r} is read as {meaning}"
        findings.remark("number", place, message, "refuses", count=len(understood))
    for index in strays:
        if foreign[texts[index]] is None:
            place = place_of(index)
            message = f"{shown(texts[index])} is not a number, but attribute {place.attribute!r} is numeric"
            hint = "write numbers like -1.5 or 2e6, and ? for a missing value"
            findings.fault("number", place, message, hint=hint, repair="make it missing")
    return np.array([meanings[text] for text in texts], dtype=np.float64)


def dates_from(
    texts: Sequence[str], attribute: Attribute, options: CellOptions, place_of: PlaceOf, findings: Findings
) -> Floats:
    from arfftools.formats.dates import examine_dates, format_dates

    def remark(kind: str, flags: Flags, liberty: str, weka: WekaOutcome, hint: str | None = None) -> None:
        if count := int(flags.sum()):
            index = int(flags.argmax())
            message = f"the date {shown(texts[index])} of {attribute.name!r} {liberty}"
            findings.remark(kind, place_of(index), message, weka, hint=hint, count=count)

    pattern = attribute.date_format
    parsed = examine_dates(texts, pattern, century=options.century, zone=options.zone)
    remark(
        "two-digit year",
        parsed.short_years,
        f"has a two-digit year, read as one of {options.century} to {options.century + 99}",
        "same" if _in_wekas_century(parsed.values[parsed.short_years]) else "misreads",
        "--century YEAR sets the first of these; Weka's start 80 years before the day of reading",
    )
    remark("day without time", parsed.days_only, "has no time, and is read as midnight", "refuses")
    remark("fraction", parsed.fractions & ~parsed.rounded, "ends in a fraction of a second", "misreads")
    remark("after the date", parsed.extras, "has a zone or fraction that its pattern lacks", "misreads")
    remark("microseconds", parsed.rounded & ~parsed.extras, "is rounded to milliseconds", "refuses")
    if len(unfit := np.flatnonzero(np.isnan(parsed.values))):
        hint = f"a date in this pattern looks like {format_dates([_EXAMPLE_DATE], pattern)[0]}"
        for index in unfit.tolist():
            message = (
                f"{shown(texts[index])} is not a date in the pattern {shown(pattern)} of {attribute.name!r}"
            )
            findings.fault("date", place_of(index), message, hint=hint, repair="make it missing")
    return parsed.values


def _in_wekas_century(dates: Floats) -> bool:
    years_ahead = (dates / 1000 - time.time()) / (365.25 * 86_400)
    return bool(((years_ahead > -80) & (years_ahead < 20)).all())


class GrowingLabels:
    """A nominal attribute's labels, with those that repair adds."""

    def __init__(self, attribute: Attribute) -> None:
        self._attribute = attribute
        self._codes = dict(attribute.label_index)
        self._hints: dict[str, str] = {}

    @property
    def attribute(self) -> Attribute:
        return replace(self._attribute, labels=tuple(self._codes))

    def codes_from(self, texts: Sequence[str], place_of: PlaceOf, findings: Findings) -> Floats:
        for index, text in enumerate(texts):
            if text not in self._codes:
                message = f"{shown(text)} is not a declared label of attribute {self._attribute.name!r}"
                findings.fault("label", place_of(index), message, hint=self._hint(text), repair="declare it")
                if findings.repair:
                    self._codes[text] = len(self._codes)
        return np.array([self._codes.get(text, math.nan) for text in texts], dtype=np.float64)

    def _hint(self, text: str) -> str:
        if text not in self._hints and len(self._hints) < _MOST_LABELS_TO_SEARCH:
            self._hints[text] = _label_hint(text, self._attribute.labels)
        return self._hints.get(text, "add it to the attribute's labels")


def _label_hint(text: str, labels: Sequence[str]) -> str:
    if len(labels) <= _MOST_LABELS_TO_SEARCH:
        if unicodedata.normalize("NFC", text) in (unicodedata.normalize("NFC", label) for label in labels):
            return "it looks like a declared label, but stores its accents differently; copy that label here"
        if longer := next((label for label in labels if text in label.split()), None):
            return f"the header has the label {shown(longer)}; if that is several, put commas between them"
        if similar := suggestion(text[:200], labels):
            return f"labels must match exactly; {similar}"
    return f"add it to {shown('{' + ','.join(labels[:30]) + '}')[1:-1]}"
