"""Settling the types that were guessed from a sheet or a frame, once it is known what will learn from it.

A class of a few whole numbers may be labels or amounts. A scheme that takes only one kind of class decides;
otherwise they are labels, and a note says so. Texts that repeat may be labels or prose: a scheme that reads
prose gets them as strings. A type that the data declares, or that the user chose, never changes.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from arfftools.core.learning import Needs
from arfftools.core.matching import as_text, conform, is_number
from arfftools.core.misfits import Misfits
from arfftools.core.table import Attribute, Table
from arfftools.formats.column_types import class_labels


def with_settled_class(tables: Sequence[Table], needs: Needs | None = None) -> list[Table]:
    """Tables that share a class, with its type settled."""
    found, needs = tables[0].class_attribute, needs or Needs()
    if not found.is_guessed:
        return list(tables)
    settled = replace(found, is_guessed=False)
    if found.type == "string":
        labels = dict.fromkeys(label for table in tables for label in table.class_attribute.labels)
        settled = replace(settled, type="nominal", labels=tuple(labels))
    elif found.is_nominal:
        if all(map(is_number, found.labels)) and "nominal" not in needs.class_types():
            settled = replace(settled, type="numeric", labels=())
    elif found.type == "numeric":
        values = np.concatenate([table.class_values() for table in tables])
        if ((values := values[~np.isnan(values)]) == np.trunc(values)).all():
            spelled = class_labels(found.name, as_text(values, found)[0], len(values), needs.class_types)
            settled = replace(settled, type="nominal" if spelled else "numeric", labels=tuple(spelled))
    return [_with_attributes(table, {table.index_of(found.name): settled}) for table in tables]


def with_prose(table: Table) -> Table:
    """`table` with the texts that were taken for labels as strings, the class aside."""
    changed = {
        index: replace(each, type="string")
        for index, each in enumerate(table.attributes)
        if each.is_guessed and each.is_nominal and index != table.class_index
    }
    return _with_attributes(table, changed) if changed else table


def _with_attributes(table: Table, changed: dict[int, Attribute]) -> Table:
    attributes = [changed.get(index, each) for index, each in enumerate(table.attributes)]
    return conform(table, table.header().replace(attributes=attributes), Misfits()).replace(
        attributes=attributes
    )
