"""Fitting a table to another's header by attribute and label name, so that order never changes a result."""

from dataclasses import replace

import numpy as np

from arfftools.core.attribute import Attribute
from arfftools.core.errors import DataError, suggestion
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Table
from arfftools_native.arrays import Floats


def match_header(table: Table, header: Table) -> Table:
    """`table` with the attributes, label order and class of `header`.

    Extra attributes are dropped, and an absent class becomes missing values. Any other absent attribute, a
    change of type, or a used label that `header` lacks is an error.
    """
    if table.attributes == header.attributes:
        return table.replace(class_index=header.class_index)
    positions = {name: index for index, name in enumerate(table.names)}
    for index in header.feature_indices:
        if (name := header.attributes[index].name) not in positions:
            raise DataError(
                f"the data has no attribute {name!r}, which the training data has",
                hint=suggestion(name, positions.keys() - set(header.names)) or "add that column",
            )
    if header.class_index is not None and header.class_attribute.name not in positions:
        positions[header.class_attribute.name] = len(table.attributes)
        table = _with_missing_column(table, header.class_attribute)
    table = table.select([positions[name] for name in header.names])

    attributes, recodings = [], {}
    for index, (found, wanted) in enumerate(zip(table.attributes, header.attributes, strict=True)):
        if wanted.is_nominal and found.type in ("nominal", "string"):
            if found.labels != wanted.labels:
                recodings[index] = _recoded(table.column(index), found, wanted)
        elif wanted.type == "string" and found.type in ("nominal", "string"):
            wanted = replace(wanted, labels=found.labels)
        elif wanted.type == found.type == "relational":
            inner = Table(wanted.inner, np.empty((0, len(wanted.inner))), class_index=None)
            wanted = replace(wanted, bags=tuple(match_header(bag, inner) for bag in found.bags))
        elif found.type != wanted.type and not np.isnan(table.column(index)).all():
            raise DataError(
                f"attribute {found.name!r} is {found.type} here but {wanted.type} in the training data",
                hint="make the file fit with: arfftools convert FILE OUT --like TRAIN",
            )
        attributes.append(wanted)
    return table.replace(
        attributes=attributes, values=_with_columns(table, recodings), class_index=header.class_index
    )


def _recoded(codes: Floats, found: Attribute, wanted: Attribute) -> Floats:
    known = ~np.isnan(codes)
    new_codes = np.array([wanted.label_index.get(label, -1) for label in found.labels], dtype=np.float64)
    recoded = codes.copy()
    recoded[known] = new_codes[codes[known].astype(np.intp)]
    if len(unfit := np.flatnonzero(recoded < 0)):
        label = found.labels[int(codes[unfit[0]])]
        raise DataError(
            f"row {unfit[0] + 1}: {label!r} is not a label of attribute {found.name!r} in the training data",
            hint=suggestion(label, wanted.labels)
            or "declare it there, or make it missing with: arfftools convert FILE OUT --like TRAIN --repair",
        )
    return recoded


def _with_missing_column(table: Table, attribute: Attribute) -> Table:
    values = table.values
    if isinstance(values, SparseRows):
        wider: Floats | SparseRows = replace(values, width=values.width + 1)
    else:
        wider = np.column_stack([values, np.zeros(len(table))])
    table = table.replace(attributes=(*table.attributes, attribute), values=wider)
    return table.replace(values=_with_columns(table, {values.shape[1]: np.full(len(table), np.nan)}))


def _with_columns(table: Table, columns: dict[int, Floats]) -> Floats | SparseRows:
    values = table.values
    if not columns:
        return values
    if not isinstance(values, SparseRows):
        values = values.copy()
        for index, column in columns.items():
            values[:, index] = column
        return values
    kept = ~np.isin(values.indices, list(columns))
    rows, indices, data = [values.entry_rows()[kept]], [values.indices[kept]], [values.data[kept]]
    for index, column in columns.items():
        rows.append(np.flatnonzero(column))
        indices.append(np.full(len(rows[-1]), index, dtype=np.int32))
        data.append(column[rows[-1]])
    all_rows, all_indices = np.concatenate(rows), np.concatenate(indices)
    order = np.lexsort((all_indices, all_rows))
    indptr = np.searchsorted(all_rows[order], np.arange(len(table) + 1))
    return SparseRows(np.concatenate(data)[order], all_indices[order], indptr, values.width)
