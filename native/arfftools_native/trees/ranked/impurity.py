"""Entropy and squared error, added up in Weka's order, since their last digits decide ties.

A table has a row per branch. Its columns are the weights of the classes or, for a numeric class, the sums
named below. Classes that a node lacks may be left out, as they would add only zeros.
"""

import functools
import math

import numpy as np

from arfftools_native.arrays import Floats
from arfftools_native.runtime.allocation_free import bare_subkernel, inlined, outlined
from arfftools_native.runtime.machine_words import bits_of_float, float_from_bits
from arfftools_native.weka.java_math import java_log, java_logs
from arfftools_native.weka.tolerance import TOLERANCE

# Of y * w, y * y * w and w. Only a row's own terms have MOVED_SQUARES, which is rounded as y * (y * w).
SUM, SQUARES, WEIGHT, MOVED_SQUARES = range(4)
Sums = tuple[float, float, float]
LN2 = math.log(2)
# As a share of the sum of squares, far more than rounding can change a squared error if weights are whole.
ROUNDING = 1e-9

_MIDDLES = 1 + (np.arange(256) + 0.5) / 256
_RECIPROCALS, _LOGARITHMS = 1 / _MIDDLES, np.log(_MIDDLES)


def x_log_x_table(largest: int) -> Floats:
    """x ln x for the whole numbers up to `largest`, and some more."""
    return _x_log_x_table(max(6, largest.bit_length()))


@functools.lru_cache(4)
def _x_log_x_table(bits: int) -> Floats:
    numbers = np.arange(2.0**bits)
    numbers[0] = 1
    numbers *= java_logs(numbers)
    return numbers


@bare_subkernel
def x_log_x(x: float, x_logs: Floats) -> float:
    """With 0 for x <= 0. `x_logs` is an `x_log_x_table`."""
    if not x > 0:
        return 0.0
    return float(x_logs[int(x)]) if x < len(x_logs) and x == int(x) else _unlisted_x_log_x(x)


@outlined
def _unlisted_x_log_x(x: float) -> float:
    return x * java_log(x)


@inlined
def rough_x_log_x(x: float) -> float:
    """Within 3e-9 x of the truth, for x >= 0, and negligible for what subtraction leaves of a zero."""
    bits = bits_of_float(abs(x))
    entry, fraction = (bits >> 44) & 255, float_from_bits(bits & ((1 << 52) - 1) | 1023 << 52)
    rest = fraction * _RECIPROCALS[entry] - 1
    return float(x * (((bits >> 52) - 1023) * LN2 + _LOGARITHMS[entry] + rest * (1 - 0.5 * rest)))


@bare_subkernel
def entropy_before(table: Floats, branches: int, classes: int, x_logs: Floats) -> float:
    """In bits, of all branches together."""
    running = total = 0.0
    for label in range(classes):
        weight = 0.0
        for branch in range(branches):
            weight += table[branch, label]
        running -= x_log_x(weight, x_logs)
        total += weight
    return (running + x_log_x(total, x_logs)) / (total * LN2) if abs(total) >= TOLERANCE else 0.0


@bare_subkernel
def entropy_after(table: Floats, branches: int, classes: int, x_logs: Floats) -> float:
    """In bits, the weighted mean of the branches'."""
    running = total = 0.0
    for branch in range(branches):
        weight = 0.0
        for label in range(classes):
            if table[branch, label] != 0:
                running += x_log_x(table[branch, label], x_logs)
                weight += table[branch, label]
        running -= x_log_x(weight, x_logs)
        total += weight
    return -running / (total * LN2) if abs(total) >= TOLERANCE else 0.0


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
