"""The kernel functions of SMO, and a replay of the cache in which Weka keeps their values.

Rounding makes the radial kernel of (a, b) differ from that of (b, a), and Weka's cache answers with whichever
it stored. So its keys are kept here, each with the order in which it came, though its values are not.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Indices
from arfftools_native.runtime.allocation_free import inlined
from arfftools_native.runtime.vectors import Number

NO_CACHE, FULL_CACHE = -1, 0  # Weka's numbers of buckets for these.

_WAYS = 4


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
    return buckets <= 0 or rows * rows // buckets < 2**31 - 1


def new_cache(rows: int, buckets: int) -> Cache:
    used = min(max(buckets, 0), rows * rows)
    return Cache(rows, buckets, np.zeros(_WAYS * used, np.uint32), np.zeros(2, np.intp))


def evaluations_and_hits(cache: Cache) -> tuple[int, int]:
    """As Weka counts them."""
    requests, misses = cache.counts.tolist()
    if cache.buckets == FULL_CACHE:
        return cache.rows * (cache.rows + 1) // 2 * (requests > 0), requests
    return (requests, 0) if cache.buckets == NO_CACHE else (misses, requests - misses)


@inlined
def is_reversed(cache: Cache, first: int, second: int) -> bool:
    """Ask for the kernel of two rows. Says whether Weka would answer with that of (second, first)."""
    cache.counts[0] += 1
    rises, entries = first < second, cache.entries
    if cache.buckets <= 0:
        return rises and cache.buckets == FULL_CACHE
    key, buckets = np.uintp(max(first, second) + min(first, second) * cache.rows), np.uintp(cache.buckets)
    tag, at = np.uint32(key // buckets + np.uintp(1)), key % buckets * np.uintp(_WAYS)
    ways = at, at + np.uintp(1), at + np.uintp(2), at + np.uintp(3)
    front, second_way, third_way, back = (
        entries[ways[0]],
        entries[ways[1]],
        entries[ways[2]],
        entries[ways[3]],
    )
    # Written as arithmetic, since no processor could guess where an entry is found.
    at_front, at_second = np.intp(front >> 1 == tag), np.intp(second_way >> 1 == tag)
    at_third, at_back = np.intp(third_way >> 1 == tag), np.intp(back >> 1 == tag)
    missed = 1 - (at_front | at_second | at_third | at_back)
    found = front * at_front | second_way * at_second | third_way * at_third | back * at_back
    found |= (2 * np.intp(tag) + rises) * missed
    entries[ways[0]] = found
    entries[ways[1]] = second_way ^ (second_way ^ front) * (at_second | missed)
    entries[ways[2]] = third_way ^ (third_way ^ front) * at_third ^ (third_way ^ second_way) * missed
    entries[ways[3]] = back ^ (back ^ front) * at_back ^ (back ^ third_way) * missed
    cache.counts[1] += missed
    return bool(found & 1 != rises)
