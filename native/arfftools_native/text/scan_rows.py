"""Rows of ARFF text to numbers.

The kernel takes only rows that can mean one thing. It lists every other line as odd, and its caller either
reports that line or rewrites it plainly.
"""

import math
from typing import NamedTuple

from arfftools_native.arrays import Bytes, Floats, Indices, Int32s
from arfftools_native.runtime.allocation_free import outlined
from arfftools_native.runtime.machine_words import (
    bits_of_float,
    byte_at,
    float_at,
    inlined,
    int_at,
    load_word,
    set_float,
    text_kernel,
    trailing_zeros,
)
from arfftools_native.text.parse_number import digits_in, find_non_digits, parse_number
from arfftools_native.text.pool import Vocabulary, find, hash_of
from arfftools_native.text.tokens import (
    AT_SIGN,
    CLOSE,
    COMMA,
    COMMENT,
    ESCAPED,
    LINE_END,
    OPEN,
    QUESTION,
    QUOTED,
    SPACE,
    WORD,
    class_at,
    copy_token,
    next_token,
    skip_gap,
)

# What a column holds, if it is not nominal. A nominal column has the number of its group of labels.
NUMBER, TEXT = -1, -2
# In place of a count of rows: the output is dense, but the text has a sparse row.
NEEDS_SPARSE = -1

_ODD = -1
_BYTE_ORDER_MARK = 0xBFBBEF


class Layout(NamedTuple):
    """Each column's kind, the nominal columns' labels, and each label's value."""

    kinds: Indices
    labels: Vocabulary
    codes: Floats


class Output(NamedTuple):
    """Room for what is read. It is sparse if `row_ends` has any length.

    A cell that is neither a plain number nor a declared label is left to the caller. It gets NaN, and a row
    of `texts`: its token's kind, start and end, its position in `values`, and its column.
    A row of `odd_lines` is a line's start and end. `scratch` is as long as the text.
    """

    values: Floats
    columns: Int32s
    row_ends: Indices
    weights: Floats
    texts: Indices
    odd_lines: Indices
    scratch: Bytes


@text_kernel
def scan_rows(text: Bytes, at: int, stop: int, layout: Layout, out: Output) -> tuple[int, int, int, int]:
    """Read the whole lines from `at` to `stop`. Returns the counts of rows, cells, texts and odd lines."""
    rows = cells = texts = odd = 0
    sparse = len(out.row_ends) > 0
    while at < stop:
        first = skip_gap(text, at)[0]
        kind = class_at(text, first)
        if kind == OPEN and not sparse:
            return NEEDS_SPARSE, 0, 0, 0
        if kind != LINE_END and kind != COMMENT:
            end, new_cells, new_texts = _scan_cells(text, first, layout, out, cells, texts)
            weight, end = _scan_weight(text, end) if end != _ODD else (1.0, _ODD)
            if end != _ODD:
                out.weights[rows] = weight
                if sparse:
                    out.row_ends[rows] = new_cells
                at, rows, cells, texts = end, rows + 1, new_cells, new_texts
                continue
        end = _skip_line(text, first)
        if kind != LINE_END and kind != COMMENT:
            out.odd_lines[odd, 0], out.odd_lines[odd, 1] = at, end
            odd += 1
        at = end
    return rows, cells, texts, odd


