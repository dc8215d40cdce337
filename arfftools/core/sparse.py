"""Rows that are mostly zeros, stored in proportion to their non-zeros."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from arfftools_native.arrays import Floats, Indices, Int32s, StoredCells


@dataclass(frozen=True, eq=False)
class SparseRows:
    """Compressed sparse rows, laid out as SciPy's are. Column indices rise within each row."""

    data: Floats
    indices: Int32s
    indptr: Indices
    width: int

    @classmethod
    def from_dense(cls, values: Floats) -> SparseRows:
        stored = (values != 0) | np.signbit(values)  # Minus zero is a value of its own.
        indptr = np.concatenate(([0], np.cumsum(stored.sum(axis=1)))).astype(np.intp)
        return cls(values[stored], np.nonzero(stored)[1].astype(np.int32), indptr, values.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.indptr) - 1, self.width

    def entry_rows(self) -> Indices:
        """The row of each stored value."""
        return np.repeat(np.arange(self.shape[0]), np.diff(self.indptr))

    def to_dense(self) -> Floats:
        values = np.zeros(self.shape)
        values[self.entry_rows(), self.indices] = self.data
        return values

    def column(self, index: int) -> Floats:
        entries = np.flatnonzero(self.indices == index)
        values = np.zeros(self.shape[0])
        values[np.searchsorted(self.indptr, entries, side="right") - 1] = self.data[entries]
        return values

    def take(self, rows: Indices) -> SparseRows:
        """These rows, in this order."""
        starts, lengths = self.indptr[:-1][rows], np.diff(self.indptr)[rows]
        indptr = np.concatenate(([0], np.cumsum(lengths))).astype(np.intp)
        entries = np.repeat(starts - indptr[:-1], lengths) + np.arange(indptr[-1])
        return SparseRows(self.data[entries], self.indices[entries], indptr, self.width)

    def select(self, columns: Indices) -> SparseRows:
        """These distinct columns, in this order."""
        position = np.full(self.width, -1, dtype=np.int32)
        position[columns] = np.arange(len(columns))
        indices = position[self.indices]
        kept = np.flatnonzero(indices >= 0)
        indptr = np.searchsorted(kept, self.indptr)
        if np.any(np.diff(columns) < 0):
            kept = kept[np.lexsort((indices[kept], self.entry_rows()[kept]))]
        return SparseRows(self.data[kept], indices[kept], indptr, len(columns))


def as_sparse(values: Floats | SparseRows) -> SparseRows:
    return values if isinstance(values, SparseRows) else SparseRows.from_dense(values)


def stored_cells(values: SparseRows) -> StoredCells:
    """As kernels take them."""
    return StoredCells(values.data, values.indices, values.indptr)


def taken_rows(values: Floats | SparseRows, rows: Indices) -> Floats | SparseRows:
    return values.take(rows) if isinstance(values, SparseRows) else values.take(rows, axis=0)


def without_zeros(values: SparseRows) -> SparseRows:
    kept = np.flatnonzero(values.data)
    indptr = np.searchsorted(kept, values.indptr)
    return SparseRows(values.data[kept], values.indices[kept], indptr, values.width)
