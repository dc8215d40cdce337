"""The ARFF tokenizer, for headers and rows alike.

Text must end in `PADDING`. Every loop stops at a line end, so none needs to test for the end of the array.
"""

import numpy as np

from arfftools_native.arrays import Bytes, Indices
from arfftools_native.runtime.machine_words import (
    WINDOW,
    bit_count,
    byte_at,
    byte_finder,
    copy_bytes,
    copy_window,
    inlined,
    text_kernel,
    text_subkernel,
    trailing_zeros,
)

PADDING = b"\r" * 2 * WINDOW  # Not LF, which would join a last CR to make one line end of the two.

TAB, LF, CR, SPACE, COMMA, PERCENT, BACKSLASH, QUESTION, AT_SIGN = b"\t\n\r ,%\\?@"
SINGLE_QUOTE, DOUBLE_QUOTE, OPEN_BRACE, CLOSE_BRACE = b"'\"{}"

# Kinds of token. ESCAPED is quoted text with escapes to decode; DOUBTFUL is quoted text that is never closed
# or has an escape that Weka would damage.
WORD, QUOTED, ESCAPED, DOUBTFUL, OPEN, CLOSE, LINE_END = range(7)
_GAP, COMMENT = 7, 8

_CLASSES = np.full(256, WORD, dtype=np.uint8)
_CLASSES[: SPACE + 1] = _CLASSES[COMMA] = _GAP
_CLASSES[[LF, CR]] = LINE_END
_CLASSES[[SINGLE_QUOTE, DOUBLE_QUOTE]] = QUOTED
_CLASSES[[OPEN_BRACE, CLOSE_BRACE, PERCENT]] = OPEN, CLOSE, COMMENT

# What each byte means after a backslash. Other letters, which Weka strips of their backslash, have 0.
_ESCAPES = np.array([0 if code > 127 or chr(code).isalnum() else code for code in range(256)], dtype=np.uint8)
_ESCAPES[list(b"abfnrtv01234567")] = list(b"\a\b\f\n\r\t\v01234567")
_ZERO = ord("0")

WORD_ENDS = np.flatnonzero(_CLASSES != WORD).tolist()
_find_word_ends = byte_finder(WORD_ENDS)
_find_quoting_marks = byte_finder(b"'\"\\\r\n")
_find_line_feeds, _find_returns = byte_finder(b"\n"), byte_finder(b"\r")


@inlined
def class_at(text: Bytes, at: int) -> int:
    """The kind of token that the byte at this position would start."""
    return byte_at(_CLASSES, byte_at(text, at))


@inlined
def skip_gap(text: Bytes, at: int) -> tuple[int, int]:
    """The position after a run of blanks and commas, and how many commas and tabs it has."""
    delimiters = 0
    while class_at(text, at) == _GAP:
        delimiters += (byte_at(text, at) == COMMA) | (byte_at(text, at) == TAB)
        at += 1
    return at, delimiters


@inlined
def next_token(text: Bytes, start: int) -> tuple[int, int]:
    """The kind and end of the token at `start`, which is not in a gap. A comment is part of its line end."""
    kind, at = class_at(text, start), start + 1
    if kind == WORD:
        while _find_word_ends(text, at) == 0:
            at += WINDOW
        return WORD, at + trailing_zeros(_find_word_ends(text, at))
    if kind == QUOTED:
        return _quoted_token(text, start)
    if kind >= LINE_END:
        at = start
        while class_at(text, at) != LINE_END:
            at += 1
        return LINE_END, at + 1 + (byte_at(text, at) == CR and byte_at(text, at + 1) == LF)
    return kind, at


@text_subkernel
def _quoted_token(text: Bytes, start: int) -> tuple[int, int]:
    kind, quote, at = QUOTED, byte_at(text, start), start + 1
    while True:
        while _find_quoting_marks(text, at) == 0:
            at += WINDOW
        at += trailing_zeros(_find_quoting_marks(text, at))
        byte = byte_at(text, at)
        if byte == quote:
            return kind, at + 1
        if class_at(text, at) == LINE_END:
            return DOUBTFUL, at
        if byte == BACKSLASH:
            at += 1
            kind = ESCAPED if kind != DOUBTFUL and byte_at(_ESCAPES, byte_at(text, at)) else DOUBTFUL
        at += 1


@text_subkernel
def copy_token(text: Bytes, kind: int, start: int, stop: int, out: Bytes, at: int) -> int:
    """Copy a token's text, which is never longer than the token. Returns the position after the copy."""
    if QUOTED <= kind <= ESCAPED:
        start, stop = start + 1, stop - 1
    if kind != ESCAPED:
        return copy_bytes(text, start, stop, out, at)
    while start < stop:
        plain = trailing_zeros(_find_quoting_marks(text, start) | 1 << WINDOW)
        copy_window(text, start, out, at)
        start, at = start + plain, at + plain
        if start == stop:
            break
        code = byte_at(text, start)
        start += 1
        if code == BACKSLASH:
            code = byte_at(_ESCAPES, byte_at(text, start))
            start += 1
            if 0 <= code - _ZERO < 8:
                code, last = code - _ZERO, start + 1
                while start <= last and code < 32 and 0 <= byte_at(text, start) - _ZERO < 8:
                    code, start = 8 * code + byte_at(text, start) - _ZERO, start + 1
                if code > 127:  # An octal escape is a code point, which takes two bytes from here up.
                    out[at] = 0xC0 | code >> 6
                    code, at = 0x80 | code & 0x3F, at + 1
        out[at] = code
        at += 1
    return at


@text_kernel
def tokenize(text: Bytes, stop: int, tokens: Indices) -> int:
    """Fill a row of `tokens` with each token's kind, start, end and the delimiters before it.

    Returns the number of tokens, which may be more than there was room for.
    """
    at = count = 0
    while at < stop:
        start, delimiters = skip_gap(text, at)
        kind, at = next_token(text, start)
        if count < len(tokens):
            tokens[count, 0], tokens[count, 1] = kind, start
            tokens[count, 2], tokens[count, 3] = at, delimiters
        count += 1
    return count


@text_kernel
def copy_tokens(text: Bytes, tokens: Indices, out: Bytes, ends: Indices) -> None:
    """Copy the texts of tokens (rows that begin kind, start, end) to `out`, with a zero byte after each."""
    at = 0
    for index in range(len(tokens)):
        at = copy_token(text, tokens[index, 0], int(tokens[index, 1]), int(tokens[index, 2]), out, at)
        out[at] = 0
        at += 1
        ends[index + 1] = at


@text_kernel
def count_lines(text: Bytes, start: int, stop: int) -> int:
    """Line ends of all three kinds."""
    count = 0
    while stop - start > WINDOW:
        count += bit_count(_find_line_ends(text, start))
        start += WINDOW
    return count + bit_count(_find_line_ends(text, start) & ((1 << stop - start) - 1))


@inlined
def _find_line_ends(text: Bytes, at: int) -> int:
    return _find_line_feeds(text, at) | (_find_returns(text, at) & ~_find_line_feeds(text, at + 1))
