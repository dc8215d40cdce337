"""The bags of Weka's Bagging, several at a time."""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices, Int32s
from arfftools_native.runtime.allocation_free import bare_kernel
from arfftools_native.weka.alias import AliasTable, entry_for
from arfftools_native.weka.java_random import RandomState, double_after, next_int


class Bags(NamedTuple):
    """Bag b is the `rows` and `weights` from `bounds[b]` to `bounds[b + 1]`."""

    rows: Indices
    weights: Floats
    bounds: Indices

    def sizes(self) -> list[int]:
        sizes: list[int] = (self.bounds[1:] - self.bounds[:-1]).tolist()
        return sizes

    def keeping(self, kept: Flags) -> "Bags":
        """Only the entries that are marked."""
        return Bags(self.rows[kept], self.weights[kept], np.append(0, kept.cumsum())[self.bounds])


def drawn_bags(table: AliasTable, size: int, states: RandomState, *, as_weights: bool, steps: float) -> Bags:
    """A bag of `size` draws for each generator, as entries of the table, for a job of this many `steps`.

    They are in the order drawn or, `as_weights`, in the table's order with each one's count as its weight.
    """
    room = size * len(states) + 1
    bags = Bags(np.empty(room, np.intp), np.empty(room), np.zeros(len(states) + 1, np.intp))
    counts = np.zeros(len(table.limit) if as_weights else 0, np.int32)
    _draw.sized(steps)(table.limit, table.alias, size, states, counts, *bags)
    return Bags(bags.rows[: bags.bounds[-1]], bags.weights[: bags.bounds[-1]], bags.bounds)


def one_row_of_each(bags: Bags, states: RandomState) -> Indices:
    """The row that each generator picks from its bag, which must not be empty."""
    picked = np.empty(len(states), np.intp)
    _pick.sized(3 * len(states))(bags.rows, bags.bounds, states, picked)
    return picked


@bare_kernel
def _draw(
    limit: Floats,
    alias: Indices,
    size: int,
    states: RandomState,
    counts: Int32s,
    entries: Indices,
    weights: Floats,
    bounds: Indices,
) -> None:
    filled = 0
    for bag in range(len(states)):
        number = int(states[bag])
        for _ in range(size):
            number, drawn = double_after(number)
            entry = entry_for(limit, alias, drawn)
            if len(counts):
                counts[np.uintp(entry)] += 1
            else:
                entries[filled], weights[filled] = entry, 1.0
                filled += 1
        for entry in range(len(counts)):
            entries[np.uintp(filled)], weights[np.uintp(filled)] = entry, counts[entry]
            filled += int(counts[entry] > 0)
            counts[entry] = 0
        states[bag], bounds[bag + 1] = number, filled


@bare_kernel
def _pick(rows: Indices, bounds: Indices, states: RandomState, picked: Indices) -> None:
    for bag in range(len(states)):
        picked[bag] = rows[bounds[bag] + next_int(states[bag:], int(bounds[bag + 1] - bounds[bag]))]
