"""Decimal text to the nearest double.

Short numbers take one exact multiplication or division (Clinger, 1990). Others are multiplied by a 128-bit
power of ten (Eisel and Lemire, 2021), and the very few that this cannot settle, or that have over 30
digits, are left to the caller.
"""

import math

from arfftools_native.arrays import Bytes
from arfftools_native.runtime.allocation_free import outlined
from arfftools_native.runtime.machine_words import (
    bits_of_float,
    byte_at,
    byte_finder,
    float_at,
    float_from_bits,
    inlined,
    int_at,
    leading_zeros,
    load_word,
    multiply_wide,
    shift_down,
    text_subkernel,
    trailing_zeros,
)
from arfftools_native.text.powers import EXACT_TENS, LOWEST_POWER, TENS, WIDE_TENS, binary_exponent

PLUS, MINUS, POINT, ZERO, LETTER_E = b"+-.0e"

find_non_digits = byte_finder(set(range(256)) - set(b"0123456789"))

_WORD_DIGITS = 19
_LOWER_CASE = 0x20
_EXACT_POWERS = 27  # 5 ** 27 fits in one word, so products with these powers lose nothing.


@inlined
def parse_number(text: Bytes, start: int) -> tuple[float, int]:
    """The number at `start` and the position after it. It is NaN if absent or unsettled."""
    sign = byte_at(text, start)
    signed = int((sign == MINUS) | (sign == PLUS))
    others = find_non_digits(text, start) ^ signed
    point = at = start + trailing_zeros(others)
    if others and byte_at(text, point) == POINT:
        others &= others - 1
        at = start + trailing_zeros(others)
    first, decimals = start + signed, at - point - (at > point)
    count, power, digits_stop = point - first + decimals, -decimals, at
    if count == 0 or others == 0:
        return math.nan, start
    if byte_at(text, at) | _LOWER_CASE == LETTER_E:
        exponent, at = _exponent(text, at)
        power += exponent
    if count <= 8:  # One word holds all the digits, once those after the point are moved up to close the gap.
        word = load_word(text, first)
        if decimals:
            after_point = -1 << 8 * (point - first)
            word = word & ~after_point | load_word(text, first + 1) & after_point
        digits = digits_in(word, count)
        value = _scaled(digits, power) if power else float(digits)
    elif count <= _WORD_DIGITS:
        digits = _append_digits(text, point + 1, decimals, _append_digits(text, first, point - first, 0))
        value = _scaled(digits, power) if count <= 15 else _nearest_double(digits, power)
    else:
        value = _nearest_to_long(text, first, digits_stop, power)
    return float_from_bits(bits_of_float(value) | int(sign == MINUS) << 63), at


@inlined
def _scaled(digits: int, power: int) -> float:
    """For digits that a double holds exactly."""
    return digits / float_at(EXACT_TENS, -power) if -22 <= power <= 0 else _far_scaled(digits, power)


@outlined
def _far_scaled(digits: int, power: int) -> float:
    return _nearest_double(digits, power)


@inlined
def _append_digits(text: Bytes, at: int, count: int, digits: int) -> int:
    """`digits` followed by the `count` digits at this position, which are from 0 to 19."""
    if count > 8:
        second = count - 8 if count < 16 else 8
        digits = digits * 100_000_000 + digits_in(load_word(text, at), 8)
        digits = digits * int_at(TENS, second) + digits_in(load_word(text, at + 8), second)
        at, count = at + 16, count - 8 - second
    return digits * int_at(TENS, count) + digits_in(load_word(text, at), count)


@inlined
def digits_in(word: int, count: int) -> int:
    """The number that a word's first 0 to 8 bytes spell. Each step joins neighbouring groups of digits."""
    word = (word & 0x0F0F0F0F0F0F0F0F) << 32 - 4 * count << 32 - 4 * count
    word = shift_down(word * (10 << 8 | 1), 8) & 0x00FF00FF00FF00FF
    word = shift_down(word * (100 << 16 | 1), 16) & 0x0000FFFF0000FFFF
    return shift_down(word * (10000 << 32 | 1), 32)


@inlined
def _exponent(text: Bytes, letter: int) -> tuple[int, int]:
    sign = byte_at(text, letter + 1)
    first = at = letter + 1 + ((sign == MINUS) | (sign == PLUS))
    exponent = 0
    while 0 <= byte_at(text, at) - ZERO <= 9:
        if exponent < 1 << 40:
            exponent = exponent * 10 + byte_at(text, at) - ZERO
        at += 1
    return (-exponent if sign == MINUS else exponent), (at if at > first else letter)


@outlined
def _nearest_to_long(text: Bytes, at: int, stop: int, power: int) -> float:
    """Digits that overflow a word are cut short. The answer stands if rounding them up agrees."""
    digits = count = inexact = 0
    while at < stop:
        digit = byte_at(text, at) - ZERO
        at += 1
        if digit < 0 or (digit == 0 and count == 0):
            continue
        if count < _WORD_DIGITS:
            digits, count = digits * 10 + digit, count + 1
        else:
            power, inexact = power + 1, inexact | (digit > 0)
    value = _nearest_double(digits, power)
    return value if value == _nearest_double(digits + inexact, power) else math.nan


@text_subkernel
def _nearest_double(digits: int, power: int) -> float:
    if digits == 0 or power < LOWEST_POWER:
        return 0.0
    if power > 308:
        return math.inf
    zeros = leading_zeros(digits)
    entry = 2 * (power - LOWEST_POWER)
    high, low = multiply_wide(digits << zeros, int_at(WIDE_TENS, entry + 1), int_at(WIDE_TENS, entry))
    top_bit = shift_down(high, 63)
    exponent = binary_exponent(power) + 1085 + top_bit - zeros
    spare = 9 + top_bit  # Bits of `high` below the 53 that are kept and the one that rounds them.
    if exponent < 0:
        spare, exponent = spare - exponent, 0
        if spare > 63:
            return 0.0
    kept, rest = shift_down(high, spare), high & ((1 << spare) - 1)
    if 0 <= power <= _EXACT_POWERS:
        if rest == 0 and low == 0 and kept & 3 == 1:
            kept -= 1  # A tie goes to the even neighbour.
    elif leading_zeros(low + 1) >= 63 and (high + shift_down(low, 63)) & ((2 << spare) - 1) == 1 << spare:
        return math.nan  # The rounded power leaves it open on which side of a tie the number is.
    if exponent >= 2046:
        return math.inf
    return float_from_bits((exponent << 52) + ((kept + 1) >> 1))
