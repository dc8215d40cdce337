"""The order in which Weka's sort leaves rows.

That sort is not stable, and Weka adds weights in the order that it leaves. The last digit of such a sum
decides exact ties and the rounding of printed numbers, so matching Weka there means making the same swaps.
"""

import math

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel, inlined
from arfftools_native.sample import Positions

# Spans waiting to be sorted. The shorter side goes first, so this many serve for any array.
PENDING_SHAPE = (64, 2)
CELLS_CHEAP_TO_SORT = 5_000
MISSING_KEY = float(np.finfo(np.float64).max)
_Rows = Indices | Positions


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
def sort_by_keys(keys: Floats, order: _Rows, pending: Indices) -> None:
    """Sort `order` and its `keys`, none of which is NaN, in place: a quicksort around the median of three."""
    pending[0, 0], pending[0, 1] = 0, len(order) - 1
    waiting = 1
    while waiting:
        waiting -= 1
        low, high = pending[waiting, 0], pending[waiting, 1]
        while high - low > 2:
            pivot = _partition(keys, order, low, high)
            if pivot - low < high - pivot:
                pending[waiting, 0], pending[waiting, 1], high = pivot + 1, high, pivot - 1
            else:
                pending[waiting, 0], pending[waiting, 1], low = low, pivot - 1, pivot + 1
            waiting += 1
        if high > low:
            _order_three(keys, order, low, (low + high) // 2, high)


@inlined
def _partition(keys: Floats, order: _Rows, low: int, high: int) -> int:
    middle = (low + high) // 2
    _order_three(keys, order, low, middle, high)
    _swap(keys, order, middle, high - 1)
    pivot, up, down = keys[high - 1], low + 1, high - 2
    while True:
        while keys[up] < pivot:
            up += 1
        while keys[down] > pivot:
            down -= 1
        if up >= down:
            _swap(keys, order, up, high - 1)
            return up
        _swap(keys, order, up, down)
        up, down = up + 1, down - 1


@bare_subkernel
def _order_three(keys: Floats, order: _Rows, low: int, middle: int, high: int) -> None:
    if keys[low] > keys[middle]:
        _swap(keys, order, low, middle)
    if keys[low] > keys[high]:
        _swap(keys, order, low, high)
    if keys[middle] > keys[high]:
        _swap(keys, order, middle, high)


@inlined
def _swap(keys: Floats, order: _Rows, first: int, second: int) -> None:
    keys[first], keys[second] = keys[second], keys[first]
    order[first], order[second] = order[second], order[first]
