"""Drawing rows by weight with Walker's alias method (1977), rounded as Weka rounds it."""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.weka.java_random import RandomState, next_double
from arfftools_native.weka.sums import in_order


class AliasTable(NamedTuple):
    """A number from i up to i + 1 draws entry i if it is under `limit[i]`, and otherwise `alias[i]`."""

    limit: Floats
    alias: Indices


def alias_table(weights: Floats) -> AliasTable:
    """The table for weights that have a positive sum."""
    count = len(weights)
    heights = count * (weights / in_order(weights))
    short, alias = np.flatnonzero(heights < 1), np.zeros(count, np.intp)
    if 0 < len(short) < count:
        order = np.concatenate((short, np.flatnonzero(heights >= 1)[::-1]))
        _level.sized(count)(order, len(short), heights, alias)
    heights += np.arange(count)
    return AliasTable(heights, alias)


def draw_by_alias(table: AliasTable, count: int, state: RandomState) -> Indices:
    """`count` entries, with replacement."""
    entries = np.empty(count, np.intp)
    _draw.sized(3 * count)(table.limit, table.alias, state, entries)
    return entries


@bare_kernel
def _level(order: Indices, giver: int, heights: Floats, alias: Indices) -> None:
    for place in range(len(order) - 1):
        alias[order[place]] = order[giver]
        heights[order[giver]] += heights[order[place]] - 1
        if heights[order[giver]] < 1:
            giver += 1
            if giver == len(order):
                return


@bare_kernel
def _draw(limit: Floats, alias: Indices, state: RandomState, entries: Indices) -> None:
    for draw in range(len(entries)):
        entries[draw] = entry_for(limit, alias, next_double(state))


@inlined
def entry_for(limit: Floats, alias: Indices, drawn: float) -> int:
    """The entry that a number from 0 to 1 stands for."""
    number = len(limit) * drawn
    entry = int(number)
    return entry if number < limit[np.uintp(entry)] else int(alias[entry])
