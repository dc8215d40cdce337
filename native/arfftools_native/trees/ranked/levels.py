"""Putting a node's rows in order without sorting: by marking the ranks that occur, and reading those off.

A few rows are first ranked among themselves, so that the marks fit in one word.
"""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Bytes, Floats, Int32s
from arfftools_native.runtime.allocation_free import bare_subkernel, inlined
from arfftools_native.runtime.lanes import LANES, lanes_at_least
from arfftools_native.runtime.machine_words import WINDOW, bit_count, byte_finder, store_word, trailing_zeros
from arfftools_native.sample import Positions
from arfftools_native.trees.ranked.impurity import SQUARES, SUM, WEIGHT
from arfftools_native.trees.ranked.node import Node

_WORD = 64
_find_marks = byte_finder([1])


class Levels(NamedTuple):
    """Working arrays. `counts` or `sums` has a row per level, and like the marks is all zeros between uses.

    `found` lists the levels that occur. `local` holds the ranks of a few rows among themselves, and then the
    true rank that each of those stands for.
    """

    counts: Int32s
    sums: Floats
    marks: Bytes
    coarse_marks: Bytes
    found: Positions
    positions: Positions
    local: Positions
    counting: Positions


def blank_levels(levels: int, tallied: int, classes: int) -> Levels:
    """Room to order keys below `levels`, and to tally those below `tallied`."""
    levels, tallied = max(levels, _WORD) + WINDOW, max(tallied, _WORD)
    counts, sums = np.zeros(tallied * classes, np.int32), np.zeros((0 if classes else tallied, 3))
    marks, coarse_marks = np.zeros(levels, np.uint8), np.zeros(levels // WINDOW + WINDOW, np.uint8)
    found, positions = np.empty((2, levels), np.uint32)
    local, counting = np.empty(2 * LANES, np.uint32), np.arange(LANES, dtype=np.uint32)
    return Levels(counts, sums, marks, coarse_marks, found, positions, local, counting)


@inlined
def tally(ranks: Positions, size: int, node: Node, count: int, classes: int, levels: Levels) -> int:
    """Add up the node's whole weights for each of a feature's `size` levels. Returns how many occur."""
    rows, is_local, word = node.rows, count <= LANES and size > _WORD, 0
    if is_local:
        _rank_locally(ranks, rows, count, node.keys, levels.local)
        for position in range(count):
            levels.local[LANES + levels.local[position]] = node.keys[position]
        ranks, rows, size = levels.local, levels.counting, LANES
    counts, sums, terms = levels.counts, levels.sums, node.terms
    for position in range(count):
        level = ranks[rows[position]]
        if classes:
            counts[np.uintp(np.intp(level) * classes + node.labels[position])] += node.copies[position]
        else:
            sums[level, SUM] += terms[position, SUM]
            sums[level, SQUARES] += terms[position, SQUARES]
            sums[level, WEIGHT] += terms[position, WEIGHT]
        if size > _WORD:
            levels.marks[level] = levels.coarse_marks[level // WINDOW] = 1
        else:
            word |= 1 << int(level)
    if size > _WORD:
        return _read_marks(levels.marks, levels.coarse_marks, size, levels.found)
    return _read_word(word, 0, levels.found, 0)


@inlined
def rank_found(levels: Levels, size: int, count: int, index: int) -> int:
    """The rank of one of the levels that `tally` found."""
    level = np.intp(levels.found[index])
    return int(np.intp(levels.local[LANES + level]) if count <= LANES and size > _WORD else level)


@bare_subkernel
def order_by_place(
    places: Positions, size: int, entries: Positions, count: int, keys: Positions, levels: Levels
) -> None:
    """List in `found` the positions of `entries` in the order of their `places`, which are below `size`."""
    order = levels.found
    if count <= LANES:
        _rank_locally(places, entries, count, keys, levels.local)
        for position in range(count):
            order[levels.local[position]] = position
        return
    for position in range(count):
        place = places[entries[position]]
        levels.positions[place] = position
        levels.marks[place] = levels.coarse_marks[place // WINDOW] = 1
    for index in range(_read_marks(levels.marks, levels.coarse_marks, size, order)):
        order[index] = levels.positions[order[index]]


@inlined
def order_few(ranks: Positions, rows: Positions, count: int, keys: Positions, levels: Levels) -> None:
    """List in `found` the positions of up to `LANES` rows by rank, and put those ranks in `keys`."""
    distinct = levels.local
    for position in range(count):
        distinct[position] = ranks[rows[position]] * LANES + position
    for position in range(count):
        place = np.uintp(count - bit_count(lanes_at_least(distinct, 0, count, distinct[position])))
        levels.found[place], keys[place] = position, distinct[position] // LANES


@inlined
def _rank_locally(ranks: Positions, rows: Positions, count: int, keys: Positions, local: Positions) -> None:
    for position in range(count):
        keys[position] = ranks[rows[position]]
    for position in range(count):
        local[position] = count - bit_count(lanes_at_least(keys, 0, count, keys[position]))


@bare_subkernel
def _read_marks(marks: Bytes, coarse_marks: Bytes, size: int, found: Positions) -> int:
    """List the marked levels, and wipe the marks. A coarse mark stands for a window of the others."""
    count = 0
    for start in range(0, size // WINDOW + 1, WINDOW):
        windows = _find_marks(coarse_marks, start)
        while windows:
            window = start + trailing_zeros(windows)
            count = _read_word(_find_marks(marks, window * WINDOW), window * WINDOW, found, count)
            for offset in range(0, WINDOW, 8):
                store_word(marks, window * WINDOW + offset, 0)
            coarse_marks[np.uintp(window)] = 0
            windows &= windows - 1
    return count


@inlined
def _read_word(word: int, first: int, found: Positions, count: int) -> int:
    """Append `first` plus the place of each bit. Writing a few too many saves guessing where they end."""
    total = count + bit_count(word)
    while True:
        for extra in range(4):
            found[np.uintp(count + extra)] = first + trailing_zeros(word)
            word &= word - 1
        count += 4
        if not word:
            return total
