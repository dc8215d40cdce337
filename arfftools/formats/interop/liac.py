"""liac-arff's dictionaries, in and out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from arfftools.core.errors import DataError, note
from arfftools.core.matching import label_codes
from arfftools.core.misfits import Misfit, Misfits
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats.flattening import iso_dates, refuse_bags
from arfftools_native.runtime.collector import collector_paused


@collector_paused()
def to_liac(table: Table) -> dict[str, Any]:
    """Give a table in liac-arff's form.

    Parameters
    ----------
    table
        One without relational attributes. Dates become text, since liac-arff has none.

    Returns
    -------
    dict
        As liac-arff's `load` gives it and `dump` takes it.
    """
    refuse_bags(table, "liac-arff")
    if (table.weights != 1).any():
        note("liac-arff has no place for row weights")
    columns: list[Iterable[object]] = []
    for attribute, values in zip(table.attributes, table.to_numpy().T, strict=True):
        if attribute.type == "numeric":
            columns.append(np.where(np.isnan(values), np.array(None), values).tolist())
        elif attribute.type == "date":
            columns.append(iso_dates(values, attribute))
        else:
            columns.append(np.array([*attribute.labels, None], dtype=object)[label_codes(values)])
    return {
        "description": "\n".join(line.removeprefix(" ") for line in table.comments),
        "relation": table.relation,
        "attributes": [
            (
                each.name,
                list(each.labels) if each.is_nominal else "NUMERIC" if each.type == "numeric" else "STRING",
            )
            for each in table.attributes
        ],
        "data": list(map(list, zip(*columns, strict=True))),
    }


def from_liac(content: Mapping[str, Any]) -> Table:
    """Make a table from liac-arff's form of data.

    Parameters
    ----------
    content
        Its dictionary, with rows as lists or as {index: value}, and labels as texts or positions.

    Returns
    -------
    Table
        The class is the last attribute.
    """
    attributes = [_liac_attribute(name, kind) for name, kind in content["attributes"]]
    rows, width, misfits = list(content.get("data", ())), len(attributes), Misfits()
    for number, row in enumerate(rows, start=1):
        if (not all(0 <= index < width for index in row)) if isinstance(row, dict) else len(row) != width:
            raise DataError(
                f"row {number} does not fit the {width} attributes", hint="load it as arff.DENSE or arff.LOD"
            )
    texts: list[dict[str, int]] = [dict(attribute.label_index) for attribute in attributes]
    data, indices, ends = [], [], [0]
    for number, row in enumerate(rows, start=1):
        for index, cell in sorted(row.items()) if isinstance(row, dict) else enumerate(row):
            indices.append(index)
            data.append(_liac_value(cell, attributes[index], texts[index], number, misfits))
        ends.append(len(data))
    misfits.settle(repair=False)
    values = SparseRows(
        np.array(data, dtype=np.float64), np.array(indices, dtype=np.int32), np.array(ends), width
    )
    return Table(
        [
            Attribute(each.name, each.type, tuple(labels))
            for each, labels in zip(attributes, texts, strict=True)
        ],
        values if any(isinstance(row, dict) for row in rows) else values.to_dense(),
        relation=content.get("relation", "data"),
        comments=[f" {line}" for line in (content.get("description") or "").splitlines()],
    )


def _liac_attribute(name: str, kind: str | Sequence[object]) -> Attribute:
    if not isinstance(kind, str):
        return Attribute.nominal(name, map(str, kind))
    if kind.upper() == "STRING":
        return Attribute(name, "string", ("",))  # What a sparse row's omitted text stands for.
    if kind.upper() not in ("NUMERIC", "REAL", "INTEGER"):
        raise DataError(f"attribute {name!r} has the type {kind!r}, which liac-arff does not know")
    return Attribute(name)


def _liac_value(cell: Any, attribute: Attribute, texts: dict[str, int], row: int, misfits: Misfits) -> float:
    if cell is None or cell != cell:
        return np.nan
    if attribute.type == "string":
        return texts.setdefault(str(cell), len(texts))
    is_position = isinstance(cell, int) and 0 <= cell < len(texts)
    if attribute.is_nominal and is_position and texts.get(str(cell), cell) != cell:
        raise DataError(
            f"row {row}: {cell} may be a label of {attribute.name!r} or a position among them",
            hint="give labels as text, by loading without encode_nominal",
        )
    try:
        return texts[str(cell)] if attribute.is_nominal and not is_position else float(cell)
    except (KeyError, TypeError, ValueError):
        misfits.add([Misfit(row, attribute, str(cell))], 1)
        return np.nan
