"""Many texts in one array of bytes, and hash tables that find them."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Bytes, Indices
from arfftools_native.runtime.machine_words import (
    WINDOW,
    byte_finder,
    inlined,
    int_at,
    load_word,
    multiply_wide,
    shift_down,
    text_kernel,
    trailing_zeros,
)
from arfftools_native.runtime.threads import map_ranges
from arfftools_native.text.tokens import PADDING, WORD, copy_tokens

_MIXER = 0x9E3779B97F4A7C15 - (1 << 64)
_SALT = 0x243F6A8885A308D3
_KEEP = np.repeat(np.array([255, 0], dtype=np.uint8), 16)
_ENTRY_BITS = 0xFFFFFFFF

_find_zeros = byte_finder([0])


class Pool(NamedTuple):
    """UTF-8 texts, each followed by a zero byte. Text i lies between `starts[i]` and `starts[i + 1]`."""

    data: Bytes
    starts: Indices


class Vocabulary(NamedTuple):
    """A hash table for each group of a pool's texts. `tables` has each one's first slot and size less 1.

    A slot is 0 if empty. Otherwise it holds half of a text's hash and, below that, the text's number plus 1.
    """

    pool: Pool
    tables: Indices
    slots: Indices


def padded(*parts: bytes | bytearray | memoryview) -> Bytes:
    """Text as kernels take it: writable, so that each compiles for one type of array only."""
    return np.frombuffer(bytearray().join((*parts, PADDING)), dtype=np.uint8)


def pool_of(texts: Sequence[str]) -> Pool:
    data = padded("\0".join(texts).encode(), b"\0")
    starts = np.zeros(len(texts) + 1, dtype=np.intp)
    if _fill_starts.sized(len(texts) + len(data) / 16)(data, starts) != len(texts):  # A text holds a zero.
        starts[1:] = np.cumsum([len(text.encode()) + 1 for text in texts])
    return Pool(data, starts)


@text_kernel
def _fill_starts(data: Bytes, starts: Indices) -> int:
    count = 0
    for at in range(0, len(data) - WINDOW, WINDOW):
        zeros = _find_zeros(data, at)
        while zeros:
            count += 1
            if count < len(starts):
                starts[count] = at + trailing_zeros(zeros) + 1
            zeros &= zeros - 1
    return count


def pool_of_tokens(text: Bytes, tokens: Indices) -> Pool:
    """The texts of tokens (rows that begin kind, start, end), without their quotes and escapes."""
    size = int(tokens[:, 2].sum() - tokens[:, 1].sum()) + len(tokens)
    pool = Pool(np.empty(size + len(PADDING), dtype=np.uint8), np.zeros(len(tokens) + 1, dtype=np.intp))
    copy_tokens.sized(4 * len(tokens) + size / 4)(text, np.ascontiguousarray(tokens), *pool)
    return pool


def pool_of_entries(pool: Pool, entries: Indices) -> Pool:
    """Some of a pool's texts, in this order. A run of neighbours shares the pool's bytes."""
    if len(entries) and (np.diff(entries) == 1).all():
        return Pool(pool.data, pool.starts[entries[0] : entries[-1] + 2])
    spans = np.column_stack((np.full_like(entries, WORD), pool.starts[entries], pool.starts[entries + 1] - 1))
    return pool_of_tokens(pool.data, spans)


def joined_pools(pools: Sequence[Pool]) -> Pool:
    """The texts of all the pools, in order."""
    if len(pools) == 1:
        return pools[0]
    sizes = (np.diff(pool.starts) for pool in pools)
    data = padded(*(pool.data.data[pool.starts[0] : pool.starts[-1]] for pool in pools))
    return Pool(data, np.cumsum(np.concatenate([[0], *sizes]), dtype=np.intp))


def texts_of(pool: Pool) -> list[str]:
    texts = str(pool.data.data[pool.starts[0] : pool.starts[-1]], "utf-8").split("\0")
    if len(texts) == len(pool.starts):
        texts.pop()
        return texts
    starts = pool.starts.tolist()
    return [str(pool.data.data[start : stop - 1], "utf-8") for start, stop in itertools.pairwise(starts)]


def index_texts(pool: Pool, groups: Indices, group_count: int) -> tuple[Vocabulary, Indices]:
    """A vocabulary of the pool, and for each text the number of the first that equals it in its group."""
    counts = np.bincount(groups, minlength=group_count)
    # Small tables can afford to be nearly empty, which spares them second probes.
    sizes = 1 << np.frexp(1.5 * counts + np.minimum(6 * counts, 256))[1].astype(np.intp)
    tables = np.column_stack((np.cumsum(sizes) - sizes, sizes - 1)).ravel()
    vocabulary = Vocabulary(pool, tables, np.zeros(sizes.sum(), dtype=np.intp))
    found = np.empty(len(groups), dtype=np.intp)
    hashing = _hash_all.sized(3 * len(groups) + len(pool.data) / 4)
    map_ranges(lambda start, stop: hashing(pool, start, stop, found), len(groups), smallest=1 << 15)
    _insert_all.sized(6 * len(groups))(vocabulary, groups, found)
    return vocabulary, found


@text_kernel
def _hash_all(pool: Pool, first: int, stop: int, codes: Indices) -> None:
    for entry in range(first, stop):
        codes[entry] = hash_of(pool.data, int_at(pool.starts, entry), int_at(pool.starts, entry + 1) - 1)


@text_kernel
def _insert_all(vocabulary: Vocabulary, groups: Indices, codes: Indices) -> None:
    """Replace each hash by the number of the first equal text. With hashes at hand, cache misses overlap."""
    data, starts = vocabulary.pool
    for entry in range(len(groups)):
        start, stop, code = int_at(starts, entry), int_at(starts, entry + 1) - 1, int_at(codes, entry)
        first, slot = find(vocabulary, int_at(groups, entry), code, data, start, stop)
        if first < 0:
            first = entry
            vocabulary.slots[slot] = _tag(code) | (entry + 1)
        codes[entry] = first


@inlined
def find(
    vocabulary: Vocabulary, group: int, code: int, text: Bytes, start: int, stop: int
) -> tuple[int, int]:
    """The number in its group of a text whose hash is `code`, or -1; and the slot that holds it, or would."""
    first_slot, mask = int_at(vocabulary.tables, 2 * group), int_at(vocabulary.tables, 2 * group + 1)
    data, starts = vocabulary.pool
    probe = shift_down(code, 32)
    while True:
        slot = first_slot + (probe & mask)
        held = int_at(vocabulary.slots, slot)
        entry = (held & _ENTRY_BITS) - 1
        if held == 0:
            return entry, slot
        if held & ~_ENTRY_BITS == _tag(code):
            other = int_at(starts, entry)
            if int_at(starts, entry + 1) - 1 - other == stop - start and _same(
                text, start, stop, data, other
            ):
                return entry, slot
        probe += 1


@inlined
def _tag(code: int) -> int:
    return (code & 0x7FFFFFFF) << 32


@inlined
def hash_of(text: Bytes, start: int, stop: int) -> int:
    code = stop - start
    while True:
        first, second = _two_words(text, start, stop)
        high, low = multiply_wide(first ^ code ^ _SALT, second ^ _MIXER, 0)
        code, start = shift_down((high ^ low) * _MIXER, 1), start + 16
        if start >= stop:
            return code


@inlined
def _same(text: Bytes, start: int, stop: int, other: Bytes, at: int) -> bool:
    while True:
        ours, theirs = _two_words(text, start, stop), _two_words(other, at, at + stop - start)
        differences, start, at = ours[0] ^ theirs[0] | ours[1] ^ theirs[1], start + 16, at + 16
        if differences or start >= stop:
            return differences == 0


@inlined
def _two_words(text: Bytes, start: int, stop: int) -> tuple[int, int]:
    """Sixteen bytes, with zeros from `stop` on. Most labels fit, and so are compared without a branch."""
    keep = 16 - (stop - start) if stop - start < 16 else 0
    first, second = load_word(text, start), load_word(text, start + 8)
    return first & load_word(_KEEP, keep), second & load_word(_KEEP, keep + 8)
