"""One header for one or more sheets, inferred from whole columns."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from arfftools.core.table import Attribute, Table
from arfftools.formats.column_types import (
    are_class_labels,
    date_pattern,
    declared_attributes,
    is_categorical,
    note_numbered_class,
)
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets import marks
from arfftools.formats.sheets.explanations import explain_labels, explain_texts
from arfftools.formats.sheets.readings import Column, Readings, any_has, count_values


def infer_header(sheets: Sequence[Readings], names: list[str], options: ReadOptions) -> Table:
    """The named columns, with types and labels that fit them in all of `sheets`."""
    columns = {
        name: [Column(sheet, sheet.survey.columns[name]) for sheet in sheets if name in sheet.survey.columns]
        for name in names
    }
    declared = declared_attributes(options.get("types"), names)
    attributes = {name: declared.get(name) or _typed(name, columns[name]) for name in names}
    header = Table(attributes.values(), np.empty((0, len(names)))).with_class(
        options.get("class_attribute", -1)
    )
    chosen = header.class_attribute.name if options.get("class_attribute") is not None else None
    if chosen is not None and chosen not in declared:
        attributes[chosen] = _as_class(attributes[chosen], columns[chosen])
    _complete_vocabularies(sheets, attributes)
    for name, attribute in attributes.items():
        if attribute.type == "date" and not attribute.date_format:
            attributes[name] = _dated(name, columns[name])
        elif attribute.is_nominal and not attribute.labels:
            attributes[name] = replace(attribute, labels=_labels(columns[name]))
        elif attribute.type == "string" and name not in declared:
            attributes[name] = _text(name, columns[name], is_last=name == names[-1])
    texts = [name for name in names if name not in declared and not attributes[name].is_numeric]
    explain_texts({name: columns[name] for name in texts})
    explain_labels((attributes[name] for name in texts), sheets[0].survey.sheet)
    return header.replace(attributes=attributes.values())


def _typed(name: str, columns: list[Column]) -> Attribute:
    currencies = [mark for mark in marks.CURRENCIES.values() if any_has(columns, mark)]
    if all(column.readings.is_numeric(column.index) for column in columns) and len(currencies) < 2:
        return Attribute(name)
    if all(column.readings.is_date(column.index) for column in columns):
        return _dated(name, columns)
    return Attribute(name, "string")


def _dated(name: str, columns: list[Column]) -> Attribute:
    pattern = date_pattern(
        time=any_has(columns, marks.TIME), milliseconds=any_has(columns, marks.MILLISECONDS)
    )
    return Attribute(name, "date", date_format=pattern)


def _as_class(attribute: Attribute, columns: list[Column]) -> Attribute:
    """Text, or a few whole numbers that repeat, are classes. Other numbers are for regression."""
    if attribute.type == "string":
        return replace(attribute, type="nominal")
    if attribute.type != "numeric" or any_has(columns, marks.FRACTION | marks.CURRENCY | marks.PERCENT):
        return attribute
    for column in columns:
        column.readings.survey.complete_vocabularies({column.index: False})
    # 1 and 1.0 are one class, under the shorter spelling.
    spellings = sorted(_labels(columns), key=len, reverse=True)
    labels = {label.partition(".")[0]: label for label in spellings}
    if not are_class_labels(len(labels), count_values(columns)):
        return attribute
    note_numbered_class(attribute.name, len(labels))
    return Attribute.nominal(
        attribute.name, (label for label in _labels(columns) if label in labels.values())
    )


def _text(name: str, columns: list[Column], *, is_last: bool) -> Attribute:
    labels, values = _labels(columns), count_values(columns)
    nominal = is_categorical(labels, values, is_last=is_last)
    return Attribute.nominal(name, labels) if nominal else Attribute(name, "string")


def _complete_vocabularies(sheets: Sequence[Readings], attributes: dict[str, Attribute]) -> None:
    for sheet in sheets:
        sheet.survey.complete_vocabularies(
            {
                index: attributes[name].is_nominal
                for name, index in sheet.survey.columns.items()
                if name in attributes and not attributes[name].is_numeric
            }
        )


def _labels(columns: list[Column]) -> tuple[str, ...]:
    """Texts in order of appearance, as Weka's CSV loader lists them; numbers in order of size."""
    labels = {label: None for column in columns for label in column.readings.survey.labels(column.index)}
    if all(column.readings.is_numeric(column.index) for column in columns):
        with suppress(ValueError):  # Amounts with units stay in order of appearance.
            return tuple(sorted(labels, key=float))
    return tuple(labels)
