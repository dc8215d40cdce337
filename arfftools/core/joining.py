"""Tables under one header, one below the other or side by side."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.matching import as_text, label_finder, match_header, with_columns
from arfftools.core.sparse import SparseRows, as_sparse
from arfftools.core.table import Attribute, Table
from arfftools_native.arrays import Floats


def under_one_header(tables: Sequence[Table]) -> list[Table]:
    """The tables with the first one's attributes, widened to hold the labels and texts of them all."""
    first = tables[0]
    positions = [{name: index for index, name in enumerate(table.names)} for table in tables]
    attributes = [
        _widest([(table, at[name]) for table, at in zip(tables, positions, strict=True) if name in at])
        for name in first.names
    ]
    header = first.header().replace(attributes=attributes)
    return [match_header(table, header) for table in tables]


def side_by_side(parts: Sequence[Table]) -> Table:
    """The attributes of all the tables, row beside row. The last table's class is the class."""
    if len(lengths := {len(table) for table in parts}) != 1:
        raise DataError(f"tables side by side need the same number of rows, not {sorted(lengths)}")
    attributes = [attribute for table in parts for attribute in table.attributes]
    name, count = Counter(attribute.name for attribute in attributes).most_common(1)[0]
    if count > 1:
        raise DataError(
            f"{count} of the tables have an attribute {name!r}", hint="remove or rename all but one"
        )
    weighted = [table.weights for table in parts if (table.weights != 1).any()]
    if any(not np.array_equal(weights, weighted[0]) for weights in weighted):
        raise DataError(
            "the tables give the same rows different weights", hint="keep the weights in one of them"
        )
    last = parts[-1]
    return parts[0].replace(
        attributes=attributes,
        values=_beside(parts)
        if any(t.is_sparse for t in parts)
        else np.hstack([t.to_numpy() for t in parts]),
        weights=weighted[0] if weighted else None,
        class_index=None if last.class_index is None else last.class_index - len(last.attributes),
        comments=all_comments(parts),
    )


def concatenate(batches: Iterable[Table]) -> Table:
    """One table from batches that share a header. Each may have its own strings and bags."""
    parts = list(batches)
    if len(parts) == 1:
        return parts[0]
    attributes = list(parts[0].attributes)
    shifts: list[dict[int, Floats]] = [{} for _ in parts]
    for index, attribute in enumerate(attributes):
        if attribute.type in ("string", "relational"):
            own, start = [table.attributes[index] for table in parts], 0
            for table, each, shift in zip(parts, own, shifts, strict=True):
                shift[index] = table.column(index) + start
                start += len(each.labels or each.bags)
            labels = tuple(label for each in own for label in each.labels)
            attributes[index] = replace(
                attribute, labels=labels, bags=tuple(bag for each in own for bag in each.bags)
            )
    values = [with_columns(table, shift) for table, shift in zip(parts, shifts, strict=True)]
    dense = [each for each in values if not isinstance(each, SparseRows)]
    return parts[0].replace(
        attributes=attributes,
        values=np.concatenate(dense) if len(dense) == len(values) else _stacked(list(map(as_sparse, values))),
        weights=np.concatenate([table.weights for table in parts]),
    )


def all_comments(tables: Sequence[Table]) -> list[str]:
    return [line for lines in dict.fromkeys(table.comments for table in tables) for line in lines]


def _widest(columns: list[tuple[Table, int]]) -> Attribute:
    attributes = [table.attributes[index] for table, index in columns]
    if len({attribute.type for attribute in attributes}) > 1:  # An empty column's type says nothing.
        filled = [(table, index) for table, index in columns if not np.isnan(table.column(index)).all()]
        columns = filled or columns[:1]
        attributes = [table.attributes[index] for table, index in columns]
    first, types = attributes[0], {attribute.type for attribute in attributes}
    if first.type == "relational" and len(types) == 1:
        bags = [bag for attribute in attributes for bag in attribute.bags]
        return replace(first, inner=under_one_header(bags)[0].attributes) if bags else first
    if "string" in types and "date" not in types:
        return replace(first, type="string")
    if "nominal" not in types or "date" in types:
        return first
    labels = dict.fromkeys(label for attribute in attributes for label in attribute.labels)
    for table, index in columns:
        if table.attributes[index].type == "numeric":
            find = label_finder(Attribute.nominal(first.name, labels))
            texts, _ = as_text(table.column(index), table.attributes[index])
            labels.update(dict.fromkeys(text for text in texts if find(text) < 0))
    return replace(first, type="nominal", labels=tuple(labels))


def _stacked(parts: list[SparseRows]) -> SparseRows:
    lengths = np.concatenate([[0], *(np.diff(part.indptr) for part in parts)])
    data = np.concatenate([part.data for part in parts])
    indices = np.concatenate([part.indices for part in parts])
    return SparseRows(data, indices, np.cumsum(lengths).astype(np.intp), parts[0].width)


def _beside(tables: Sequence[Table]) -> SparseRows:
    parts = [as_sparse(table.values) for table in tables]
    starts = np.cumsum([0, *(part.width for part in parts)])
    order = np.argsort(np.concatenate([part.entry_rows() for part in parts]), kind="stable")
    indices = np.concatenate([part.indices + start for part, start in zip(parts, starts, strict=False)])
    data = np.concatenate([part.data for part in parts])
    indptr = np.sum([part.indptr for part in parts], axis=0)
    return SparseRows(data[order], indices[order].astype(np.int32), indptr, int(starts[-1]))
