"""A machine in training, and the sums over its rows that each step needs.

*Free* rows have a multiplier strictly between 0 and their bound, and *supports* have one above 0. Most steps
are between two free rows, so the products of free rows with each other are kept.
"""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.columns.statistics import Rows
from arfftools_native.functions.dot_products import plain_product
from arfftools_native.functions.smo.members import Members, member_products, new_members, slots_for
from arfftools_native.functions.smo.similarity import (
    Cache,
    Similarity,
    announce,
    before_exp,
    count_requests,
    is_linear,
    request,
)
from arfftools_native.runtime.allocation_free import bare_subkernel, inlined
from arfftools_native.runtime.interruption import spend, work_meter
from arfftools_native.runtime.machine_words import float_at, int_at, set_float
from arfftools_native.runtime.vectors import (
    VECTOR,
    aligned_empty,
    aligned_zeros,
    padded,
    put,
    vector_at,
    vector_of,
    where,
)
from arfftools_native.weka.java_math import exp_in_place

ROWS_PER_WORD = 32
ROUNDING = 1e-7  # Far more than rounding can add to a bound.

# Their products take 32 MB; with more free rows, all are worked out afresh. A power of two would make the
# cells of a column compete for one place in the processor's cache.
_MOST_KEPT_SLOTS = 2016


class Lists(NamedTuple):
    """The free rows with their errors, and the supports with their signed multipliers."""

    free: Members
    free_bits: Indices
    supports: Members


class Products(NamedTuple):
    """`store` has `side` rows of `side` products, each `known` up to a point, and then two spare rows."""

    store: Floats
    side: int
    known: Indices
    reversals: Floats  # For the two spare rows: 1 where Weka's cache gives the kernel in the other order.


class Travel(NamedTuple):
    """A bound on how far the machine has moved, which saves most visits to rows far from the margin."""

    total: Floats  # One number.
    at_visit: Floats  # The total when each row's error was worked out, or minus infinity.
    reach: Floats  # How much each row's error can change for a move of 1.
    departure: Floats  # The weights when the present passes over free rows began.


class Machine(NamedTuple):
    points: Rows
    kernel: Similarity
    signs: Floats
    bounds: Floats
    multipliers: Floats
    errors: Floats  # Of rows that are not free, as last worked out.
    lengths: Floats
    lists: Lists
    products: Products
    weights: Floats  # Of a linear machine.
    travel: Travel
    cache: Cache
    replays: bool
    meter: Indices


def new_machine(
    points: Rows, kernel: Similarity, signs: Floats, bounds: Floats, cache: Cache, *, replays: bool
) -> Machine:
    count, room, has_plane = len(signs), slots_for(len(signs)), is_linear(kernel)
    side, bits = min(room, _MOST_KEPT_SLOTS), np.zeros(count // ROWS_PER_WORD + 1, np.intp)
    lists = Lists(new_members(points, room, np.nan), bits, new_members(points, 0 if has_plane else room, 0.0))
    products = Products(
        aligned_empty(side * side + 2 * room), side, np.zeros(room, np.intp), np.zeros(2 * room)
    )
    weights = aligned_zeros(padded(points.width, VECTOR) * has_plane)
    travel = Travel(np.zeros(1), np.full(count, -np.inf), np.empty(count), np.zeros_like(weights))
    multipliers, errors, lengths = np.zeros(count), -signs, np.empty(count)
    return Machine(
        points,
        kernel,
        signs,
        bounds,
        multipliers,
        errors,
        lengths,
        lists,
        products,
        weights,
        travel,
        cache,
        replays,
        work_meter(),
    )


@inlined
def output(machine: Machine, row: int) -> float:
    """The machine's present output for one of its rows, without the bias."""
    if is_linear(machine.kernel):
        return plain_product(machine.weights, 0 * row, machine.points, row)
    return _sum_over_supports(machine, row)


@inlined
def uncertainty(machine: Machine, row: int) -> float:
    """The most by which a row's stored error can differ from the one that `output` would give now."""
    total, at_visit, reach, _ = machine.travel
    return float_at(reach, row) * (float_at(total, 0) * (1 + ROUNDING) - float_at(at_visit, row)) + ROUNDING


@bare_subkernel
def replay_output(cache: Cache, supports: Members, row: int, reversals: Floats) -> None:
    """Ask for the kernel of a row with each support."""
    misses = 0
    for slot in range(supports.counts[0] - 1, -1, -1):
        announce(cache, row, supports.rows, slot)
        if int_at(supports.rows, slot) >= 0:
            is_turned, is_missed = request(cache, row, int_at(supports.rows, slot))
            set_float(reversals, slot, np.float64(is_turned))
            misses += is_missed
    count_requests(cache, supports.counts[0] - supports.counts[1], misses)


@bare_subkernel
def _sum_over_supports(machine: Machine, row: int) -> float:
    supports, (store, side, _, reversals) = machine.lists.supports, machine.products
    used, at, total = supports.counts[0], side * side, 0.0
    member_products(supports, machine.points, row, 0 * row, store, at)
    if machine.replays:
        replay_output(machine.cache, supports, row, reversals)
    to_kernel_values(
        machine.kernel, machine.products, supports.lengths, used, machine.lengths[row], at, 0 * row
    )
    for slot in range(used - 1, -1, -1):
        total += float_at(supports.values, slot) * float_at(store, at + slot)
    spend(machine.meter, used * (machine.points.width // VECTOR))
    return total


@inlined
def free_products(machine: Machine, row: int, spare: int) -> int:
    """Where in the store the products of `row` with the free rows are. They may be put in a spare row."""
    free, (store, side, known, _) = machine.lists.free, machine.products
    used, slot = int_at(free.counts, 0), int_at(free.slots, row)
    at, start = side * side + spare * len(known), 0
    if slot >= 0 and used <= side:
        at, start = slot * side, int_at(known, slot)
        known[slot] = used
    if start < used:
        member_products(free, machine.points, row, start, store, at)
        for older in range(slot if start == 0 and used <= side else 0):  # Spare them working it out too.
            if int_at(known, older) == slot:
                set_float(store, older * side + slot, float_at(store, at + older))
                known[np.uintp(older)] = slot + 1
        spend(machine.meter, (used - start) * (1 + machine.points.width // VECTOR))
    return at


@bare_subkernel
def to_kernel_values(
    kernel: Similarity, products: Products, lengths: Floats, used: int, length: float, source: int, spare: int
) -> int:
    """Turn the products at `source` into kernel values in a spare row, and say where that is."""
    store, side, known, reversals = products
    at, own = side * side + spare * len(known), vector_of(length)
    for slot in range(0, used, VECTOR):
        other, is_turned = vector_at(lengths, slot), vector_at(reversals, spare * len(known) + slot) > 0
        first, second = where(is_turned, other, own), where(is_turned, own, other)
        put(store, at + slot, before_exp(kernel, vector_at(store, source + slot), first, second))
    if kernel.is_radial:
        exp_in_place(store, at, at + ((used + VECTOR - 1) & -VECTOR))
    return at


@bare_subkernel
def close_product_holes(products: Products, rows: Indices, used: int) -> None:
    """Move the kept products to where they belong once the holes in the free `rows` are closed."""
    store, side, known, _ = products
    kept = 0
    for slot in range(used):
        count, moved = known[slot] if used <= side else 0, 0
        known[slot] = 0
        if rows[slot] >= 0:
            for other in range(count):
                set_float(store, kept * side + moved, float_at(store, slot * side + other))
                moved += int_at(rows, other) >= 0
            known[kept] = moved
            kept += 1
