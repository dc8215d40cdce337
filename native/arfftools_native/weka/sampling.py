"""Rows drawn at random, in the order that Weka's Resample filters give them."""

import numpy as np

from arfftools_native.arrays import Indices
from arfftools_native.runtime.jit import kernel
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


@kernel
def _draw(bound: int, shrinkage: int, state: RandomState, positions: Indices) -> None:
    for draw in range(len(positions)):
        positions[draw] = next_int(state, bound - draw * shrinkage)


@kernel
def _move_to_end(order: Indices, positions: Indices) -> None:
    for draw in range(len(positions)):
        chosen, last = positions[draw], len(order) - 1 - draw
        order[chosen], order[last] = order[last], order[chosen]
