"""One step of SMO: optimising the multipliers of two rows, and updating the errors of the free rows."""

import numpy as np

from arfftools_native.functions.dot_products import is_dense
from arfftools_native.functions.smo.machine import (
    ROUNDING,
    ROWS_PER_WORD,
    Machine,
    close_product_holes,
    free_products,
    output,
    to_kernel_values,
)
from arfftools_native.functions.smo.members import close_holes, has_many_holes, join, leave, row_product
from arfftools_native.functions.smo.similarity import (
    announce,
    before_exp,
    count_requests,
    is_linear,
    request,
)
from arfftools_native.runtime.allocation_free import bare_subkernel, inlined
from arfftools_native.runtime.interruption import spend
from arfftools_native.runtime.machine_words import float_at, int_at, set_float
from arfftools_native.runtime.vectors import (
    LANES,
    VECTOR,
    greatest,
    least,
    partial_vector_at,
    put,
    vector_at,
    vector_of,
    where,
)
from arfftools_native.weka.java_math import java_exp


@inlined
def _is_free(machine: Machine, row: int) -> bool:
    return 0 < float_at(machine.multipliers, row) < float_at(machine.bounds, row)


@inlined
def may_rise(machine: Machine, row: int) -> bool:
    """For a row that is not free."""
    return (float_at(machine.signs, row) > 0) == (float_at(machine.multipliers, row) == 0)


@inlined
def _error(machine: Machine, row: int) -> float:
    slot = int_at(machine.lists.free.slots, row)
    return float_at(machine.errors, row) if slot < 0 else float_at(machine.lists.free.values, slot)


@inlined
def take_step(
    machine: Machine, one: int, two: int, epsilon: float
) -> tuple[bool, tuple[float, int, float, int]]:
    """Optimise the multipliers of two rows. Returns whether they moved and, if so, the new extremes."""
    y1, y2 = float_at(machine.signs, one), float_at(machine.signs, two)
    a1, a2 = float_at(machine.multipliers, one), float_at(machine.multipliers, two)
    c1, c2 = float_at(machine.bounds, one), float_at(machine.bounds, two)
    e1, e2, s, no_step = _error(machine, one), _error(machine, two), y1 * y2, (False, (0.0, 0, 0.0, 0))
    lowest, highest = (
        (max(0.0, a2 - a1), min(c2, c1 + a2 - a1)) if s < 0 else (max(0.0, a1 + a2 - c1), min(c2, a1 + a2))
    )
    if lowest >= highest:
        return no_step
    k11, k12, k22, is_turned = _own_kernel_values(machine, one, two)
    eta = 2 * k12 - k11 - k22
    if eta < 0:
        new2 = min(max(a2 - y2 * (e1 - e2) / eta, lowest), highest)
    else:
        new2 = _better_end(machine, one, two, (k11, k12, k22), (lowest, highest), epsilon)
    if not abs(new2 - a2) >= epsilon * (new2 + a2 + epsilon):
        return no_step
    new1 = min(max(a1 + s * (a2 - new2), 0.0), c1)
    m1, m2 = y1 * (new1 - a1), y2 * (new2 - a2)
    for row, multiplier, error, move in ((one, new1, e1, m1), (two, new2, e2, m2)):
        _set_multiplier(machine, row, multiplier, error, move)
    straight = m1 * m1 * k11 + m2 * m2 * k22
    machine.travel.total[0] += np.sqrt(straight * (1 + ROUNDING) + 2 * m1 * m2 * k12)
    e1, e2 = e1 + (m1 * k11 + m2 * k12), e2 + (m1 * k12 + m2 * k22)
    up, up_row, low, low_row = _move_errors(machine, one, two, m1, m2, is_turned)
    for row, error in ((one, e1), (two, e2)):
        if not _is_free(machine, row):
            if int_at(machine.lists.free.slots, row) >= 0:
                _unlist_free(machine, row)
            set_float(machine.errors, row, error)
            set_float(machine.travel.at_visit, row, -np.inf)
            if may_rise(machine, row):
                up, up_row = (error, row) if error < up else (up, up_row)
            else:
                low, low_row = (error, row) if error > low else (low, low_row)
    return True, (up, up_row, low, low_row)


@inlined
def _own_kernel_values(machine: Machine, one: int, two: int) -> tuple[float, float, float, bool]:
    """k(one, one), k(one, two), k(two, two), and whether the cache reversed the second of those."""
    kernel, (store, side, known, _), is_turned = machine.kernel, machine.products, False
    slot1, slot2 = int_at(machine.lists.free.slots, one), int_at(machine.lists.free.slots, two)
    if 0 <= slot1 < side and 0 <= slot2 < int_at(known, slot1):
        product = float_at(store, slot1 * side + slot2)
    else:
        product = row_product(machine.points, one, two)
    if machine.replays:
        for first, second in ((one, one), (one, two), (two, two)):
            is_reversed, is_missed = request(machine.cache, first, second)
            is_turned |= is_reversed
            count_requests(machine.cache, 1, is_missed)
    length1, length2 = float_at(machine.lengths, one), float_at(machine.lengths, two)
    k12 = before_exp(kernel, product, length2 if is_turned else length1, length1 if is_turned else length2)
    if kernel.is_radial:
        return 1.0, java_exp(k12), 1.0, is_turned
    return (
        before_exp(kernel, length1, length1, length1),
        k12,
        before_exp(kernel, length2, length2, length2),
        is_turned,
    )


