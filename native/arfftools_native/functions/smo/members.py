"""A changing list of rows, in the order in which they joined, laid out for products with any one row.

A row that leaves makes a hole, and holes are closed once they are many. The members' cells are held column by
column: dense ones in a panel, and sparse ones in a list for each column.
"""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices, Int32s
from arfftools_native.columns.statistics import Rows
from arfftools_native.functions.dot_products import band_products, is_dense, place, plain_product
from arfftools_native.runtime.allocation_free import bare_subkernel, inlined
from arfftools_native.runtime.machine_words import float_at, int_at, set_float
from arfftools_native.runtime.vectors import BAND, aligned_empty, aligned_zeros, band_of, padded, put

_FEW_HOLES = 8


class Members(NamedTuple):
    counts: Indices  # Of slots in use, and of holes among them.
    rows: Indices  # In each slot, or -1.
    slots: Indices  # Of each row, or -1.
    values: Floats  # A number for each slot, and `blank` in holes and after the last.
    blank: float
    lengths: Floats  # Squared, for each slot.
    cells: Floats
    holders: Int32s  # The row of each sparse cell.
    starts: Indices
    ends: Indices


def slots_for(rows: int) -> int:
    """The most that this many rows and their holes take."""
    return padded((rows + _FEW_HOLES + 4) * 4 // 3, BAND)


def new_members(points: Rows, room: int, blank: float) -> Members:
    """An empty list, with `room` slots."""
    values, slots = aligned_zeros(room), np.full(len(points.indptr) - 1, -1)
    values[:] = blank
    if is_dense(points) or not room:
        cells, holders, starts = (
            aligned_empty(room * points.width),
            np.empty(0, np.int32),
            np.empty(0, np.intp),
        )
    else:
        sizes = np.bincount(points.indices, minlength=points.width)
        cells, holders, starts = (
            np.empty_like(points.data),
            np.empty_like(points.indices),
            sizes.cumsum() - sizes,
        )
    counts, rows = np.zeros(2, np.intp), np.empty(room, np.intp)
    return Members(
        counts, rows, slots, values, blank, aligned_zeros(room), cells, holders, starts, starts.copy()
    )


@bare_subkernel
def join(members: Members, points: Rows, row: int, value: float, length: float) -> None:
    slot = members.counts[0]
    members.counts[0] += 1
    members.rows[slot], members.slots[row], members.values[slot], members.lengths[slot] = (
        row,
        slot,
        value,
        length,
    )
    if is_dense(points):
        for column in range(points.width if slot % BAND == 0 else 0):
            put(members.cells, slot * points.width + column * BAND, band_of(0.0))
        place(points, row, members.cells, slot)
        return
    for entry in range(points.indptr[row], points.indptr[row + 1]):
        column = points.indices[entry]
        members.cells[members.ends[column]], members.holders[members.ends[column]] = points.data[entry], row
        members.ends[column] += 1


@bare_subkernel
def leave(members: Members, points: Rows, row: int) -> None:
    slot = members.slots[row]
    members.counts[1] += 1
    members.rows[slot], members.slots[row], members.values[slot] = -1, -1, members.blank
    if is_dense(points):
        return
    cells, holders = members.cells, members.holders
    for entry in range(points.indptr[row], points.indptr[row + 1]):
        members.ends[points.indices[entry]] -= 1
        at = np.uintp(members.ends[points.indices[entry]])
        cell, holder = cells[at], holders[at]
        while holder != row:  # The later ones each move down a place.
            at -= np.uintp(1)
            cell, holder, cells[at], holders[at] = cells[at], holders[at], cell, holder


@inlined
def has_many_holes(members: Members, one_in: int) -> bool:
    """`one_in` is at least 4."""
    return int_at(members.counts, 1) > _FEW_HOLES + int_at(members.counts, 0) // one_in


@bare_subkernel
def close_holes(members: Members, points: Rows) -> None:
    kept = 0
    for slot in range(members.counts[0]):
        row, value = members.rows[slot], members.values[slot]
        members.values[slot] = members.blank
        if row >= 0:
            members.rows[kept], members.slots[row], members.values[kept] = row, kept, value
            members.lengths[kept] = members.lengths[slot]
            if kept < slot:
                place(points, row, members.cells, kept)
            kept += 1
    members.counts[0], members.counts[1] = kept, 0


@inlined
def member_products(members: Members, points: Rows, row: int, start: int, out: Floats, at: int) -> None:
    """Set `out[at + slot]` to the dot product with `row`, for the slots from `start` on at least."""
    if is_dense(points):
        for slot in range(start & -BAND, int_at(members.counts, 0), BAND):
            put(
                out,
                at + slot,
                band_products(points.data, row * points.width, points.width, members.cells, slot),
            )
    else:
        _sparse_products(members, points, row, start, out, at)


@bare_subkernel
def _sparse_products(members: Members, points: Rows, row: int, start: int, out: Floats, at: int) -> None:
    for slot in range(start, members.counts[0]):
        set_float(out, at + slot, 0.0)
    for entry in range(points.indptr[row], points.indptr[row + 1]):
        column, value = points.indices[entry], points.data[entry]
        for cell in range(int_at(members.ends, column) - 1, int_at(members.starts, column) - 1, -1):
            slot = int_at(members.slots, members.holders[np.uintp(cell)])
            if slot < start:
                break
            set_float(out, at + slot, float_at(out, at + slot) + value * float_at(members.cells, cell))


@bare_subkernel
def row_product(points: Rows, first: int, second: int) -> float:
    data, one, other, total = (
        points.data,
        int_at(points.indptr, first),
        int_at(points.indptr, second),
        np.float64(0),
    )
    if is_dense(points):
        return plain_product(data, one, points, second)
    while one < int_at(points.indptr, first + 1) and other < int_at(points.indptr, second + 1):
        column, other_column = points.indices[np.uintp(one)], points.indices[np.uintp(other)]
        if column == other_column:
            total += float_at(data, one) * float_at(data, other)
        one, other = one + (column <= other_column), other + (other_column <= column)
    return total
