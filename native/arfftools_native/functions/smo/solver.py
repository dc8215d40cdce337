"""Platt's sequential minimal optimisation (1998), with the two thresholds of Keerthi and others (2001).

Rounding breaks the ties between rows, so one changed bit sends the search another way. Every formula here
keeps Weka's order of operations, and every list is walked from its newest member.
"""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.columns.statistics import Rows
from arfftools_native.functions.smo.machine import (
    ROWS_PER_WORD,
    Machine,
    new_machine,
    output,
    replay_output,
    uncertainty,
)
from arfftools_native.functions.smo.members import row_product
from arfftools_native.functions.smo.similarity import (
    NO_CACHE,
    Similarity,
    before_exp,
    evaluations_and_hits,
    is_linear,
    new_cache,
)
from arfftools_native.functions.smo.step import may_rise, take_step
from arfftools_native.runtime.allocation_free import bare_subkernel, inlined, long_kernel
from arfftools_native.runtime.interruption import spend
from arfftools_native.runtime.machine_words import float_at, int_at, set_float, trailing_zeros
from arfftools_native.runtime.vectors import VECTOR


class Settings(NamedTuple):
    kernel: Similarity
    buckets: int  # Of Weka's cache.
    tolerance: float
    epsilon: float


class Solution(NamedTuple):
    """A row's output is a sum of products with `weights`, less the `bias`.

    They multiply its inputs if the kernel is linear, and otherwise its kernel values with the `supports`.
    """

    weights: Floats
    supports: Indices
    bias: float
    counts: tuple[int, int]  # Weka's kernel evaluations and cache hits, if they were counted.


def solve(points: Rows, signs: Floats, bounds: Floats, settings: Settings, *, counts: bool) -> Solution:
    """Separate the rows of sign 1 from those of sign -1, which must both occur.

    Counting slows all kernels but the radial one, which always counts. The bias is not finite on overflow.
    """
    kernel, replays = settings.kernel, counts or settings.kernel.is_radial
    cache = new_cache(len(signs), settings.buckets if replays else NO_CACHE)
    machine = new_machine(points, kernel, signs, bounds, cache, replays=replays)
    last, backwards = len(signs) - 1, signs[::-1]
    run = _optimise.sized(len(signs) * (1000 + len(points.data) / 8))
    bias = run(
        machine,
        last - int(backwards.argmax()),
        last - int(backwards.argmin()),
        settings.tolerance,
        settings.epsilon,
    )
    if is_linear(kernel):
        return Solution(
            machine.weights[: points.width], np.empty(0, np.intp), bias, evaluations_and_hits(cache)
        )
    rows = machine.lists.supports.rows[: machine.lists.supports.counts[0]][::-1]
    rows = rows[rows >= 0]
    return Solution((signs * machine.multipliers)[rows], rows, bias, evaluations_and_hits(cache))


@long_kernel
def _optimise(machine: Machine, up_row: int, low_row: int, tolerance: float, epsilon: float) -> float:
    """`up` is the least error of rows whose output may rise, and `low` the greatest where it may fall."""
    count, free, up, low, visits_all = len(machine.signs), machine.lists.free, -1.0, 1.0, True
    travel, departed = machine.travel, 0.0
    for row in range(count):
        machine.lengths[row] = length = row_product(machine.points, row, row)
        travel.reach[row] = (
            1.0 if machine.kernel.is_radial else np.sqrt(before_exp(machine.kernel, length, length, length))
        )
    while True:
        row, has_stepped = -1, False
        while True:
            row = row + 1 if visits_all else _next_free(machine.lists.free_bits, row + 1)
            if row >= count:
                break
            partner, slot = -1, int_at(free.slots, row)
            if slot >= 0:
                error = float_at(free.values, slot)
                if low - error > 2 * tolerance or error - up > 2 * tolerance:
                    partner = low_row if low - error > error - up else up_row
            elif (
                row != up_row
                and row != low_row
                and _is_settled(machine, row, min(low, up + 2 * tolerance), max(up, low - 2 * tolerance))
            ):
                if machine.replays and not is_linear(machine.kernel):
                    replay_output(machine.cache, machine.lists.supports, row, machine.products.reversals)
            else:
                error = output(machine, row) - float_at(machine.signs, row)
                set_float(machine.errors, row, error)
                set_float(travel.at_visit, row, float_at(travel.total, 0))
                if may_rise(machine, row):
                    up, up_row = (error, row) if error < up else (up, up_row)
                    partner = low_row if low - error > 2 * tolerance else -1
                else:
                    low, low_row = (error, row) if error > low else (low, low_row)
                    partner = up_row if error - up > 2 * tolerance else -1
            if partner >= 0 and partner != row:
                is_taken, extremes = take_step(machine, partner, row, epsilon)
                if is_taken:
                    has_stepped, (up, up_row, low, low_row) = True, extremes
                    if min(up_row, low_row) < 0:
                        return np.nan
            spend(
                machine.meter, 8 + machine.points.width // VECTOR + int_at(machine.lists.supports.counts, 0)
            )
            if not visits_all and up > low - 2 * tolerance:
                has_stepped = False
                break
        if visits_all and not has_stepped:
            return (low + up) / 2
        if is_linear(machine.kernel) and (visits_all or not has_stepped):
            # Steps among free rows go to and fro, so the straight way from their start is a far closer bound.
            distance = _distance_since_departure(machine.weights, travel.departure)
            departed = travel.total[0] = travel.total[0] if visits_all else departed + distance
        visits_all = not has_stepped


@inlined
def _is_settled(machine: Machine, row: int, ceiling: float, floor: float) -> bool:
    """Whether a row that is not free is sure to be neither a new extreme nor a reason for a step."""
    error, doubt = float_at(machine.errors, row), uncertainty(machine, row)
    return (error - floor if may_rise(machine, row) else ceiling - error) > doubt


@bare_subkernel
def _distance_since_departure(weights: Floats, departure: Floats) -> float:
    """And depart anew."""
    total = 0.0
    for column in range(len(weights)):
        gap = weights[column] - departure[column]
        total += gap * gap
        departure[column] = weights[column]
    return float(np.sqrt(total))


@inlined
def _next_free(bits: Indices, start: int) -> int:
    """The first free row from `start` on, or a number past the last row."""
    for word in range(start // ROWS_PER_WORD, len(bits)):
        rest = int_at(bits, word) & (-1 << max(start - word * ROWS_PER_WORD, 0))
        if rest:
            return word * ROWS_PER_WORD + trailing_zeros(rest)
    return len(bits) * ROWS_PER_WORD
