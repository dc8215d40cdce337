"""Entropy with Java's logarithm, added up in Weka's order, since its last digits decide ties.

A table has a row for each branch and a column for each class.
"""

import functools
import math

import numpy as np

from arfftools_native.arrays import Floats
from arfftools_native.runtime.allocation_free import bare_subkernel, outlined
from arfftools_native.weka.java_math import java_log, java_logs
from arfftools_native.weka.tolerance import TOLERANCE

LN2 = math.log(2)


def x_log_xs(counts: Floats) -> Floats:
    """x ln x of each count, with 0 for 0."""
    return counts * java_logs(np.where(counts > 0, counts, 1.0))


def x_log_x_table(largest: int) -> Floats:
    """x ln x for the whole numbers up to `largest`, and some more."""
    return _x_log_x_table(max(6, largest.bit_length()))


@functools.lru_cache(4)
def _x_log_x_table(bits: int) -> Floats:
    return x_log_xs(np.arange(2.0**bits))


@bare_subkernel
def x_log_x(x: float, x_logs: Floats) -> float:
    """With 0 for x <= 0. `x_logs` is an `x_log_x_table`."""
    if not x > 0:
        return 0.0
    return float(x_logs[np.uintp(int(x))]) if x < len(x_logs) and x == int(x) else _unlisted_x_log_x(x)


@outlined
def _unlisted_x_log_x(x: float) -> float:
    return x * java_log(x)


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
