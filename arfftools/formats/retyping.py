"""Other types for the columns of a table that already has some."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from arfftools.core.matching import as_text, conform, label_codes, with_columns
from arfftools.core.misfits import Misfit, Misfits
from arfftools.core.table import DEFAULT_DATE_FORMAT, Attribute, Table
from arfftools.formats.column_types import are_class_labels, declared_attributes, note_numbered_class
from arfftools.formats.dates import format_dates, parse_dates
from arfftools.formats.options import ReadOptions, given_options
from arfftools_native.arrays import Floats


def retyped(table: Table, options: ReadOptions, *, where: object = None) -> Table:
    """`table` with the `types` of `options`. Cells that do not fit are an error, or missing on repair."""
    declared = declared_attributes(options.get("types"), table.names)
    if not declared:
        return table
    misfits = Misfits(where)
    table = _with_dates_changed(table, declared, options, misfits)
    attributes = [
        _labelled(table, index, declared[found.name]) if found.name in declared else found
        for index, found in enumerate(table.attributes)
    ]
    table = conform(table, table.header().replace(attributes=attributes), misfits)
    misfits.settle(repair=bool(options.get("repair")))
    return table


def with_nominal_class(tables: list[Table], *, unless_in: Mapping[str, str] | None) -> list[Table]:
    """For formats that declare no labels: a class of text, or of a few whole numbers, becomes nominal."""
    found = tables[0].class_attribute
    if found.name in (unless_in or {}):
        return tables
    values = np.concatenate([table.class_values() for table in tables])
    values = values[~np.isnan(values)]
    if found.type == "numeric":
        labels = as_text(values, found)[0]
        if (values != np.trunc(values)).any() or not are_class_labels(len(labels), len(values)):
            return tables
        note_numbered_class(found.name, len(labels))
    elif found.type == "string":
        labels = tuple(dict.fromkeys(label for table in tables for label in table.class_attribute.labels))
    else:
        return tables
    attributes = [
        Attribute.nominal(found.name, labels) if each is found else each for each in tables[0].attributes
    ]
    return [conform(table, tables[0].header().replace(attributes=attributes), Misfits()) for table in tables]


def _labelled(table: Table, index: int, wanted: Attribute) -> Attribute:
    found = table.attributes[index]
    if wanted.type == found.type:
        return found
    labels = as_text(table.column(index), found)[0] if wanted.is_nominal else ()
    return replace(found, type=wanted.type, labels=tuple(dict.fromkeys(labels)))


def _with_dates_changed(
    table: Table, declared: Mapping[str, Attribute], options: ReadOptions, misfits: Misfits
) -> Table:
    attributes, columns = list(table.attributes), dict[int, Floats]()
    for index, found in enumerate(attributes):
        if (wanted := declared.get(found.name)) is None or "date" not in (found.type, wanted.type):
            continue
        column = table.column(index)
        if found.type == wanted.type:
            attributes[index] = replace(found, date_format=wanted.date_format or found.date_format)
        elif wanted.type == "date":
            attributes[index] = wanted = replace(
                wanted, date_format=wanted.date_format or DEFAULT_DATE_FORMAT
            )
            columns[index] = _parsed(*as_text(column, found), wanted, options, misfits)
        elif wanted.type == "numeric":
            attributes[index] = wanted
        else:
            known, columns[index] = ~np.isnan(column), column.copy()
            times, columns[index][known] = np.unique(column[known], return_inverse=True)
            attributes[index] = Attribute(found.name, "string", tuple(format_dates(times, found.date_format)))
    return table.replace(attributes=attributes, values=with_columns(table, columns))


def _parsed(
    texts: tuple[str, ...], codes: Floats, wanted: Attribute, options: ReadOptions, misfits: Misfits
) -> Floats:
    times = parse_dates(texts, wanted.date_format, **given_options(options, "century", "zone"))
    values = np.append(times, np.nan)[label_codes(codes)]
    unfit = np.flatnonzero(np.isnan(values) & ~np.isnan(codes)).tolist()
    misfits.add((Misfit(row + 1, wanted, texts[int(codes[row])]) for row in unfit), len(unfit))
    return values
