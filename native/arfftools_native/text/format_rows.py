"""Numbers to rows of ARFF or CSV text."""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Bytes, Floats, Indices, Int32s
from arfftools_native.runtime.machine_words import (
    WINDOW,
    byte_at,
    byte_finder,
    copy_bytes,
    copy_window,
    float_at,
    inlined,
    int_at,
    set_byte,
    text_kernel,
    text_subkernel,
    trailing_zeros,
)
from arfftools_native.text.format_number import format_integer, format_number
from arfftools_native.text.parse_number import POINT, ZERO
from arfftools_native.text.pool import Pool
from arfftools_native.text.tokens import (
    AT_SIGN,
    BACKSLASH,
    CLOSE_BRACE,
    COMMA,
    DOUBLE_QUOTE,
    LF,
    OPEN_BRACE,
    PADDING,
    QUESTION,
    SINGLE_QUOTE,
    SPACE,
    WORD_ENDS,
)

# An octal escape is the longest form of a byte.
QUOTING_GROWTH = 4
# In place of a first label. Some numbers get a fourth decimal, so that 1.234 is not read as thousands.
NO_LABELS, NEVER_THREE_DECIMALS = -1, -2

_NAN = int.from_bytes(b"NaN", "little")

# The letter that follows the backslash. Other control characters are written in octal, which Weka reads.
_ESCAPE_LETTERS = np.zeros(256, dtype=np.uint8)
_ESCAPE_LETTERS[list(b"\t\n\r\\'\"")] = list(b"tnr\\'\"")

_find_escaped = byte_finder([*range(SPACE), BACKSLASH, SINGLE_QUOTE, DOUBLE_QUOTE])
# Beyond ASCII there are blanks that other readers split at.
_find_quoted = byte_finder([*WORD_ENDS, BACKSLASH, *range(127, 256)])


class Cells(NamedTuple):
    """Rows to write. They are sparse if `row_starts` has any length."""

    values: Floats
    columns: Int32s
    row_starts: Indices
    weights: Floats


class Spelling(NamedTuple):
    """How each column is written.

    A nominal column has `label_counts` labels, already quoted, from `first_labels` on; others are below 0.
    `text_columns` lists, in order and then the width, the columns whose cells are taken one after another
    from `texts`, starting at `next_texts`. That is -1 for the rest. In a sheet, missing cells are empty.
    """

    labels: Pool
    first_labels: Indices
    label_counts: Indices
    texts: Pool
    text_columns: Indices
    next_texts: Indices
    separator: int = COMMA
    is_sheet: bool = False


def quoted(pool: Pool) -> Pool:
    """Each text as an ARFF token."""
    size = QUOTING_GROWTH * (len(pool.data) + len(PADDING))
    out = Pool(np.empty(size, dtype=np.uint8), np.zeros_like(pool.starts))
    _quote_all.sized(3 * len(pool.starts) + len(pool.data))(pool, out)
    return out


@text_kernel
def _quote_all(pool: Pool, out: Pool) -> None:
    at = 0
    for entry in range(len(pool.starts) - 1):
        at = _format_text(pool, entry, out.data, at) + 1
        out.data[at - 1] = 0
        out.starts[entry + 1] = at


