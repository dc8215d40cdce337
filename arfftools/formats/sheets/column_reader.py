"""A column's cells as the values of an attribute."""

import re

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.matching import label_finder
from arfftools.core.misfits import Misfit, Misfits
from arfftools.core.table import Attribute
from arfftools.formats.column_types import VERBATIM
from arfftools.formats.dates import parse_dates
from arfftools.formats.sheets import traits
from arfftools.formats.sheets.attributes import missing_texts
from arfftools.formats.sheets.cells import ABBREVIATIONS, ERRORS, Quoted, Stored
from arfftools.formats.sheets.columns import Conventions, Numbers, Words
from arfftools.formats.sheets.spelling import date_spelling, number_spelling
from arfftools.formats.sheets.survey import Survey
from arfftools.formats.sheets.traits import DAY_FIRST, MONTH_FIRST
from arfftools_native.arrays import Floats

# The order of a pattern that is like the usual spellings, and so needs no reading of its own.
_USUAL_PATTERNS = {"yyyy.?M": None, "d": DAY_FIRST, "M": MONTH_FIRST, r"yy\WM": traits.YEAR_FIRST}
_NUMBER_CHANGES = {
    traits.MISSING_WORD: "is read as a missing value; --missing lists the only spellings",
    **dict.fromkeys(traits.UNITS, "is read without its currency"),
    "%": "is read as a fraction, 1% being 0.01",
    traits.CODE: "is read as a number, without its leading zeros or sign",
    traits.LONG: "may have more digits than a number holds; --string NAME keeps them",
}
_DATE_CHANGES = {
    traits.MISSING_WORD: _NUMBER_CHANGES[traits.MISSING_WORD],
    traits.SERIAL: "is read as a date, as spreadsheets count days",
    traits.MICROSECONDS: "is rounded to milliseconds; --string NAME keeps it",
}


class ColumnReader:
    """Settles a column's `spelling` in one file when made, and then reads it block by block."""

    def __init__(self, survey: Survey, attribute: Attribute, known: set[str]) -> None:
        name, self.attribute, self.spelling = attribute.name, attribute, set[str]()
        column, changes = survey.columns[name], _NUMBER_CHANGES if attribute.type == "numeric" else {}
        is_declared = name in (types := survey.options.get("types") or {}) or "*" in types
        if attribute.type == "numeric":
            self.spelling = number_spelling(survey, name, known, is_declared=is_declared)
        elif attribute.type == "date":
            changes = self._settle_dates(survey, known, is_declared=is_declared)
        elif attribute.type == "relational":
            raise DataError(f"attribute {name!r} is relational, which a sheet cannot hold", hint="use ARFF")
        else:
            self._absent, self._find_label = missing_texts(survey, attribute), label_finder(attribute)
            is_chosen = attribute.spelling == VERBATIM or survey.options.get("missing") is not None
            for text in () if is_chosen else sorted(ABBREVIATIONS.intersection(column.bare)):
                kept = f"is kept as a label; --missing {text} makes it missing"
                lost = "is read as missing; --nominal NAME keeps it"
                survey.remark(name, column.bare[text], lost if text in self._absent else kept)
            for text in () if is_chosen else sorted(ERRORS.intersection(column.bare, self._absent)):
                survey.remark(name, column.bare[text], _NUMBER_CHANGES[traits.MISSING_WORD])
        for trait in sorted(changes.keys() & column.traits.keys()):
            survey.remark(name, column.traits[trait], changes[trait])

    def read(self, part: Numbers | Words, misfits: Misfits) -> tuple[Floats, list[str]]:
        """The values, and this block's texts if the attribute is a string."""
        if isinstance(part, Numbers):
            return part.values, []
        if self.attribute.type == "numeric":
            values, is_value = part.numbers("," if traits.COMMA in self.spelling else "."), part.is_value
        elif self.attribute.type == "date":
            values, is_value = self._dates(part).take(part.codes), part.is_value
        else:
            texts = part.written if self.attribute.spelling == VERBATIM else part.texts
            is_value = np.ones(len(texts), dtype=bool)
            bare = [at for at in part.gaps if not isinstance(texts[at], Quoted)]
            is_value[[at for at in bare if texts[at] in self._absent]] = False
            if self.attribute.type == "string":
                kept = texts if is_value.all() else [texts[at] for at in np.flatnonzero(is_value).tolist()]
                return np.where(is_value, is_value.cumsum() - 1, np.nan).take(part.codes), [*map(str, kept)]
            codes = np.array([self._find_label(text) for text in texts])
            values = np.where(is_value & (codes >= 0), codes, np.nan).take(part.codes)
            is_value &= codes < 0
        if is_value.any() and len(rows := np.flatnonzero(np.isnan(values) & is_value.take(part.codes))):
            cells = (Misfit(int(part.places[at]), self.attribute, part.texts[part.codes[at]]) for at in rows)
            misfits.add(cells, len(rows))
        return values, []

    def _settle_dates(self, survey: Survey, known: set[str], *, is_declared: bool) -> dict[str, str]:
        name, pattern = self.attribute.name, self.attribute.date_format
        has = survey.columns[name].has
        stated = [order for key, order in _USUAL_PATTERNS.items() if re.match(key, pattern)]
        self._is_usual, start = bool(stated), Conventions(survey.options).century
        self.spelling = date_spelling(survey, name, known, stated[0]) if stated else set()
        # A spreadsheet that expects the other order swaps the dates that it can, and leaves the rest as text.
        is_sound = is_declared or has(traits.STORED_LATE)
        self._swaps = has(traits.STORED_EARLY) and has(traits.TYPED_LATE) and not is_sound
        if self._swaps and not survey.options.get("repair"):
            problem = "is text beside real dates on days 1 to 12 alone: the sheet has swapped days and months"
            hint = "--repair swaps them back; if they are right, --date NAME keeps them"
            raise survey.doubt(name, traits.TYPED_LATE, problem, hint)
        short = f"has a two-digit year, read as {start} to {start + 99}; --century moves that"
        swapped = {traits.STORED_EARLY: "has its day and month swapped back"} if self._swaps else {}
        return _DATE_CHANGES | swapped | {traits.SHORT_YEAR: short}

    def _dates(self, part: Words) -> Floats:
        """The usual spellings and the attribute's own pattern, which comes first if it is like yyDDD."""
        (times, found), century, zone = part.dates, part.conventions.century, part.conventions.zone
        order = next((order for order in traits.ORDERS if order in self.spelling), None)
        usual = times[order] if order else np.fmax(times[DAY_FIRST], times[MONTH_FIRST])
        if self._swaps:
            swapped = parse_dates(part.trimmed, "yyyy-dd-MM HH:mm:ss", zone=zone)
            usual = np.where([isinstance(text, Stored) for text in part.texts], swapped, usual)
        if self._is_usual and not np.isnan(usual[part.is_value]).any():
            return usual
        own = parse_dates(part.trimmed, self.attribute.date_format, century=century, zone=zone)
        is_open = found[traits.DOUBTFUL_DATE] | found[traits.SHORT_YEAR]
        return np.where(found[traits.NOT_DATE] if self._is_usual else ~np.isnan(own) | is_open, own, usual)
