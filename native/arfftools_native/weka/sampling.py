"""Rows drawn at random, in the order that Weka's Resample filters give them."""

import numpy as np

from arfftools_native.arrays import Flags, Indices
from arfftools_native.runtime.allocation_free import bare_kernel
from arfftools_native.weka.java_random import RandomState, next_int


def draw_with_replacement(rows: Indices, count: int, state: RandomState) -> Indices:
    positions = np.empty(count if len(rows) else 0, np.intp)
    _draw.sized(2 * count)(len(rows), 0, state, positions)
    return rows[positions]


def draw_without_replacement(rows: Indices, count: int, state: RandomState) -> tuple[Indices, Indices]:
    """`count` of the rows, and the rest."""
    positions, order = np.empty(min(count, len(rows)), np.intp), np.array(rows, dtype=np.intp)
    _draw.sized(2 * count)(len(rows), 1, state, positions)
    _move_to_end.sized(count)(order, positions)
    return order[len(rows) - len(positions) :], order[: len(rows) - len(positions)]


def draw_until_distinct(rows: Indices, count: int, state: RandomState) -> Indices:
    """`count` of the rows, each drawn from them all, and drawn again if it was taken before."""
    positions = np.empty(min(count, len(rows)), np.intp)
    _draw_distinct.sized(10 * count)(np.zeros(len(rows), np.bool_), state, positions)
    return rows[positions]


@bare_kernel
def _draw_distinct(is_taken: Flags, state: RandomState, positions: Indices) -> None:
    for draw in range(len(positions)):
        position = next_int(state, len(is_taken))
        while is_taken[position]:
            position = next_int(state, len(is_taken))
        positions[draw], is_taken[position] = position, True


@bare_kernel
def _draw(bound: int, shrinkage: int, state: RandomState, positions: Indices) -> None:
    for draw in range(len(positions)):
        positions[draw] = next_int(state, bound - draw * shrinkage)


@bare_kernel
def _move_to_end(order: Indices, positions: Indices) -> None:
    for draw in range(len(positions)):
        chosen, last = positions[draw], len(order) - 1 - draw
        order[chosen], order[last] = order[last], order[chosen]
