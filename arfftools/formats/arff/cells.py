"""A table's cells, checked and made ready for writing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from arfftools.core.errors import DataError, note
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute
from arfftools_native.arrays import Floats

T = TypeVar("T")

TEXT_TYPES = ("string", "date", "relational")


def row_range(values: Floats | SparseRows, start: int, stop: int, *, sparse: bool) -> Floats | SparseRows:
    """Some rows, dense or sparse as asked, in the array types that kernels take."""
    if not isinstance(values, SparseRows):
        rows = np.require(values[start:stop], requirements=["C", "W"])
        return SparseRows.from_dense(rows) if sparse else rows
    first, last = values.indptr[start], values.indptr[stop]
    part = replace(
        values,
        data=np.require(values.data[first:last], np.float64, ["C", "W"]),
        indices=np.require(values.indices[first:last], np.int32, ["C", "W"]),
        indptr=(values.indptr[start : stop + 1] - first).astype(np.intp),
    )
    if not _is_sound(part):
        raise DataError("the table's sparse rows are damaged", hint="indices must rise within each row")
    return part if sparse else part.to_dense()


def named_by(attribute: Attribute, choices: tuple[T, ...], known: Floats) -> Sequence[T]:
    """The labels or bags that a column's cells stand for."""
    if not ((known >= 0) & (known < len(choices)) & (known == np.floor(known))).all():
        raise stray_code(attribute)
    if len(known) and (np.diff(known) == 1).all():  # As in a column of texts that all differ.
        return choices[int(known[0]) : int(known[-1]) + 1]
    return [choices[code] for code in known.astype(np.intp).tolist()]


def date_texts(attribute: Attribute, known: Floats) -> list[str]:
    from arfftools.formats.dates import format_dates

    if (known != np.rint(known)).any():
        note(f"dates of {attribute.name!r} are rounded to milliseconds, which is all that Weka holds")
    return format_dates(known, attribute.date_format)


def stray_code(attribute: Attribute) -> DataError:
    return DataError(
        f"{attribute.type} attribute {attribute.name!r} holds a number that stands for none of its values",
        hint="such cells are positions counted from 0, or NaN when missing",
    )


def _is_sound(rows: SparseRows) -> bool:
    if (np.diff(rows.indptr) < 0).any() or not len(rows.indices) == len(rows.data) == rows.indptr[-1]:
        return False
    may_fall = np.zeros(len(rows.indices) + 1, dtype=bool)
    may_fall[rows.indptr] = True
    rising = ((rows.indices[1:] > rows.indices[:-1]) | may_fall[1:-1]).all()
    return bool(rising and rows.indices.min(initial=0) >= 0 and rows.indices.max(initial=0) < rows.width)