@text_kernel
def format_rows(cells: Cells, spelling: Spelling, out: Bytes) -> int:
    """Returns the bytes written, or -1 less the column of a nominal value that is no label's position."""
    at, width, sparse = 0, len(spelling.first_labels), len(cells.row_starts) > 0
    for row in range(len(cells.weights)):
        cell = int_at(cells.row_starts, row) if sparse else row * width
        stop = int_at(cells.row_starts, row + 1) if sparse else cell + width
        out[at] = OPEN_BRACE
        at += sparse
        first, column, text_column = at, -1, 0
        # Weka would fill an omitted text with another row's, so sparse rows spell out every text.
        while cell < stop or (sparse and int_at(spelling.text_columns, text_column) < width):
            column, stored = column + 1, True
            if sparse:
                column = int_at(spelling.text_columns, text_column)
                stored = cell < stop and cells.columns[cell] <= column
                if stored and cells.columns[cell] < column:
                    column = int(cells.columns[cell])
                else:
                    text_column += 1
                at = format_integer(column, out, at) + 1
                out[at - 1] = SPACE
            at = _format_cell(float_at(cells.values, cell) if stored else 0.0, column, spelling, out, at)
            if at < 0:
                return -1 - column
            set_byte(out, at, spelling.separator)
            at, cell = at + 1, cell + stored
        if spelling.is_sheet and at - first == width:  # Readers skip a row that has only separators.
            for place in range(3):
                set_byte(out, at + place, spelling.separator)
            for place in range(3):
                set_byte(out, first + place, _NAN >> 8 * place & 255)
            at += 3
        at -= at > first
        out[at] = CLOSE_BRACE
        at = _format_weight(cells.weights[row], out, at + sparse)
    return at


@inlined
def _format_cell(value: float, column: int, spelling: Spelling, out: Bytes, at: int) -> int:
    if value != value:
        out[at] = QUESTION
        return at if spelling.is_sheet else at + 1
    label = int_at(spelling.first_labels, column)
    if label >= 0:
        if not 0 <= value < int_at(spelling.label_counts, column) or value != int(value):
            return -1
        data, starts = spelling.labels
        label += int(value)
        return copy_bytes(data, int_at(starts, label), int_at(starts, label + 1) - 1, out, at)
    entry = int_at(spelling.next_texts, column)
    if entry < 0:
        stop = format_number(value, spelling.is_sheet, out, at)
        if label == NEVER_THREE_DECIMALS and 1 <= abs(value) < 1000 and stop - at > 4:
            set_byte(out, stop, ZERO)
            stop += byte_at(out, stop - 4) == POINT
        return stop
    spelling.next_texts[column] = entry + 1
    return _format_text(spelling.texts, entry, out, at)


@inlined
def _format_weight(weight: float, out: Bytes, at: int) -> int:
    if weight != 1:
        out[at], out[at + 1] = COMMA, OPEN_BRACE
        at = format_number(weight, False, out, at + 2) + 1
        out[at - 1] = CLOSE_BRACE
    out[at] = LF
    return at + 1


@text_subkernel
def _format_text(pool: Pool, entry: int, out: Bytes, at: int) -> int:
    text, start, stop = pool.data, int_at(pool.starts, entry), int_at(pool.starts, entry + 1) - 1
    if _can_stay_bare(text, start, stop):
        return copy_bytes(text, start, stop, out, at)
    out[at] = SINGLE_QUOTE
    at += 1
    while True:
        marks = _find_escaped(text, start)
        plain = trailing_zeros(marks | 1 << WINDOW)
        copy_window(text, start, out, at)
        start, at = start + plain, at + plain
        if marks == 0:
            continue
        if start == stop:  # The zero byte after the text is a mark too.
            out[at] = SINGLE_QUOTE
            return at + 1
        at = _format_escape(byte_at(text, start), out, at)
        start += 1


@inlined
def _can_stay_bare(text: Bytes, start: int, stop: int) -> bool:
    at = start
    while _find_quoted(text, at) == 0:
        at += WINDOW
    at += trailing_zeros(_find_quoted(text, at))
    first = byte_at(text, start)
    return at == stop and at > start and first != AT_SIGN and (first != QUESTION or stop > start + 1)


@inlined
def _format_escape(byte: int, out: Bytes, at: int) -> int:
    out[at], out[at + 1] = BACKSLASH, byte_at(_ESCAPE_LETTERS, byte)
    if out[at + 1]:
        return at + 2
    out[at + 1], out[at + 2], out[at + 3] = ZERO, ZERO + (byte >> 3), ZERO + (byte & 7)
    return at + 4
