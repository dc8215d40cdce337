"""Notes on the choices made in typing a sheet, where the user might have expected another."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

from arfftools.core.table import Attribute
from arfftools.formats.sheets import marks
from arfftools.formats.sheets.readings import Column, any_has, count_values
from arfftools.formats.sheets.sheet import Sheet

# Each note costs a search for its example, and nobody reads a thousand of them.
_MOST_NOTES = 5

_NAMES_A_DATE = re.compile(r"(?i)date|datum|(?<![a-z])(day|when|time|born|joined|created)|_(at|on)$")
_DAY_COUNT = re.compile(r"[2-5][0-9]{4}([.,][0-9]+)?")  # 1954 to 2064, as spreadsheets count days.

_NOT_NUMERIC = {
    marks.NOT_NUMBER: "is not a number",
    marks.ACCOUNTING: "may be a label or a negative number",
    marks.PERCENT | marks.CURRENCY: "has a unit that other cells do not share",
    marks.ONLY_COMMA: "has another decimal mark than the other numbers",
    marks.ONLY_POINT: "has another decimal mark than the other numbers",
}
_NOT_DATE = {
    marks.NOT_DATE: "is not a date",
    marks.ONLY_MONTH_FIRST: "has the month first, and other cells the day",
}
_NUMBER_CHANGES = {
    marks.MAYBE_MISSING: "is read as a missing value; --missing lists the only spellings",
    marks.PERCENT: "is read as a fraction, 1% being 0.01",
    marks.CURRENCY: "is read without its currency",
    marks.CODE: "is read as a number, without its leading zeros or sign",
    marks.LONG: "has more digits than a number holds, and is rounded",
}
_DATE_CHANGES = {
    marks.MAYBE_MISSING: _NUMBER_CHANGES[marks.MAYBE_MISSING],
    marks.SHORT_YEAR: "has a two-digit year, read as {first} to {last}; --century moves that",
    marks.FINER_THAN_MILLISECONDS: "is cut to milliseconds, the finest that a date holds; --string keeps it",
}


def explain_texts(texts: dict[str, list[Column]]) -> None:
    """Say why a column that is mostly numbers or dates came out as text, since one slip can cause that."""
    found = (obstacle for name, columns in texts.items() if (obstacle := _obstacle(name, columns)))
    for column, name, mark, reason in islice(found, _MOST_NOTES):
        _tell(
            column, name, mark, f"{reason}, so the column is read as text; --numeric or --date says otherwise"
        )


def explain_labels(attributes: Iterable[Attribute], sheet: Sheet) -> None:
    """Point out labels that are probably one, typed in two ways. They stay apart, as in Weka."""
    found = ((attribute, twins) for attribute in attributes if (twins := _twins(attribute.labels)))
    for attribute, (one, other) in islice(found, _MOST_NOTES):
        sheet.tell(
            f"column {attribute.name!r} has both {one!r} and {other!r}, which differ only in letter case, "
            "width or a full stop, and are kept as two labels"
        )


def explain_values(columns: list[tuple[Attribute, Column]]) -> None:
    """Say where a value is not simply what its cell spells."""
    if not columns:
        return
    survey = columns[0][1].readings.survey
    start = survey.sheet.spellings.calendar.century
    found = (
        (column, attribute.name, mark, change.format(first=start, last=start + 99))
        for attribute, column in columns
        for mark, change in {"numeric": _NUMBER_CHANGES, "date": _DATE_CHANGES}.get(
            attribute.type, {}
        ).items()
        if any_has([column], mark)
    )
    for column, name, mark, change in islice(found, _MOST_NOTES):
        _tell(column, name, mark, change)
    _explain_day_counts(columns)
    if survey.sheet.options.get("missing") is None:
        _explain_missing_words(
            [(attribute, column) for attribute, column in columns if not attribute.is_numeric]
        )


def _explain_missing_words(columns: list[tuple[Attribute, Column]]) -> None:
    found = (
        (column.readings.survey, attribute, text, column.index)
        for attribute, column in columns
        for text in sorted(column.readings.survey.sheet.spellings.missing - {"?"})
        if (text, False) in column.readings.survey.vocabulary(column.index)
    )
    for survey, attribute, text, index in islice(found, _MOST_NOTES):
        if text in survey.absent(index, attribute):
            survey.sheet.tell(
                f"{text!r} in column {attribute.name!r} is read as missing; --missing '' keeps it"
            )
        else:
            survey.sheet.tell(
                f"{text!r} in column {attribute.name!r} is kept; --missing {text} makes it missing"
            )


def _twins(labels: tuple[str, ...]) -> tuple[str, str] | None:
    spellings: dict[str, str] = {}
    for label in labels:
        first = spellings.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
        if first != label:
            return first, label
    return None


def _explain_day_counts(columns: list[tuple[Attribute, Column]]) -> None:
    dated = (pair for pair in columns if pair[0].type == "numeric" and _NAMES_A_DATE.search(pair[0].name))
    for attribute, column in islice(dated, _MOST_NOTES):
        survey = column.readings.survey
        if any_has([column], marks.VALUE) and _DAY_COUNT.fullmatch(
            survey.example(column.index, marks.VALUE).text
        ):
            remark = "is read as a number; if it is a spreadsheet's date, format it as one there"
            _tell(column, attribute.name, marks.VALUE, remark)


def _obstacle(name: str, columns: list[Column]) -> tuple[Column, str, int, str] | None:
    values = count_values(columns)
    numbers = sum(int(column.readings.survey.numbers[column.index]) for column in columns)
    dates = sum(int(column.readings.survey.dates[column.index]) for column in columns)
    if 2 * numbers >= values > 0 and not any_has(columns, marks.CODE | marks.LONG):
        reasons = _NOT_NUMERIC
        columns = [column for column in columns if not column.readings.is_numeric(column.index)]
    elif 2 * dates >= values > 0:
        reasons = _NOT_DATE
    else:
        reasons = {} if any_has(columns, marks.WORD) else {marks.MEASURE: "has a unit"}
    for mark, reason in reasons.items():
        for column in columns:
            if column.readings.survey.marks[column.index] & mark:
                return column, name, mark, reason
    return None


def _tell(column: Column, name: str, mark: int, remark: str) -> None:
    survey = column.readings.survey
    example = survey.example(column.index, mark)
    survey.sheet.tell(
        f"{survey.sheet.source.unit} {example.place}: {example.text[:60]!r} in column {name!r} {remark}"
    )
