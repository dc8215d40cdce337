"""The attribute that fits a column in all the files that have it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from arfftools.core.learning import Needs
from arfftools.core.table import Attribute
from arfftools.formats import column_types as rules
from arfftools.formats.sheets import traits
from arfftools.formats.sheets.cells import ABBREVIATIONS, ERRORS, MISSING
from arfftools.formats.sheets.columns import Conventions
from arfftools.formats.sheets.spelling import holds_dates, holds_numbers
from arfftools.formats.sheets.survey import Survey

_DATE_NAME = r"(?i:(?<![a-z])(date|datum|fecha|dob|born|birthday|joined|created)(?![a-z])|_at$)|[a-z]Date\b"
_PLACE_CODE = "[A-Z]{2}|APAC|EMEA|LATAM"  # Among these, NA is Namibia or North America.
_NUMBER_OBSTACLES = {
    traits.NOT_NUMBER: "is not a number",
    traits.ACCOUNTING: "may be a label or a negative number",
    **dict.fromkeys(sorted(traits.UNITS), "has a unit that other cells do not share"),
    **dict.fromkeys([traits.COMMA, traits.POINT], "has another decimal mark than the other numbers"),
}
_DATE_OBSTACLES = {traits.NOT_DATE: "is not a date", traits.TYPED_LATE: "has another order than other dates"}


def kind_of(name: str, surveys: Sequence[Survey]) -> str:
    """Date, numeric or string. A file may have no dates in a column of dates, or only serial numbers."""
    found = _traits(name, surveys)
    if traits.DATE in found and traits.NOT_DATE not in found:
        columns = (survey.columns[name] for survey in surveys)
        if all(holds_dates(each) for each in columns if each.has(traits.DATE)):
            return "date"
    are_numbers = all(holds_numbers(survey, survey.columns[name]) for survey in surveys)
    return "numeric" if are_numbers and len((found & traits.UNITS) - {"%"}) < 2 else "string"


def may_be_labels(name: str, surveys: Sequence[Survey]) -> bool:
    """Whether a class is text or whole numbers."""
    is_whole = _traits(name, surveys).isdisjoint([traits.FRACTION, traits.DATE, *traits.UNITS])
    return is_whole or kind_of(name, surveys) == "string"


def _traits(name: str, surveys: Sequence[Survey]) -> set[str]:
    return {trait for survey in surveys for trait in survey.columns[name].traits}


def inferred(name: str, kind: str, surveys: Sequence[Survey], *, is_class: bool, is_last: bool) -> Attribute:
    """Dates, numbers, texts that repeat, or else strings. A chosen class is nominal wherever it can be."""
    columns = [survey.columns[name] for survey in surveys]
    values = sum(each.values for each in columns)
    if kind == "date":
        return completed(Attribute(name, "date", date_format="", is_guessed=True), surveys)
    if kind == "string":
        _explain_text(name, surveys, values)
        has_many = any(len(each.labels) > rules.MOST_INFERRED_LABELS for each in columns)
        labels = () if has_many and not is_class else _labels(name, surveys, is_declared=False)
        if is_class or (not has_many and rules.is_categorical(labels, values, is_last=is_last)):
            _point_out_twins(name, labels, surveys[0])
            return Attribute(name, "nominal", labels, is_guessed=True)
        return Attribute(name, "string", is_guessed=True)
    if values and traits.NOT_DATE not in _traits(name, surveys) and re.search(_DATE_NAME, name):
        filled = next(each for each in surveys if each.columns[name].values)
        problem = "may be a date as spreadsheets count them, or a number"
        raise filled.doubt(name, traits.VALUE, problem, "say which with --date NAME or --numeric NAME")
    classes: Sequence[str] = ()
    if is_class and may_be_labels(name, surveys):
        needs = surveys[0].options.get("needs") or Needs()
        classes = rules.class_labels(
            name, _labels(name, surveys, is_declared=False), values, needs.class_types
        )
    return Attribute(name, "nominal" if classes else "numeric", tuple(classes), is_guessed=True)


def completed(given: Attribute, surveys: Sequence[Survey], *, is_declared: bool = True) -> Attribute:
    """A type that is already chosen, with the labels or the date pattern that the cells need."""
    if given.is_nominal:
        return replace(given, labels=_labels(given.name, surveys, is_declared=is_declared))
    found = _traits(given.name, surveys)
    pattern = rules.date_pattern(time=traits.TIME in found, milliseconds=traits.MILLISECONDS in found)
    return replace(given, date_format=given.date_format or pattern)


def missing_texts(survey: Survey, attribute: Attribute) -> frozenset[str]:
    """The unquoted texts that are missing in a column of words."""
    column, spellings = survey.columns[attribute.name], Conventions(survey.options).missing
    if survey.options.get("missing") is not None:
        return spellings
    if attribute.spelling == rules.VERBATIM:
        return frozenset([""])
    if survey.separator is None:  # In a workbook they are known to be errors, even among words.
        spellings |= ERRORS
    if attribute.is_nominal:
        kept = (spellings - {"?", ""}).intersection(attribute.labels)
    else:
        others = [label for label in column.labels if label not in MISSING] if "NA" in column.bare else []
        kept = frozenset(["NA"] if others and all(re.fullmatch(_PLACE_CODE, each) for each in others) else [])
    return spellings - (kept - column.quoted)  # A file that quotes its label NA leaves missing values bare.


def _labels(name: str, surveys: Sequence[Survey], *, is_declared: bool) -> tuple[str, ...]:
    """Texts in order of appearance, as Weka's CSV loader lists them; numbers in order of size."""
    labels, are_numbers = dict[str, str](), kind_of(name, surveys) == "numeric"
    for survey in surveys:
        absent = missing_texts(survey, Attribute(name, "string")) - survey.columns[name].quoted
        if is_declared and not are_numbers and survey.options.get("missing") is None:
            absent -= ABBREVIATIONS
        for text in survey.columns[name].labels:
            if text not in absent:  # Programs respell truth values, so True and TRUE are one.
                labels.setdefault(text.lower() if text.lower() in ("true", "false") else text, str(text))
    # Amounts with units or commas stay in order of appearance.
    is_plain = are_numbers and all(re.fullmatch(r"[-+]?\d*\.?\d+([eE][-+]?\d+)?", label) for label in labels)
    return tuple(sorted(labels.values(), key=float) if is_plain else labels.values())


