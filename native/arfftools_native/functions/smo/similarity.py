"""The kernel functions of SMO, and a replay of the cache in which Weka keeps their values.

Rounding makes the radial kernel of (a, b) differ from that of (b, a), and Weka's cache answers with whichever
it stored. So its keys are kept here, each with the order in which it came, though its values are not.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Indices
from arfftools_native.runtime.allocation_free import inlined
from arfftools_native.runtime.buckets import WAYS, bring_to_front, fetch_ahead
from arfftools_native.runtime.machine_words import int_at
from arfftools_native.runtime.vectors import Number

NO_CACHE, FULL_CACHE = -1, 0  # Weka's numbers of buckets for these.

_LOOK_AHEAD = 32
_ROWS_OF_SMALL_CACHE = 1000
_HUGE_PAGES = 3 * 2**19  # For this many entries NumPy asks for huge pages, which suit scattered reads.


class Similarity(NamedTuple):
    """exp(-gamma * squared distance) if `is_radial`, and otherwise dot product + offset, perhaps squared."""

    is_radial: bool = False
    gamma: float = 0.0
    offset: float = 0.0
    is_squared: bool = False


@inlined
def is_linear(kernel: Similarity) -> bool:
    return not (kernel.is_radial or kernel.is_squared or kernel.offset != 0)


@inlined
def before_exp(kernel: Similarity, product: Number, first: Number, second: Number) -> Number:
    """The kernel's value or, if it is radial, its logarithm. `first` and `second` are squared lengths."""
    if kernel.is_radial:
        return -kernel.gamma * (first - 2.0 * product + second)
    value = product + kernel.offset
    return value * value if kernel.is_squared else value


class Cache(NamedTuple):
    """An entry is 0, or tells its key from the bucket's others and has the order of its rows in bit 0."""

    rows: int
    buckets: int
    entries: NDArray[np.uint32]
    counts: Indices  # Of requests, and of those that missed.


def cache_fits(rows: int, buckets: int) -> bool:
    """Whether an entry has bits enough to tell the keys of a bucket apart."""
    return buckets <= 0 or (rows * rows // buckets < 2**31 - 1 and rows < 2**25)


def new_cache(rows: int, buckets: int) -> Cache:
    size = WAYS * min(max(buckets, 0), rows * rows)
    entries = np.zeros(max(size, _HUGE_PAGES) if rows > _ROWS_OF_SMALL_CACHE and size else size, np.uint32)
    return Cache(rows, buckets, entries, np.zeros(2, np.intp))


def evaluations_and_hits(cache: Cache) -> tuple[int, int]:
    """As Weka counts them."""
    requests, misses = cache.counts.tolist()
    if cache.buckets == FULL_CACHE:
        return cache.rows * (cache.rows + 1) // 2 * (requests > 0), requests
    return (requests, 0) if cache.buckets == NO_CACHE else (misses, requests - misses)


@inlined
def _place(cache: Cache, first: int, second: int) -> tuple[int, int]:
    """Where the bucket of two rows starts, and how many smaller keys share it."""
    key = max(first, second) + min(first, second) * cache.rows
    turns = int((key + 0.5) * (1 / cache.buckets))  # The quotient exactly, and sooner than by dividing.
    return (key - turns * cache.buckets) * WAYS, turns


@inlined
def announce(cache: Cache, first: int, rows: Indices, slot: int) -> None:
    """Fetch the bucket that will be needed some way further down a list of rows, which may have holes."""
    if cache.rows > _ROWS_OF_SMALL_CACHE and cache.buckets > 0 and slot >= _LOOK_AHEAD:
        fetch_ahead(cache.entries, _place(cache, first, max(int_at(rows, slot - _LOOK_AHEAD), 0))[0])


@inlined
def request(cache: Cache, first: int, second: int) -> tuple[bool, bool]:
    """Whether Weka would answer for these rows with the kernel of (second, first), and whether it misses."""
    rises = first < second
    if cache.buckets <= 0:
        return rises and cache.buckets == FULL_CACHE, False
    start, turns = _place(cache, first, second)
    found = bring_to_front(cache.entries, start, 2 * turns + 2 + rises)
    return (found != 0) & (found & 1 != rises), found == 0


@inlined
def count_requests(cache: Cache, requests: int, misses: int) -> None:
    cache.counts[0] += requests
    cache.counts[1] += misses
