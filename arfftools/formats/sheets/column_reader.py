"""A column's cells as the values of an attribute."""

import re
import shlex
from dataclasses import replace

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.matching import label_finder
from arfftools.core.misfits import Misfit, Misfits
from arfftools.core.table import Attribute
from arfftools.formats.java_calendar import DAY, day_number, field_of
from arfftools.formats.sheets import missing, traits
from arfftools.formats.sheets.attributes import VERBATIM, missing_texts
from arfftools.formats.sheets.columns import Conventions, Numbers, Words
from arfftools.formats.sheets.rows import Quoted, Stored
from arfftools.formats.sheets.spelling import date_spelling, has_swapped_dates, number_spelling
from arfftools.formats.sheets.survey import Survey
from arfftools_native.arrays import Floats

# Patterns that order the day as the usual spellings do, and so need no reading of their own.
_USUAL_ORDER = re.compile("yyyy.?M|d|M")
_MISSING_WORD = "is read as a missing value; --missing lists the only spellings"
_NUMBER_CHANGES = {
    traits.MISSING_WORD: _MISSING_WORD,
    **dict.fromkeys(traits.UNITS, "is read without its currency"),
    "%": "is read as a fraction, 1% being 0.01",
    traits.CODE: "is read as a number, without its leading zeros or sign",
}
_DATE_CHANGES = {
    traits.MISSING_WORD: _MISSING_WORD,
    traits.SERIAL: "is read as a date, as spreadsheets count days",
    traits.FINER_THAN_MILLISECONDS: "is rounded to milliseconds; --string NAME keeps it",
}


class ColumnReader:
    """Settles a column's `spelling` in one file when made, and then reads it block by block."""

    def __init__(self, survey: Survey, attribute: Attribute, known: set[str]) -> None:
        name, self.attribute, self.spelling = attribute.name, attribute, set[str]()
        column, types = survey.columns[name], survey.options.get("types") or {}
        is_declared, changes = name in types or "*" in types, dict[str, str]()
        if attribute.type == "numeric":
            self.spelling = number_spelling(survey, name, known, is_declared=is_declared)
            changes = _NUMBER_CHANGES
            if is_declared and column.has(traits.LONG):
                changes = changes | {traits.LONG: "may have more digits than a number holds"}
        elif attribute.type == "date":
            changes = self._settle_dates(survey, known, is_declared=is_declared)
        elif attribute.type == "relational":
            raise DataError(f"attribute {name!r} is relational, which a sheet cannot hold", hint="use ARFF")
        else:
            self._absent, self._find_label = missing_texts(survey, name, attribute), label_finder(attribute)
            is_chosen = attribute.spelling == VERBATIM or survey.options.get("missing") is not None
            for text in () if is_chosen else sorted(missing.ABBREVIATIONS.intersection(column.bare)):
                kept = f"is kept as a label; --missing {text} makes it missing"
                lost = "is read as missing; --nominal NAME keeps it"
                survey.remark(name, column.bare[text], lost if text in self._absent else kept)
        for trait in sorted(changes.keys() & column.traits.keys()):
            survey.remark(name, column.traits[trait], changes[trait])

    def read(self, part: Numbers | Words, misfits: Misfits) -> tuple[Floats, list[str]]:
        """The values, and this block's texts if the attribute is a string."""
        if isinstance(part, Numbers):
            return part.values, []
        if self.attribute.type == "numeric":
            values = part.numbers("," if traits.COMMA in self.spelling else ".")
            unfit = np.isnan(values) & part.is_value[part.codes]
        elif self.attribute.type == "date":
            values = self._dates(part)[part.codes]
            unfit = np.isnan(values) & part.is_value[part.codes]
        else:
            texts = part.written if self.attribute.spelling == VERBATIM else part.texts
            absent = {at for at in part.gaps if texts[at] in self._absent and type(texts[at]) is not Quoted}
            if self.attribute.type == "string":
                return _as_strings(texts, absent, part)
            codes = np.array([np.nan if at in absent else self._find_label(t) for at, t in enumerate(texts)])
            if not (codes < 0).any():
                return codes.take(part.codes), []
            values, unfit = np.where(codes < 0, np.nan, codes)[part.codes], (codes < 0)[part.codes]
        rows = np.flatnonzero(unfit).tolist()
        cells = (Misfit(int(part.places[at]), self.attribute, part.texts[part.codes[at]]) for at in rows)
        misfits.add(cells, len(rows))
        return values, []

    def _settle_dates(self, survey: Survey, known: set[str], *, is_declared: bool) -> dict[str, str]:
        name, pattern = self.attribute.name, self.attribute.date_format
        self._is_usual = bool(_USUAL_ORDER.match(pattern))
        if survey.options.get("day_first") is None and not pattern.startswith("yyyy"):
            stated = {"d": True, "M": False}.get(pattern[:1])
            survey = replace(survey, options={**survey.options, "day_first": stated})
        self.spelling = date_spelling(survey, name, known) if self._is_usual else set()
        self._swaps = has_swapped_dates(survey.columns[name]) and not is_declared
        if self._swaps and not survey.options.get("repair"):
            problem = (
                "is text among real dates that all fall on days 1 to 12: their days and months are swapped"
            )
            hint = f"--repair swaps them back; if they are right, --date {shlex.quote(name)} keeps them"
            raise survey.doubt(name, traits.TYPED_LATE, problem, hint)
        start = Conventions.of(survey.options).century
        return _DATE_CHANGES | {
            traits.SHORT_YEAR: f"has a two-digit year, read as {start} to {start + 99}; --century moves that",
            **({traits.STORED_SWAPPABLE: "has its day and month swapped back"} if self._swaps else {}),
        }

    def _dates(self, part: Words) -> Floats:
        """The usual spellings and the attribute's own pattern, which comes first if it is like yy/MM/dd."""
        from arfftools.formats.dates import parse_dates

        by_order = part.dates.values
        order = next((order for order in traits.ORDERS if order in self.spelling), None)
        usual = (
            by_order[order] if order else np.fmax(by_order[traits.DAY_FIRST], by_order[traits.MONTH_FIRST])
        )
        if self._swaps:
            usual = np.where([isinstance(text, Stored) for text in part.texts], _swapped(usual), usual)
        if self._is_usual and not np.isnan(usual[part.is_value]).any():
            return usual
        century, zone = part.conventions.century, part.conventions.zone
        own = parse_dates(part.trimmed, self.attribute.date_format, century=century, zone=zone)
        if self._is_usual:
            return np.where(part.dates.traits[traits.NOT_DATE], own, usual)
        is_open = part.dates.traits[traits.DOUBTFUL_DATE] | part.dates.traits[traits.SHORT_YEAR]
        return np.where(np.isnan(own) & ~np.asarray(is_open), usual, own)


def _as_strings(texts: list[str], absent: set[int], part: Words) -> tuple[Floats, list[str]]:
    present = np.ones(len(texts), dtype=bool)
    present[list(absent)] = False
    kept = [text for at, text in enumerate(texts) if at not in absent] if absent else texts
    plain = kept if set(map(type, kept)) <= {str} else list(map(str, kept))
    return np.where(present, np.cumsum(present) - 1, np.nan).take(part.codes), plain


def _swapped(times: Floats) -> Floats:
    whole = np.nan_to_num(times).astype(np.int64)
    year, month, day = (field_of(letter, whole) for letter in "yMd")
    return day_number(year, day, month) * DAY + times % DAY