def _explain_text(name: str, surveys: Sequence[Survey], values: int) -> None:
    """Say why a column that is mostly numbers or dates is text, since one slip can cause that."""
    columns, found = [survey.columns[name] for survey in surveys], _traits(name, surveys)
    remedy = "; --{} NAME --repair makes such cells missing"
    if 2 * sum(each.numbers for each in columns) >= values and not found & {traits.CODE, traits.LONG}:
        reasons, remedy = _NUMBER_OBSTACLES, remedy.format("numeric") * (traits.NOT_NUMBER in found)
    elif 2 * sum(each.dates for each in columns) >= values:
        reasons, remedy = _DATE_OBSTACLES, remedy.format("date") * (traits.NOT_DATE in found)
    else:
        reasons, remedy = {} if traits.WORD in found else {traits.NOT_NUMBER: "has a unit"}, ""
    if trait := next((trait for trait in reasons if trait in found), None):
        survey = next(each for each in surveys if each.columns[name].has(trait))
        remark = f"{reasons[trait]}, so the column is read as text{remedy}"
        survey.remark(name, survey.columns[name].traits[trait], remark)


def _point_out_twins(name: str, labels: Sequence[str], survey: Survey) -> None:
    spellings: dict[str, str] = {}
    for label in labels:
        first = spellings.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
        if first != label:
            said = (remark for remark in survey.remarks if remark.startswith("is a label of its own"))
            remark = next(said, f"is a label of its own: the column has both {first!r} and {label!r}")
            survey.remark(name, (0, label), remark)
            break
