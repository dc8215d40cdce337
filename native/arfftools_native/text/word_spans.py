"""Words as spans of one array of characters: finding them, joining them into n-grams, and numbering them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Flags, Indices
from arfftools_native.runtime.allocation_free import bare_kernel
from arfftools_native.runtime.threads import map_ranges

Characters = NDArray[np.uint32]
Hashes = NDArray[np.uint64]

_SPACE = 32
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Spans(NamedTuple):
    """Word i is `characters[starts[i]:stops[i]]`, and stands in text `owners[i]`."""

    characters: Characters
    starts: Indices
    stops: Indices
    owners: Indices

    @classmethod
    def of(cls, texts: Sequence[str]) -> Spans:
        """Each text whole."""
        characters = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32).copy()
        lengths = np.fromiter(map(len, texts), np.intp, len(texts))
        return cls(characters, (stops := np.cumsum(lengths)) - lengths, stops, np.arange(len(texts)))

    def take(self, words: Indices) -> Spans:
        return Spans(self.characters, self.starts[words], self.stops[words], self.owners[words])

    def texts(self) -> list[str]:
        own = _spaced(self)
        whole = own.characters.tobytes().decode("utf-32-le", "surrogatepass")
        return [
            whole[start:stop] for start, stop in zip(own.starts.tolist(), own.stops.tolist(), strict=True)
        ]


def split(texts: Spans, is_delimiter: Callable[[str], object]) -> Spans:
    """The runs of characters between delimiters."""
    characters = texts.characters
    table = np.zeros(int(characters.max(initial=0)) + 1, np.bool_)
    codes = [*range(min(len(table), 128)), *np.unique(characters[characters >= 128]).tolist()]
    table[codes] = [bool(is_delimiter(chr(code))) for code in codes]
    edges = np.empty(len(characters) + len(texts.starts) + 1, np.intp)
    ends = np.empty(len(texts.starts), np.intp)
    _find_edges.sized(len(characters) / 2)(texts, table, edges, ends)
    starts, stops = edges[: 2 * ends.max(initial=0)].reshape(-1, 2).T.copy()
    return Spans(characters, starts, stops, np.repeat(texts.owners, np.diff(ends, prepend=0)))


def n_grams(words: Spans, shortest: int, longest: int) -> Spans:
    """Each run of so many words of one text, joined by spaces and trimmed of control characters."""
    spaced, parts = _spaced(words), [np.empty((3, 0), np.intp)]
    for size in range(shortest, longest + 1):
        if not len(
            firsts := np.flatnonzero(
                words.owners[: max(0, len(words.owners) - size + 1)] == words.owners[size - 1 :]
            )
        ):
            break
        parts.append(np.array([spaced.starts[firsts], spaced.stops[firsts + size - 1], words.owners[firsts]]))
    grams = Spans(spaced.characters, *np.concatenate(parts, axis=1))
    _trim.sized(len(grams.starts))(grams)
    return grams


def numbered(words: Spans, known: Sequence[str] = ()) -> tuple[Indices, Indices]:
    """A number for each word, the same for equal ones, and the first word that has each new number.

    The distinct words in `known` have the first numbers.
    """
    if known:
        own, shift = Spans.of(known), len(words.characters)
        own = own._replace(starts=own.starts + shift, stops=own.stops + shift)
        characters = np.concatenate([words.characters, own.characters])
        words = Spans(characters, *(np.concatenate(pair) for pair in zip(own[1:], words[1:], strict=True)))
    numbers, firsts = np.empty((2, len(words.starts)), np.intp)
    hashes, mix = np.empty(len(numbers), np.uint64), _hash.sized(8 * len(numbers))
    map_ranges(
        lambda a, b: mix(words.characters, words.starts[a:b], words.stops[a:b], hashes[a:b]),
        len(hashes),
        smallest=50_000,
    )
    bits = max(4, (5 * len(numbers) // 4).bit_length())
    count = _number.sized(5 * len(numbers))(
        words, hashes, np.zeros(1 << bits, np.uint32), bits, numbers, firsts
    )
    return numbers[len(known) :], firsts[len(known) : count] - len(known)


def _spaced(words: Spans) -> Spans:
    """The same words in an array of their own, with a space after each."""
    lengths = words.stops - words.starts
    stops = np.cumsum(lengths + 1) - 1
    spaced = Spans(
        np.empty(int(lengths.sum()) + len(lengths), np.uint32), stops - lengths, stops, words.owners
    )
    _copy_spaced.sized(len(spaced.characters) / 3)(words, spaced.characters)
    return spaced


@bare_kernel
def _find_edges(texts: Spans, is_delimiter: Flags, edges: Indices, ends: Indices) -> None:
    """List the start and stop of each word, and count the words up to the end of each text."""
    count = np.uint64(0)
    for text in range(len(ends)):
        start, was_outside = texts.starts[text], True
        own = texts.characters[start : texts.stops[text]]
        for place in range(len(own)):
            is_outside = is_delimiter[own[place]]
            edges[count] = start + place  # Written always and kept at an edge, so nothing is left to guess.
            count += np.uint64(is_outside != was_outside)
            was_outside = is_outside
        edges[count] = texts.stops[text]
        count += np.uint64(not was_outside)
        ends[text] = count >> np.uint64(1)


@bare_kernel
def _copy_spaced(words: Spans, spaced: Characters) -> None:
    place = 0
    for word in range(len(words.starts)):
        for character in words.characters[words.starts[word] : words.stops[word]]:
            spaced[np.uint64(place)] = character
            place += 1
        spaced[place] = _SPACE
        place += 1


@bare_kernel
def _trim(words: Spans) -> None:
    characters, starts, stops, _ = words
    for word in range(len(starts)):
        while starts[word] < stops[word] and characters[starts[word]] <= _SPACE:
            starts[word] += 1
        while starts[word] < stops[word] and characters[stops[word] - 1] <= _SPACE:
            stops[word] -= 1


@bare_kernel
def _hash(characters: Characters, starts: Indices, stops: Indices, hashes: Hashes) -> None:
    for word in range(len(hashes)):
        mixed = np.uint64(1)
        for character in characters[starts[word] : stops[word]]:
            mixed = (mixed ^ np.uint64(character)) * _MULTIPLIER
        hashes[word] = mixed


@bare_kernel
def _number(
    words: Spans, hashes: Hashes, slots: Characters, bits: int, numbers: Indices, firsts: Indices
) -> int:
    """Count the distinct words. A slot holds one more than the first word that landed in it."""
    count = 0
    for word in range(len(numbers)):
        own, slot = (
            words.characters[words.starts[word] : words.stops[word]],
            hashes[word] >> np.uint64(64 - bits),
        )
        while slots[slot]:
            first = slots[slot] - np.uint32(1)
            if hashes[first] == hashes[word]:
                other = words.characters[words.starts[first] : words.stops[first]]
                is_same = len(other) == len(own)
                for place in range(len(own) if is_same else 0):
                    is_same &= own[place] == other[place]
                if is_same:
                    numbers[word] = numbers[first]
                    break
            slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
        if not slots[slot]:
            slots[slot], firsts[count], numbers[word] = word + 1, word, count
            count += 1
    return count
