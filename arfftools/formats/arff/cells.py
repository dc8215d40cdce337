"""A table's cells, checked and made ready for writing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from arfftools.core.errors import DataError, note
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute
from arfftools.formats.arff.packed import packed_texts
from arfftools_native.arrays import Floats
from arfftools_native.text.pool import Pool, padded, pool_of, pool_of_entries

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
    _check_codes(attribute, len(choices), known)
    if len(known) and (np.diff(known) == 1).all():  # As in a column of texts that all differ.
        return choices[int(known[0]) : int(known[-1]) + 1]
    return [choices[code] for code in known.astype(np.intp).tolist()]


def string_pool(attribute: Attribute, known: Floats) -> Pool:
    """The texts that a string column's cells stand for."""
    if (packed := packed_texts(attribute)) is None:
        return pool_of(named_by(attribute, attribute.labels, known))
    pool, entries = packed
    _check_codes(attribute, len(entries), known)
    return pool_of_entries(pool, entries[known.astype(np.intp)])


def typical_length(attribute: Attribute) -> int:
    """Of a string column's texts, judged by a sample."""
    if packed := packed_texts(attribute):
        (_, starts), sample = packed[0], packed[1][:: len(packed[1]) // 64 + 1]
        return int((starts[sample + 1] - starts[sample]).sum()) // (len(sample) or 1)
    texts = attribute.labels[:: len(attribute.labels) // 64 + 1]
    return sum(map(len, texts)) // (len(texts) or 1)


def declared_dates(attribute: Attribute, known: Floats) -> Pool:
    """The dates in the attribute's own pattern."""
    if (known != np.rint(known)).any():
        note(f"dates of {attribute.name!r} are rounded to milliseconds, which is all that Weka holds")
    return date_pool(known, attribute.date_format)


def date_pool(known: Floats, pattern: str) -> Pool:
    from arfftools.formats.dates import date_bytes

    data = padded(date_bytes(known, pattern))
    return Pool(data, np.append(0, np.flatnonzero(data == 0) + 1))


def stray_code(attribute: Attribute) -> DataError:
    return DataError(
        f"{attribute.type} attribute {attribute.name!r} holds a number that stands for none of its values",
        hint="such cells are positions counted from 0, or NaN when missing",
    )


def _check_codes(attribute: Attribute, count: int, known: Floats) -> None:
    if not ((known >= 0) & (known < count) & (known == np.floor(known))).all():
        raise stray_code(attribute)


def _is_sound(rows: SparseRows) -> bool:
    if (np.diff(rows.indptr) < 0).any() or not len(rows.indices) == len(rows.data) == rows.indptr[-1]:
        return False
    may_fall = np.zeros(len(rows.indices) + 1, dtype=bool)
    may_fall[rows.indptr] = True
    rising = ((rows.indices[1:] > rows.indices[:-1]) | may_fall[1:-1]).all()
    return bool(rising and rows.indices.min(initial=0) >= 0 and rows.indices.max(initial=0) < rows.width)
