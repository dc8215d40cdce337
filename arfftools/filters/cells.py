"""Working on a table's cells in one way, whether it is dense or sparse."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.sparse import SparseRows, without_zeros
from arfftools.core.table import Table
from arfftools_native.arrays import Floats, Indices, Int32s
from arfftools_native.columns.statistics import Rows

# The most cells that a filter may fill in where sparse data has zeros: 8 GB as numbers.
MAX_FILLED_CELLS = 1_000_000_000

# Takes two-dimensional cells and the column of each of their positions, as in `cell_maps`.
CellMap = Callable[[Floats, Int32s], Floats]


def mapped(table: Table, change: CellMap) -> Floats | SparseRows:
    """Every cell changed. Sparse data stays sparse, and fills in only the columns whose zero changes."""
    return mapped_values(table.values, change)


def mapped_values(values: Floats | SparseRows, change: CellMap) -> Floats | SparseRows:
    width = values.shape[1]
    every_column = np.arange(width, dtype=np.int32)
    if not isinstance(values, SparseRows):
        return change(values, every_column)
    values = with_stored_zeros(values, np.flatnonzero(change(np.zeros((1, width)), every_column)[0]))
    data = change(values.data[np.newaxis], values.indices)[0]
    return without_zeros(SparseRows(data, values.indices, values.indptr, width))


def with_stored_zeros(values: SparseRows, columns: Indices) -> SparseRows:
    """The same values, with every cell of these columns stored."""
    rows, width = values.shape
    if len(columns) == 0:
        return values
    check_filling(rows * len(columns))
    stored = values.entry_rows() * width + values.indices
    added = np.add.outer(np.arange(rows) * width, columns).ravel()
    places = np.sort(np.concatenate([stored[~np.isin(values.indices, columns)], added]), kind="stable")
    data = np.zeros(len(places))
    data[np.searchsorted(places, stored)] = values.data
    indptr = np.searchsorted(places, np.arange(rows + 1) * width)
    return SparseRows(data, (places % width).astype(np.int32), indptr, width)


def check_filling(cells: int) -> None:
    if cells > MAX_FILLED_CELLS:
        raise DataError(
            f"this filter would turn {cells:,} cells into stored values; the limit is {MAX_FILLED_CELLS:,}",
            hint="remove attributes first, or choose a filter that keeps zeros, such as Normalize",
        )


def as_rows(table: Table) -> Rows:
    return rows_of(table.values)


def rows_of(values: Floats | SparseRows) -> Rows:
    if isinstance(values, SparseRows):
        return Rows(values.data, values.indices, values.indptr, values.width)
    return Rows.dense(values)


def stored_columns(values: SparseRows, columns: Iterable[int]) -> Iterator[tuple[Indices, Floats]]:
    """The rows and values that each of these columns stores, for one sort instead of a scan per column."""
    order = np.argsort(values.indices, kind="stable")
    starts = np.searchsorted(values.indices[order], np.arange(values.width + 1))
    rows, data = values.entry_rows()[order], values.data[order]
    for column in columns:
        yield rows[starts[column] : starts[column + 1]], data[starts[column] : starts[column + 1]]


def whole_columns(table: Table, columns: Iterable[int]) -> Iterator[Floats]:
    """These columns, one at a time."""
    if not isinstance(table.values, SparseRows):
        yield from map(table.column, columns)
        return
    for rows, stored in stored_columns(table.values, columns):
        column = np.zeros(len(table))
        column[rows] = stored
        yield column
