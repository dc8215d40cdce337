"""The arrays that rows are read into."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from arfftools.core.sparse import SparseRows
from arfftools_native.arrays import Floats, Indices
from arfftools_native.text.pool import Pool, index_texts, pool_of_tokens, texts_of
from arfftools_native.text.tokens import PADDING, WORD, copy_tokens

_TEXTS_AT_A_TIME = 1 << 11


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

    def distinct(self, width: int) -> tuple[list[tuple[str, ...]], Floats]:
        """Each column's distinct texts in order of appearance, as in Weka, and each text's position there."""
        self._data.append(np.frombuffer(PADDING, dtype=np.uint8))
        pool, columns = Pool(self._data.filled, np.append(0, self._ends.filled)), self._columns.filled
        firsts = index_texts(pool, columns, width)[1]
        new = np.flatnonzero(firsts == np.arange(len(firsts)))
        owners = columns[new].astype(np.min_scalar_type(width))  # Small integers are sorted by radix.
        edges = np.append(0, np.cumsum(np.bincount(owners, minlength=width)))
        order = np.argsort(owners, kind="stable")
        new, positions = new[order], np.empty(len(firsts))
        positions[new] = np.arange(len(new)) - edges[owners[order]]
        spans = itertools.pairwise(edges.tolist())
        return [_texts(pool, new[start:stop]) if start < stop else () for start, stop in spans], positions[
            firsts
        ]


def _texts(pool: Pool, chosen: Indices) -> tuple[str, ...]:
    """Some of a pool's texts, decoded in pieces that stay in the processor's cache."""

    def decoded(start: int) -> list[str]:
        piece = chosen[start : start + _TEXTS_AT_A_TIME]
        if piece[-1] - piece[0] == len(piece) - 1:
            return texts_of(Pool(pool.data, pool.starts[piece[0] : piece[-1] + 2]))
        spans = np.column_stack((np.full_like(piece, WORD), pool.starts[piece], pool.starts[piece + 1] - 1))
        return texts_of(pool_of_tokens(pool.data, spans))

    return tuple(itertools.chain.from_iterable(map(decoded, range(0, len(chosen), _TEXTS_AT_A_TIME))))
