"""Training data with each value replaced by its rank, which is all that the search for a cut looks at."""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.machine_words import bits_of_float, shift_down
from arfftools_native.runtime.threads import parallel_map, thread_count
from arfftools_native.sample import Positions

# The fields of `Columns.about`. A nominal feature's levels are its labels, and a numeric one's are its
# distinct values, which `Columns.values` holds in order from FIRST_VALUE on. GAPS counts missing values.
POSITION, IS_NOMINAL, LEVELS, GAPS, FIRST_VALUE = range(5)

_CELLS_PER_BLOCK = 1_000_000
_CELLS_WORTH_THREADS = 60_000
_GOLDEN_RATIO = 0x9E3779B97F4A7C15 - 2**64
_NO_RANK = 0xFFFFFFFF


class Columns(NamedTuple):
    """`ranks[feature, row]` is a level, or the number of levels if the value is missing.

    `has_gap` marks the rows that lack any value, and is empty if none does. `targets` holds each row's label
    or number. `classes` is 0 for a numeric class.
    """

    ranks: Positions
    about: Indices
    values: Floats
    has_gap: Flags
    targets: Floats
    classes: int


def ranked(values: Floats, arity: Indices, features: Indices, targets: Floats, classes: int) -> Columns:
    """The columns of `values` that are `features`. `arity` is each column's number of labels, or 0."""
    rows, count = len(values), len(features)
    ranks, about = np.empty((count, rows), np.uint32), np.zeros((count, 5), np.intp)
    about[:, POSITION], about[:, LEVELS] = features, arity[features]
    about[:, IS_NOMINAL] = about[:, LEVELS] > 0
    parts = thread_count() if ranks.size > _CELLS_WORTH_THREADS else 1
    width = max(1, min(math.ceil(count / parts), _CELLS_PER_BLOCK // max(rows, 1)))
    distinct = np.empty(ranks.size)  # Only the start of each block's part is used, and takes memory.

    def rank_block(first: int) -> None:
        block, room = slice(first, first + width), distinct[first * rows : (first + width) * rows]
        _rank_block(values, ranks[block], about[block], room, ranks.size)
        about[block, FIRST_VALUE] += first * rows

    list(parallel_map(rank_block, range(0, count, width)))
    gappy = about[:, GAPS].nonzero()[0]
    has_gap = (ranks[gappy] == about[gappy, LEVELS, None].astype(np.uint32)).any(axis=0)
    return Columns(ranks, about, distinct, has_gap if len(gappy) else has_gap[:0], targets, classes)


def _rank_block(values: Floats, ranks: Positions, about: Indices, distinct: Floats, cells: int) -> None:
    """Fill in `ranks`, `about` and the `distinct` values. Only those are sorted."""
    slots, table = np.empty(len(values), np.uint32), np.zeros(1 << (2 * len(values)).bit_length(), np.uint32)
    order = np.empty(_number.sized(2.5 * cells)(values, ranks, about, table, slots, distinct), np.uint32)
    for start, size in about[about[:, IS_NOMINAL] == 0][:, [FIRST_VALUE, LEVELS]].tolist():
        own = distinct[start : start + size]
        order[start : start + size] = rising = own.argsort()
        own[:] = own[rising]
    if not about[:, IS_NOMINAL].all():
        _renumber.sized(0.5 * cells)(ranks, about, order, slots)


@bare_kernel
def _number(
    values: Floats, ranks: Positions, about: Indices, table: Positions, slots: Positions, distinct: Floats
) -> int:
    """Number each column's values in the order of their first rows, with a hash table that starts empty."""
    total, mask, shift = 0, len(table) - 1, 64 - int(math.log2(len(table)) + 0.5)
    for feature in range(len(ranks)):
        column, numbers, seen = values[:, about[feature, POSITION]], ranks[feature], distinct[total:]
        labels, count, gaps = about[feature, LEVELS], 0, 0
        for row in range(len(column)):
            value = column[row] + 0.0  # Minus zero becomes zero.
            if value != value:
                numbers[row] = labels if labels else _NO_RANK
                gaps += 1
            elif labels:
                numbers[row] = int(value)
            else:
                bits = bits_of_float(value)
                slot = np.uintp(shift_down((bits ^ shift_down(bits, 32)) * _GOLDEN_RATIO, shift))
                while table[slot] and seen[np.uintp(table[slot] - 1)] != value:
                    slot = np.uintp((int(np.intp(slot)) + 1) & mask)
                if not table[slot]:
                    seen[count], slots[count] = value, slot
                    count += 1
                    table[slot] = count
                numbers[row] = table[slot] - 1
        for number in range(count):
            table[slots[number]] = 0
        about[feature, LEVELS], about[feature, GAPS] = labels + count, gaps
        about[feature, FIRST_VALUE], total = total, total + count
    return total


@bare_kernel
def _renumber(ranks: Positions, about: Indices, order: Positions, rank_of: Positions) -> None:
    for feature in range(len(ranks)):
        if not about[feature, IS_NOMINAL]:
            levels, numbers = about[feature, LEVELS], ranks[feature]
            for rank in range(levels):
                rank_of[order[about[feature, FIRST_VALUE] + rank]] = rank
            for row in range(len(numbers)):
                numbers[row] = levels if numbers[row] == _NO_RANK else rank_of[numbers[row]]


@inlined
def value_at(columns: Columns, feature: int, rank: int) -> float:
    """The value of a numeric feature that has this rank."""
    value: float = columns.values[columns.about[feature, FIRST_VALUE] + rank]
    return value