@inlined
def _scan_cells(
    text: Bytes, at: int, layout: Layout, out: Output, cells: int, texts: int
) -> tuple[int, int, int]:
    """One row's values. Returns the position after them, or _ODD, and the new counts of cells and texts."""
    braced = class_at(text, at) == OPEN
    # Where files were joined, a line such as `@relation x` could pass for a row of strings.
    declares = byte_at(text, at) == AT_SIGN or load_word(text, at) & 0xFFFFFF == _BYTE_ORDER_MARK
    if braced:
        at = skip_gap(text, at + 1)[0]
    column, last_column, sparse = -1, len(layout.kinds) - 1, len(out.row_ends) > 0
    after_blanks = 0
    while True:
        column += 1
        if braced:
            if class_at(text, at) == CLOSE:
                return at + 1, cells, texts
            column, at = _scan_index(text, at, column, last_column)
            if at == _ODD:
                return _ODD, 0, 0
        value, token, end = _scan_value(text, at, layout, int_at(layout.kinds, column), out.scratch)
        if end == _ODD:
            return _ODD, 0, 0
        if token >= 0:
            out.texts[texts, 0], out.texts[texts, 1], out.texts[texts, 2] = token, at, end
            out.texts[texts, 3], out.texts[texts, 4] = cells, column
            texts += 1
        set_float(out.values, cells, value)
        if sparse:
            out.columns[cells] = column
            cells -= bits_of_float(value) == 0
        cells += 1
        if column == last_column and not braced:
            # Blanks may part all values, but among commas they suggest one value with a blank in it.
            plain = after_blanks == 0 or after_blanks == column
            return (end if plain and not (declares and after_blanks == column) else _ODD), cells, texts
        at = end + 1
        if byte_at(text, end) != COMMA or class_at(text, at) > QUOTED:
            at, delimiters = skip_gap(text, end)
            after_blanks += delimiters == 0
            if at == end and class_at(text, at) != CLOSE:
                return _ODD, 0, 0


@inlined
def _scan_index(text: Bytes, start: int, lowest: int, highest: int) -> tuple[int, int]:
    count = trailing_zeros(find_non_digits(text, start) | 1 << 8)
    index, end = digits_in(load_word(text, start), count), start + count
    plain = count > 0 and byte_at(text, end) == SPACE and lowest <= index <= highest
    if plain and class_at(text, end + 1) <= QUOTED:
        return index, end + 1
    at = skip_gap(text, end)[0]
    return index, (at if count and at > end and lowest <= index <= highest else _ODD)


@inlined
def _scan_value(text: Bytes, at: int, layout: Layout, kind: int, scratch: Bytes) -> tuple[float, int, int]:
    """A cell's value, its kind of token if it is left to the caller (else -1), and its end or _ODD."""
    if kind == NUMBER:
        value, end = parse_number(text, at)
        if value == value and class_at(text, end) != WORD:
            return value, -1, end
    token, end = next_token(text, at)
    if token > ESCAPED or (token == WORD and class_at(text, end) == COMMENT):
        return 0.0, -1, _ODD
    if end == at + 1 and byte_at(text, at) == QUESTION:
        return math.nan, -1, end
    if kind == NUMBER and token == QUOTED:
        value = _number_between(text, at + 1, end - 1)
        return value, (-1 if value == value else token), end
    if kind >= 0:
        start, stop = (at, end) if token == WORD else (at + 1, end - 1)
        if token == ESCAPED:
            text, start, stop = scratch, 0, copy_token(text, token, at, end, scratch, 0)
        label = find(layout.labels, kind, hash_of(text, start, stop), text, start, stop)[0]
        if label >= 0:
            return float_at(layout.codes, label), -1, end
    return math.nan, token, end


@inlined
def _scan_weight(text: Bytes, end: int) -> tuple[float, int]:
    """What follows a row's values: its weight, and the start of the next line or _ODD."""
    weight, at = 1.0, skip_gap(text, end)[0]
    if at > end and class_at(text, at) == OPEN:
        stop = next_token(text, at + 1)[1]
        weight = _number_between(text, at + 1, stop)
        if weight != weight or class_at(text, stop) != CLOSE:
            return weight, _ODD
        at = skip_gap(text, stop + 1)[0]
    kind, at = next_token(text, at)
    return weight, (at if kind == LINE_END else _ODD)


@outlined
def _number_between(text: Bytes, start: int, stop: int) -> float:
    value, end = parse_number(text, start)
    return value if end == stop else math.nan


@inlined
def _skip_line(text: Bytes, at: int) -> int:
    while True:
        kind, at = next_token(text, skip_gap(text, at)[0])
        if kind == LINE_END:
            return at
