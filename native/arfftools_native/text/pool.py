"""Many texts in one array of bytes, and hash tables that find them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Bytes, Indices
from arfftools_native.text.tokens import PADDING, copy_tokens
from arfftools_native.text.words import inlined, int_at, load_word, multiply_wide, shift_down, text_kernel

_MIXER = 0x9E3779B97F4A7C15 - (1 << 64)
_SALT = 0x243F6A8885A308D3
_KEEP = np.repeat(np.array([255, 0], dtype=np.uint8), 16)
_ENTRY_BITS = 0xFFFFFFFF


class Pool(NamedTuple):
    """UTF-8 texts, each followed by a zero byte. Text i starts at `starts[i]`; there is one start to spare."""

    data: Bytes
    starts: Indices


class Vocabulary(NamedTuple):
    """A hash table for each group of a pool's texts. A row of `tables` is its first slot and its size less 1.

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
    zeros = np.flatnonzero(data == 0)
    no_zeros_inside = len(zeros) == len(texts)
    starts[1:] = zeros + 1 if no_zeros_inside else np.cumsum([len(text.encode()) + 1 for text in texts])
    return Pool(data, starts)


def pool_of_tokens(text: Bytes, tokens: Indices) -> Pool:
    """The texts of tokens (rows that begin kind, start, end), without their quotes and escapes."""
    size = int(tokens[:, 2].sum() - tokens[:, 1].sum()) + len(tokens)
    pool = Pool(np.empty(size + len(PADDING), dtype=np.uint8), np.zeros(len(tokens) + 1, dtype=np.intp))
    copy_tokens.sized(4 * len(tokens) + size / 4)(text, np.ascontiguousarray(tokens), *pool)
    return pool


def texts_of(pool: Pool) -> list[str]:
    texts = str(pool.data.data[pool.starts[0] : pool.starts[-1]], "utf-8").split("\0")
    if len(texts) == len(pool.starts):
        texts.pop()
        return texts
    starts = pool.starts.tolist()
    return [str(pool.data.data[start : stop - 1], "utf-8") for start, stop in zip(starts, starts[1:])]


def index_texts(pool: Pool, groups: Indices, group_count: int) -> tuple[Vocabulary, Indices]:
    """A vocabulary of the pool, and for each text the number of the first that equals it in its group."""
    counts = np.bincount(groups, minlength=group_count)
    # Small tables can afford to be nearly empty, which spares them second probes.
    sizes = 1 << np.frexp(1.5 * counts + np.minimum(6 * counts, 256))[1].astype(np.intp)
    tables = np.column_stack((np.cumsum(sizes) - sizes, sizes - 1))
    vocabulary = Vocabulary(pool, tables, np.zeros(sizes.sum(), dtype=np.intp))
    firsts = np.empty(len(groups), dtype=np.intp)
    _insert_all.sized(8 * len(groups) + len(pool.data) / 4)(vocabulary, groups, firsts)
    return vocabulary, firsts


@text_kernel
def _insert_all(vocabulary: Vocabulary, groups: Indices, firsts: Indices) -> None:
    data, starts = vocabulary.pool
    for entry in range(len(groups)):
        start, stop = int_at(starts, entry), int_at(starts, entry + 1) - 1
        first, slot, tag = find(vocabulary, int_at(groups, entry), data, start, stop)
        if first < 0:
            first = entry
            vocabulary.slots[slot] = tag | (entry + 1)
        firsts[entry] = first


@inlined
def find(vocabulary: Vocabulary, group: int, text: Bytes, start: int, stop: int) -> tuple[int, int, int]:
    """The number of a text in its group, or -1; and the slot and the half of its hash that would hold it."""
    code = _hash(text, start, stop)
    first_slot, mask = int(vocabulary.tables[group, 0]), int(vocabulary.tables[group, 1])
    tag, probe = (shift_down(code, 16) & 0x7FFFFFFF) << 32, shift_down(code, 32)
    data, starts = vocabulary.pool
    while True:
        slot = first_slot + (probe & mask)
        held = int_at(vocabulary.slots, slot)
        entry = (held & _ENTRY_BITS) - 1
        if held == 0:
            return entry, slot, tag
        if held - entry - 1 == tag:
            other = int_at(starts, entry)
            if int_at(starts, entry + 1) - 1 - other == stop - start and _same(
                text, start, stop, data, other
            ):
                return entry, slot, tag
        probe += 1


@inlined
def _hash(text: Bytes, start: int, stop: int) -> int:
    code = stop - start
    while True:
        first, second = _two_words(text, start, stop)
        high, low = multiply_wide(first ^ code ^ _SALT, second ^ _MIXER, 0)
        code, start = (high ^ low) * _MIXER, start + 16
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
