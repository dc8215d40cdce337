"""The attribute that fits a column in all the files that have it."""

import re
import shlex
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from arfftools.core.table import Attribute
from arfftools.formats.column_types import class_labels, date_pattern, is_categorical
from arfftools.formats.sheets import missing, traits
from arfftools.formats.sheets.columns import Conventions
from arfftools.formats.sheets.spelling import holds_dates, holds_numbers
from arfftools.formats.sheets.survey import Survey

VERBATIM = "verbatim"  # The spelling of a column that was asked for as a string.

_NAMES_A_DATE = re.compile(r"(?i:(?<![a-z])(date|datum|fecha|dob)(?![a-z]))|[a-z]Date\b")
_TRUTHS = ("true", "false")
_OBSTACLES = {
    traits.NOT_NUMBER: "is not a number",
    traits.ACCOUNTING: "may be a label or a negative number",
    **dict.fromkeys(sorted(traits.UNITS), "has a unit that other cells do not share"),
    **dict.fromkeys([traits.COMMA, traits.POINT], "has another decimal mark than the other numbers"),
}
_DATE_OBSTACLES = {
    traits.NOT_DATE: "is not a date",
    traits.NOT_IN_ORDER[traits.DAY_FIRST]: "has the month first, and other cells the day",
}


def is_numeric(name: str, surveys: Sequence[Survey]) -> bool:
    currencies = {unit for each in surveys for unit in traits.UNITS - {"%"} if each.columns[name].has(unit)}
    return len(currencies) < 2 and all(holds_numbers(each, each.columns[name]) for each in surveys)


def is_dated(name: str, surveys: Sequence[Survey]) -> bool:
    """A file may have no dates in the column, or only the serial numbers that spreadsheets keep them as."""
    columns = [survey.columns[name] for survey in surveys]
    others = [column for column in columns if not holds_dates(column)]
    return len(others) < len(columns) and not any(each.has(traits.NOT_DATE, traits.DATE) for each in others)


def inferred(name: str, surveys: Sequence[Survey], *, is_class: bool, is_last: bool) -> Attribute:
    """Numbers, dates, texts that repeat, or else strings. A chosen class is nominal wherever it can be."""
    columns = [survey.columns[name] for survey in surveys]
    values = sum(column.values for column in columns)
    if is_dated(name, surveys):
        return completed(Attribute(name, "date", date_format=""), surveys)
    if not is_numeric(name, surveys):
        _explain_text(name, surveys)
        labels = _labels(name, surveys, is_declared=False)
        if not is_class and not is_categorical(labels, values, is_last=is_last):
            return Attribute(name, "string")
        _point_out_twins(name, labels, surveys[0])
        return Attribute.nominal(name, labels)
    if _NAMES_A_DATE.search(name) and values and not any(each.has(traits.NOT_DATE) for each in columns):
        dated, word = next(each for each in surveys if each.columns[name].values), shlex.quote(name)
        hint = f"say which with --date {word} or --numeric {word}"
        raise dated.doubt(name, traits.VALUE, "may be a date as spreadsheets count them, or a number", hint)
    if is_class and may_be_labels(name, surveys):
        found = class_labels(name, _labels(name, surveys, is_declared=False), values)
        return Attribute.nominal(name, found) if found else Attribute(name)
    return Attribute(name)


def may_be_labels(name: str, surveys: Sequence[Survey]) -> bool:
    """Whether a numeric class has only whole numbers."""
    return not any(survey.columns[name].has(traits.FRACTION, *traits.UNITS) for survey in surveys)


def completed(declared: Attribute, surveys: Sequence[Survey], *, is_declared: bool = True) -> Attribute:
    """A type that the caller chose, with the labels or the date pattern that the cells need."""
    if declared.is_nominal:
        return replace(declared, labels=_labels(declared.name, surveys, is_declared=is_declared))
    if declared.type != "date" or declared.date_format:
        return declared
    found = {trait for survey in surveys for trait in survey.columns[declared.name].traits}
    pattern = date_pattern(time=traits.TIME in found, milliseconds=traits.MILLISECONDS in found)
    return replace(declared, date_format=pattern)


def missing_texts(survey: Survey, name: str, attribute: Attribute | None) -> frozenset[str]:
    """The unquoted texts that are missing in a column of words, given the attribute if it is known."""
    column, spellings = survey.columns[name], Conventions.of(survey.options).missing
    is_given = survey.options.get("missing") is not None
    if attribute is not None and attribute.spelling == VERBATIM and not is_given:
        return frozenset([""])
    if is_given:
        return spellings
    if attribute is not None and attribute.is_nominal:
        kept = {text for text in spellings - {"?", ""} if text in attribute.label_index}
    else:
        kept = {"NA"} if "NA" in column.bare and missing.na_is_a_place(column.labels) else set()
    # A file that quotes the label NA leaves only its missing values bare.
    return spellings - (kept - column.quoted)


def _labels(name: str, surveys: Sequence[Survey], *, is_declared: bool) -> tuple[str, ...]:
    """Texts in order of appearance, as Weka's CSV loader lists them; numbers in order of size."""
    labels: dict[str, str] = {}
    numeric = is_numeric(name, surveys)
    for survey in surveys:
        column, absent = survey.columns[name], missing_texts(survey, name, None)
        if is_declared and not numeric and survey.options.get("missing") is None:
            absent -= missing.ABBREVIATIONS
        absent -= column.quoted
        for text in column.labels:
            if text not in absent:  # Programs respell truth values, so True and TRUE are one.
                labels.setdefault(
                    text.lower() if len(text) < 6 and text.lower() in _TRUTHS else text, str(text)
                )
    if numeric:
        with suppress(ValueError):  # Amounts with units stay in order of appearance.
            return tuple(sorted(labels.values(), key=float))
    return tuple(labels.values())


def _explain_text(name: str, surveys: Sequence[Survey]) -> None:
    """Say why a column that is mostly numbers or dates is text, since one slip can cause that."""
    columns = [survey.columns[name] for survey in surveys]
    found, half = {trait for each in columns for trait in each.traits}, sum(c.values for c in columns) / 2
    if sum(column.numbers for column in columns) >= half and not found & {traits.CODE, traits.LONG}:
        reasons, option = _OBSTACLES, "--numeric NAME --repair"
    elif sum(column.dates for column in columns) >= half:
        reasons, option = _DATE_OBSTACLES, "--date NAME --repair"
    else:
        reasons, option = {} if traits.WORD in found else {traits.MEASURE: "has a unit"}, ""
    for trait, reason in reasons.items():
        for survey, column in zip(surveys, columns, strict=True):
            if column.has(trait):
                remedy = f"; {option} makes cells that do not fit missing" * bool(option)
                survey.remark(name, column.traits[trait], f"{reason}, so the column is read as text{remedy}")
                return


def _point_out_twins(name: str, labels: Sequence[str], survey: Survey) -> None:
    """Labels that are probably one, typed in two ways, stay apart as they do in Weka."""
    spellings: dict[str, str] = {}
    for label in labels:
        first = spellings.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
        if first != label:
            survey.twins[name] = f"column {name!r} has both {first!r} and {label!r}"
            return
