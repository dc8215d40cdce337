"""Adding columns to a table."""

from collections.abc import Iterable
from dataclasses import replace

from arfftools.core.matching import with_columns, with_missing_columns
from arfftools.core.table import Attribute, Table
from arfftools_native.arrays import Floats


def widened(table: Table, attributes: Iterable[Attribute], values: Floats) -> Table:
    """`table` with more columns at its right. A name that is taken gains underscores. Sparse stays sparse."""
    wider = with_missing_columns(table, distinct_names(table, attributes))
    return wider.replace(values=with_columns(wider, dict(enumerate(values.T, start=len(table.attributes)))))


def distinct_names(table: Table, attributes: Iterable[Attribute]) -> list[Attribute]:
    """`attributes`, with underscores after any name that `table` or an earlier one has."""
    added, taken = [], set(table.names)
    for attribute in attributes:
        while attribute.name in taken:
            attribute = replace(attribute, name=f"{attribute.name}_")
        added.append(attribute)
        taken.add(attribute.name)
    return added
