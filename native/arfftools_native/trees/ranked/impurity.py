"""The tables by which trees judge a test, and squared error, added up in Weka's order.

A table has a row per branch. Its columns are the weights of the classes or, for a numeric class, the sums
named below. Classes that a node lacks may be left out, as they would add only zeros.
"""

import numpy as np

from arfftools_native.arrays import Floats
from arfftools_native.runtime.allocation_free import bare_subkernel, inlined
from arfftools_native.runtime.machine_words import bits_of_float, float_from_bits
from arfftools_native.weka.entropy import LN2

# Of y * w, y * y * w and w. Only a row's own terms have MOVED_SQUARES, which is rounded as y * (y * w).
SUM, SQUARES, WEIGHT, MOVED_SQUARES = range(4)
Sums = tuple[float, float, float]
# As a share of the sum of squares, far more than rounding can change a squared error if weights are whole.
ROUNDING = 1e-9

_MIDDLES = 1 + (np.arange(256) + 0.5) / 256
_RECIPROCALS, _LOGARITHMS = 1 / _MIDDLES, np.log(_MIDDLES)


@inlined
def rough_x_log_x(x: float) -> float:
    """Within 3e-9 x of the truth, for x >= 0, and negligible for what subtraction leaves of a zero."""
    bits = bits_of_float(abs(x))
    entry, fraction = (bits >> 44) & 255, float_from_bits(bits & ((1 << 52) - 1) | 1023 << 52)
    rest = fraction * _RECIPROCALS[entry] - 1
    return float(x * (((bits >> 52) - 1023) * LN2 + _LOGARITHMS[entry] + rest * (1 - 0.5 * rest)))


@inlined
def squared_error(total: float, squares: float, weight: float) -> float:
    """Around the mean, or 0 without weight."""
    return squares - total * total / weight if weight > 0 else 0.0


@inlined
def error_after(table: Floats, branches: int) -> float:
    """The branches' squared errors together."""
    error = 0.0
    for branch in range(branches):
        error += squared_error(table[branch, SUM], table[branch, SQUARES], table[branch, WEIGHT])
    return error


@inlined
def row_total(table: Floats, row: int, width: int) -> float:
    total = 0.0
    for column in range(width):
        total += table[row, column]
    return total


@bare_subkernel
def clear(table: Floats, rows: int, width: int) -> None:
    for column in range(width):  # In this order the compiler makes no call to memset for a few numbers.
        for row in range(rows):
            table[row, column] = 0.0


@bare_subkernel
def copy_rows(source: Floats, start: int, target: Floats, at: int, rows: int, width: int) -> None:
    for column in range(width):
        for row in range(rows):
            target[at + row, column] = source[start + row, column]