@bare_subkernel
def _better_end(
    machine: Machine,
    one: int,
    two: int,
    values: tuple[float, float, float],
    ends: tuple[float, float],
    epsilon: float,
) -> float:
    """Where the objective has no peak between the ends, as for two equal rows."""
    (k11, k12, k22), y1, y2 = values, machine.signs[one], machine.signs[two]
    a1, a2, s = machine.multipliers[one], machine.multipliers[two], y1 * y2
    v1 = output(machine, one) - y1 * a1 * k11 - y2 * a2 * k12
    v2 = output(machine, two) - y1 * a1 * k12 - y2 * a2 * k22
    low_score = high_score = 0.0
    for z in ends:
        g = a1 + s * a2 - s * z
        score = g + z - 0.5 * k11 * g * g - 0.5 * k22 * z * z - s * k12 * g * z - y1 * g * v1 - y2 * z * v2
        low_score, high_score = high_score, score
    return (
        ends[0] if low_score > high_score + epsilon else ends[1] if low_score < high_score - epsilon else a2
    )


@inlined
def _set_multiplier(machine: Machine, row: int, multiplier: float, error: float, move: float) -> None:
    """And bring the lists, or the weights of a linear machine, into line."""
    points, weights = machine.points, machine.weights
    set_float(machine.multipliers, row, multiplier)
    slot = int_at(machine.lists.free.slots, row)
    if not _is_free(machine, row):
        if slot >= 0:  # It keeps its slot until the step is done, for the sake of its products.
            set_float(machine.lists.free.values, slot, np.nan)
    elif slot < 0:
        machine.lists.free_bits[row // ROWS_PER_WORD] ^= 1 << row % ROWS_PER_WORD
        join(machine.lists.free, points, row, error, float_at(machine.lengths, row))
    if not is_linear(machine.kernel):
        _list_support(machine, row, multiplier)
    elif is_dense(points):
        for at in range(0, points.width, VECTOR):
            cells = partial_vector_at(points.data, row * points.width + at, points.width - at)
            put(weights, at, vector_at(weights, at) + move * cells)
    else:
        for entry in range(int_at(points.indptr, row), int_at(points.indptr, row + 1)):
            column = points.indices[np.uintp(entry)]
            set_float(weights, column, float_at(weights, column) + move * float_at(points.data, entry))


@inlined
def _unlist_free(machine: Machine, row: int) -> None:
    free, points = machine.lists.free, machine.points
    machine.lists.free_bits[row // ROWS_PER_WORD] ^= 1 << row % ROWS_PER_WORD
    leave(free, points, row)
    if has_many_holes(free, 4):
        close_product_holes(machine.products, free.rows, free.counts[0])
        close_holes(free, points)


@bare_subkernel
def _list_support(machine: Machine, row: int, multiplier: float) -> None:
    supports, points = machine.lists.supports, machine.points
    if multiplier > 0:
        if supports.slots[row] < 0:
            join(supports, points, row, multiplier, machine.lengths[row])
        supports.values[supports.slots[row]] = machine.signs[row] * multiplier
    elif supports.slots[row] >= 0:
        leave(supports, points, row)
        if has_many_holes(supports, 32):
            close_holes(supports, points)


@inlined
def _move_errors(
    machine: Machine, one: int, two: int, m1: float, m2: float, is_turned: bool
) -> tuple[float, int, float, int]:
    """Update the errors of the free rows. Returns the least and the greatest, each with its newest row."""
    free, store = machine.lists.free, machine.products.store
    used, first, second = int_at(free.counts, 0), 0, 0
    if machine.replays:
        _replay_requests(machine, one, two, is_turned)
    for spare, row in ((0, one), (1, two)):
        first, second = second, free_products(machine, row, spare)
        if not is_linear(machine.kernel):
            length = float_at(machine.lengths, row)
            second = to_kernel_values(
                machine.kernel, machine.products, free.lengths, used, length, second, spare
            )
    ups, lows, up_slots, low_slots = vector_of(np.inf), vector_of(-np.inf), vector_of(-1.0), vector_of(-1.0)
    slots = vector_at(LANES, 0)
    for slot in range(0, used, VECTOR):
        errors = vector_at(free.values, slot) + (
            m1 * vector_at(store, first + slot) + m2 * vector_at(store, second + slot)
        )
        put(free.values, slot, errors)
        up_slots, low_slots = where(errors <= ups, slots, up_slots), where(errors >= lows, slots, low_slots)
        ups, lows, slots = (
            where(errors < ups, errors, ups),
            where(errors > lows, errors, lows),
            slots + VECTOR,
        )
    spend(machine.meter, 4 * used)
    up, low = least(ups), greatest(lows)
    up_slot, low_slot = (
        int(greatest(where(ups == up, up_slots, -1.0))),
        int(greatest(where(lows == low, low_slots, -1.0))),
    )
    if up_slot < 0:
        return up, -1, low, -1
    return up, int_at(free.rows, up_slot), low, int_at(free.rows, low_slot)


@bare_subkernel
def _replay_requests(machine: Machine, one: int, two: int, is_turned: bool) -> None:
    """Weka asks for the kernel of each row of the step with every other free row."""
    free, cache, reversals = machine.lists.free, machine.cache, machine.products.reversals
    second, requests, misses = len(reversals) // 2, 0, 0
    for slot in range(free.counts[0] - 1, -1, -1):
        announce(cache, one, free.rows, slot)
        announce(cache, two, free.rows, slot)
        row = int_at(free.rows, slot)
        if (row == one) | (row == two):
            set_float(reversals, slot, np.float64(is_turned))
            set_float(reversals, second + slot, np.float64(not is_turned))
        elif row >= 0:
            turns_one, misses_one = request(cache, one, row)
            turns_two, misses_two = request(cache, two, row)
            set_float(reversals, slot, np.float64(turns_one))
            set_float(reversals, second + slot, np.float64(turns_two))
            requests, misses = requests + 2, misses + misses_one + misses_two
    count_requests(cache, requests, misses)
