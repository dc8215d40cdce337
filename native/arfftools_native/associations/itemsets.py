"""Frequent itemsets, level by level (Agrawal and Srikant, VLDB 1994), counted on a bit for each row."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arfftools_native.arrays import Floats, Indices, Int32s
from arfftools_native.columns.statistics import Rows
from arfftools_native.runtime.allocation_free import bare_kernel
from arfftools_native.runtime.machine_words import bit_count
from arfftools_native.runtime.threads import map_ranges

_CANDIDATES_AT_ONCE = 200_000
_WORDS_AT_ONCE = 500_000_000  # About a second's work, after which Ctrl-C has its chance.
_WORDS_WORTH_A_THREAD = 2_000_000


class TooManyItemsetsError(Exception):
    """More itemsets are frequent than the caller has allowed."""


@dataclass(frozen=True, eq=False)
class Items:
    """Each item is a label of a column. `bits` has a row for each, with a bit for each row of the data."""

    columns: Indices
    labels: Indices
    counts: Indices
    bits: Indices

    @classmethod
    def of(cls, rows: Rows, label_counts: Indices, fewest: int, *, first_labels: bool) -> Items:
        """The items in at least `fewest` rows. Only with `first_labels` is a column's first label one."""
        starts, count = np.append(0, label_counts.cumsum()), len(rows.indptr) - 1
        columns = np.repeat(np.arange(rows.width), label_counts)
        labels = np.arange(starts[-1]) - starts[columns]
        # A first label starts with every row and gives them up, which covers the cells that are not stored.
        counts, cells = np.where(labels == 0, count, 0), (rows.data, rows.indices, rows.indptr)
        _count_items.sized(len(rows.data))(*cells, starts, counts)
        kept = np.flatnonzero((counts >= fewest) & (first_labels | (labels > 0)))
        places, bits = np.full(len(counts), -1), np.zeros((len(kept), -(-count // 64)), np.intp)
        places[kept] = np.arange(len(kept))
        bits[labels[kept] == 0] = np.packbits(np.arange(64 * bits.shape[1]) < count, bitorder="little").view(
            "<i8"
        )
        _mark_rows.sized(len(rows.data))(*cells, starts, places, bits)
        return cls(columns[kept], labels[kept], counts[kept], bits)


@dataclass(frozen=True, eq=False)
class Level:
    """The frequent itemsets of one size, in dictionary order.

    `without[i, j]` is where itemset i, less its j-th item, stands in the level below.
    """

    items: Indices
    counts: Indices
    without: Indices
    keys: Indices

    def places(self, prefixes: Indices, lasts: Indices) -> Indices:
        """Where each itemset of the level below stands here once a later item is added, or -1."""
        wanted = _key(prefixes, lasts)
        found = np.minimum(np.searchsorted(self.keys, wanted), len(self.keys) - 1)
        return np.where(self.keys[found] == wanted, found, -1)


def frequent_itemsets(items: Items, fewest: int, *, most_itemsets: int) -> list[Level]:
    """The levels of itemsets that are in at least `fewest` rows, from single items up."""
    single = np.flatnonzero(items.counts >= fewest)
    parts = [(single[:, None], items.counts[single], np.zeros((len(single), 1), np.intp))]
    levels: list[Level] = []
    while sum(len(part[0]) for part in parts):
        members, counts, without = map(np.concatenate, zip(*parts, strict=True))
        levels.append(Level(members, counts, without, _key(without[:, -1], members[:, -1])))
        parts, found = [], sum(len(level.counts) for level in levels)
        for members, without in _candidates(items, levels[-1]):
            counts = _supports(items.bits, members)
            kept = np.flatnonzero(counts >= fewest)
            parts.append((members[kept], counts[kept], without[kept]))
            if (found := found + len(kept)) > most_itemsets:
                raise TooManyItemsetsError
    return levels


def runs(starts: Indices, lengths: Indices) -> tuple[Indices, Indices]:
    """Each position in `starts` as often as its length says, and beside those the numbers counted from it."""
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - lengths.cumsum() + lengths)[owners]


def _key(prefixes: Indices, lasts: Indices) -> Indices:
    return (prefixes << 32) + lasts


def _candidates(items: Items, level: Level) -> Iterator[tuple[Indices, Indices]]:
    """Join itemsets that differ only in their last column, if all the subsets of the join are frequent."""
    prefixes, lasts = level.without[:, -1], level.items[:, -1]
    by_column = _key(prefixes, items.columns[lasts])
    starts = np.searchsorted(by_column, by_column, "right")
    lengths = np.searchsorted(prefixes, prefixes, "right") - starts
    batches = lengths.cumsum() // max(1, min(_CANDIDATES_AT_ONCE, _WORDS_AT_ONCE // items.bits.shape[1]))
    for batch in np.split(np.arange(len(lasts)), np.flatnonzero(np.diff(batches)) + 1):
        owners, seconds = runs(starts[batch], lengths[batch])
        firsts = batch[owners]
        others = level.places(level.without[firsts, :-1], lasts[seconds, None])
        kept = np.flatnonzero((others >= 0).all(axis=1))
        firsts, seconds = firsts[kept], seconds[kept]
        members = np.column_stack([level.items[firsts], lasts[seconds]])
        yield members, np.column_stack([others[kept], seconds, firsts])


def _supports(bits: Indices, members: Indices) -> Indices:
    counts, words = np.empty(len(members), np.intp), bits.shape[1]
    run = _count_rows.sized(len(members) * (words + 4))
    map_ranges(
        lambda start, stop: run(bits, members[start:stop], np.empty(words, np.intp), counts[start:stop]),
        len(members),
        smallest=_WORDS_WORTH_A_THREAD // words + 1,
    )
    return counts


@bare_kernel
def _count_items(data: Floats, indices: Int32s, indptr: Indices, starts: Indices, counts: Indices) -> None:
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            column, value = indices[entry] if len(indices) else entry - indptr[row], data[np.uintp(entry)]
            first = starts[np.uintp(column)]
            if value != 0 and first < starts[np.uintp(column + 1)]:
                counts[np.uintp(first)] -= 1
                if value > 0:
                    counts[first + int(value)] += 1


@bare_kernel
def _mark_rows(
    data: Floats, indices: Int32s, indptr: Indices, starts: Indices, places: Indices, bits: Indices
) -> None:
    for row in range(len(indptr) - 1):
        word, bit = np.uintp(row >> 6), np.intp(1) << (row & 63)
        for entry in range(indptr[row], indptr[row + 1]):
            column, value = indices[entry] if len(indices) else entry - indptr[row], data[np.uintp(entry)]
            first = starts[np.uintp(column)]
            if value != 0 and first < starts[np.uintp(column + 1)]:
                left, joined = places[np.uintp(first)], places[first + int(value)] if value > 0 else -1
                if left >= 0:
                    bits[np.uintp(left), word] ^= bit
                if joined >= 0:
                    bits[np.uintp(joined), word] ^= bit


@bare_kernel
def _count_rows(bits: Indices, members: Indices, shared: Indices, counts: Indices) -> None:
    """`shared` holds the rows with all but the last item, which neighbouring itemsets have in common."""
    last = members.shape[1] - 1
    for at in range(len(members)):
        is_new = at == 0
        for place in range(last):
            is_new |= members[at, place] != members[at - 1, place]
        for place in range(last if is_new else 0):
            own = bits[members[at, place]]
            for word in range(len(shared)):
                shared[word] = shared[word] & own[word] if place else own[word]
        own, count = bits[members[at, last]], 0
        for word in range(len(shared)):
            count += bit_count(int(shared[word] & own[word]))
        counts[at] = count
