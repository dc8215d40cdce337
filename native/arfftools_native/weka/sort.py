"""The order in which Weka's sort leaves rows.

That sort is not stable, and Weka adds weights in the order that it leaves. The last digit of such a sum
decides exact ties and the rounding of printed numbers, so matching Weka there means making the same swaps.
"""

import math

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel, inlined
from arfftools_native.runtime.lanes import LANES, lanes_at_least, lanes_at_most
from arfftools_native.runtime.machine_words import leading_zeros, trailing_zeros
from arfftools_native.sample import Positions

# Spans waiting to be sorted. The shorter side goes first, so this many serve for any array.
PENDING_SHAPE = (64, 2)
CELLS_CHEAP_TO_SORT = 5_000
MISSING_KEY = float(np.finfo(np.float64).max)
_Rows = Indices | Positions
_Keys = Floats | Positions


def sorted_like_weka(values: Floats, rows: Indices, columns: Indices) -> Indices:
    """`rows` after `Instances.sort` on each of `columns` in turn. Missing values go last."""
    order = np.array(rows, dtype=np.intp)
    steps = 0.35 * len(order) * len(columns) * math.log2(len(order) + 1)
    _sort_by_columns.sized(steps)(
        values, order, columns, np.empty(len(order)), np.empty(PENDING_SHAPE, np.intp)
    )
    return order


@bare_kernel
def _sort_by_columns(
    values: Floats, order: Indices, columns: Indices, keys: Floats, pending: Indices
) -> None:
    for column in columns:
        sort_by_column(values, order, column, keys, pending)


@bare_subkernel
def sort_by_column(values: Floats, order: _Rows, column: int, keys: Floats, pending: Indices) -> None:
    """Sort `order`, a list of rows, in place."""
    for position in range(len(order)):
        value = values[order[position], column]
        keys[position] = MISSING_KEY if math.isnan(value) else value
    sort_by_keys(keys, order, pending)


@bare_subkernel
def sort_by_keys(keys: _Keys, order: _Rows, pending: Indices) -> None:
    """Sort `order` and its `keys`, none of which is NaN, in place: a quicksort around the median of three.

    It is quickest if `keys` has `LANES` entries to spare.
    """
    low, high, waiting = 0, len(order) - 1, 0
    while high > low:
        middle = (low + high) >> 1
        _order_two(keys, order, low, middle)
        _order_two(keys, order, low, high)
        _order_two(keys, order, middle, high)
        if high - low > 2:
            _swap(keys, order, middle, high - 1)
            pivot = _partition(keys, order, low, high)
            _swap(keys, order, pivot, high - 1)
            is_left = pivot - low < high - pivot
            pending[waiting, 0] = pivot + 1 if is_left else low
            pending[waiting, 1] = high if is_left else pivot - 1
            low, high = (low, pivot - 1) if is_left else (pivot + 1, high)
            waiting += 1
            if high > low:
                continue
        if not waiting:
            return
        waiting -= 1
        low, high = int(pending[waiting, 0]), int(pending[waiting, 1])


@inlined
def _partition(keys: _Keys, order: _Rows, low: int, high: int) -> int:
    """Swap where a scan up past smaller keys and a scan down past larger ones stop. Returns where they meet.

    The pivot is the last key but one. `ups` and `downs` hold the next stops as bits, so they may be out of
    date beyond the latest swap, where the scans end anyway.
    """
    pivot, swapped, count = keys[high - 1], high - 1, min(LANES, high - low - 1)
    up_start, down_start = low + 1, high - 1 - count
    ups, downs = lanes_at_least(keys, up_start, count, pivot), lanes_at_most(keys, down_start, count, pivot)
    while True:
        while not ups:
            up_start += LANES
            if up_start >= swapped:
                return swapped
            ups = lanes_at_least(keys, up_start, min(LANES, high - up_start), pivot)
        up = up_start + trailing_zeros(ups)
        while not downs:
            if down_start <= up:
                return min(up, swapped)
            count = min(LANES, down_start - low)
            down_start -= count
            downs = lanes_at_most(keys, down_start, count, pivot)
        lane = 63 - leading_zeros(downs)
        if up >= down_start + lane:
            return min(up, swapped)
        swapped = down_start + lane
        _swap(keys, order, up, swapped)
        ups, downs = ups & (ups - 1), downs ^ (1 << lane)


@inlined
def _order_two(keys: _Keys, order: _Rows, low: int, high: int) -> None:
    """Keys that are in order swap the first with itself, which leaves the processor nothing to guess."""
    _swap(keys, order, low, low + (high - low) * int(keys[np.uintp(low)] > keys[np.uintp(high)]))


@inlined
def _swap(keys: _Keys, order: _Rows, first: int, second: int) -> None:
    one, other = np.uintp(first), np.uintp(second)
    keys[one], keys[other] = keys[other], keys[one]
    order[one], order[other] = order[other], order[one]
