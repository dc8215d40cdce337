"""The arrays that rows are read into."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from arfftools.core.sparse import SparseRows
from arfftools_native.arrays import Floats, Indices
from arfftools_native.text.pool import Pool, index_texts
from arfftools_native.text.tokens import PADDING, copy_tokens


class Growing:
    """An array that is filled from the front. Room that is never written to takes no memory."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._array: NDArray[Any] = np.empty(0, dtype=dtype)
        self.size = 0

    @property
    def filled(self) -> NDArray[Any]:
        return self._array[: self.size]

    def room(self, count: int, growth: float = 2.0) -> NDArray[Any]:
        """The next `count` places. `growth` is the expected final size over the present one."""
        if self.size + count > len(self._array):
            larger = np.empty(int(self.size * max(growth, 1.25)) + count, dtype=self._array.dtype)
            larger[: self.size] = self.filled
            self._array = larger
        return self._array[self.size : self.size + count]

    def append(self, items: NDArray[Any], growth: float = 2.0) -> None:
        """Add items. Those that were written in place, at the start of `room`, are not copied."""
        self.room(len(items), growth)[:] = items
        self.size += len(items)


class CellStore:
    """Values and row weights. It is dense until `make_sparse`."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.sparse = False
        self.values, self.weights = Growing(np.float64), Growing(np.float64)
        self.columns, self.row_ends = Growing(np.int32), Growing(np.intp)

    def make_sparse(self) -> None:
        rows = SparseRows.from_dense(self.values.filled.reshape(-1, self.width))
        self.sparse, self.values = True, Growing(np.float64)
        self.values.append(rows.data)
        self.columns.append(rows.indices)
        self.row_ends.append(rows.indptr[1:])

    def rows(self) -> Floats | SparseRows:
        if not self.sparse:
            return self.values.filled.reshape(-1, self.width)
        return SparseRows(
            self.values.filled, self.columns.filled, np.append(0, self.row_ends.filled), self.width
        )


class TextStore:
    """The texts of all string cells, in the order that they were read."""

    def __init__(self) -> None:
        self._data, self._ends, self._columns = Growing(np.uint8), Growing(np.intp), Growing(np.intp)

    def add(self, text: NDArray[np.uint8], tokens: Indices, growth: float) -> Indices:
        """Keep the texts of tokens (rows of kind, start, end, cell, column), and return their numbers."""
        size = int(tokens[:, 2].sum() - tokens[:, 1].sum()) + len(tokens)
        room, starts = self._data.room(size + len(PADDING), growth), np.zeros(len(tokens) + 1, dtype=np.intp)
        copy_tokens.sized(4 * len(tokens) + size / 4)(text, tokens, room, starts)
        self._ends.append(starts[1:] + self._data.size, growth)
        self._columns.append(tokens[:, 4], growth)
        self._data.size += int(starts[-1])
        return np.arange(self._ends.size - len(tokens), self._ends.size)

    def distinct(self, columns: Indices) -> tuple[Pool, list[Indices], Floats]:
        """The texts, each column's distinct ones in order of appearance, and each text's place there."""
        self._data.append(np.frombuffer(PADDING, dtype=np.uint8))
        pool, owners = Pool(self._data.filled, np.append(0, self._ends.filled)), self._columns.filled
        firsts = index_texts(pool, owners, int(columns[-1]) + 1)[1]
        new = np.flatnonzero(firsts == np.arange(len(firsts)))
        if len(columns) > 1:  # Small integers are sorted by radix.
            new = new[np.argsort(owners[new].astype(np.min_scalar_type(columns[-1])), kind="stable")]
        entries, positions = np.split(new, owners[new].searchsorted(columns[1:])), np.empty(len(firsts))
        for own in entries:
            positions[own] = np.arange(len(own))
        return pool, entries, positions[firsts]
