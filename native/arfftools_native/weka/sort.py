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
_Entry = tuple[float, int]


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
    if len(order) < 2:
        return
    pending[0, 0], pending[0, 1] = 0, len(order) - 1
    _order_three(keys, order, 0, len(order) - 1)
    waiting = int(len(order) > 3)
    while waiting:
        waiting -= 1
        low, high = int(pending[np.uintp(waiting), 0]), int(pending[np.uintp(waiting), 1])
        _swap(keys, order, (low + high) >> 1, high - 1)
        pivot = _partition(keys, order, low, high)
        _swap(keys, order, pivot, high - 1)
        # Both sides take their first step at once, which finishes those of up to three rows.
        is_left_shorter = int(pivot - low < high - pivot)
        for is_left in (1 - is_left_shorter, is_left_shorter):
            start, end = pivot + 1 + (low - pivot - 1) * is_left, high + (pivot - 1 - high) * is_left
            _order_three(keys, order, start, end)
            pending[np.uintp(waiting), 0], pending[np.uintp(waiting), 1] = start, end
            waiting += int(end - start > 2)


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
def _order_three(keys: _Keys, order: _Rows, low: int, high: int) -> None:
    """Order a span's first, middle and last rows. Of two rows, the middle one is the first."""
    first, middle, last = np.uintp(low), np.uintp((low + high) >> 1), np.uintp(high)
    one, two = _in_order(
        (keys[first], int(np.intp(order[first]))), (keys[middle], int(np.intp(order[middle])))
    )
    one, three = _in_order(one, (keys[last], int(np.intp(order[last]))))
    two, three = _in_order(two, three)
    (keys[middle], order[middle]), (keys[last], order[last]), (keys[first], order[first]) = two, three, one


@inlined
def _in_order(one: _Entry, other: _Entry) -> tuple[_Entry, _Entry]:
    """Two keys with their rows. Arithmetic in place of a test leaves the processor nothing to guess."""
    shift = (other[1] - one[1]) * int(one[0] > other[0])
    return (min(one[0], other[0]), one[1] + shift), (max(one[0], other[0]), other[1] - shift)


@inlined
def _swap(keys: _Keys, order: _Rows, first: int, second: int) -> None:
    one, other = np.uintp(first), np.uintp(second)
    keys[one], keys[other] = keys[other], keys[one]
    order[one], order[other] = order[other], order[one]
