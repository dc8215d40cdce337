"""A double as the shortest decimal text that reads back to it, by Giulietti's Schubfach method (2020)."""

import numpy as np

from arfftools_native.arrays import Bytes
from arfftools_native.runtime.machine_words import (
    EACH_BYTE,
    bits_of_float,
    inlined,
    int_at,
    leading_zeros,
    load_word,
    multiply_wide,
    set_byte,
    shift_down,
    store_word,
    text_subkernel,
    trailing_zeros,
)
from arfftools_native.text.parse_number import LETTER_E, MINUS, POINT, ZERO
from arfftools_native.text.powers import LOWEST_POWER, TENS, WIDE_TENS, binary_exponent

LONGEST_NUMBER, LONGEST_IN_SHEET = 25, 34
# Numbers are built with whole words, which reach this far past the position where they start.
NUMBER_REACH = 64

_INFINITY = int.from_bytes(b"Infinity", "little")
_SMALL_PREFIX = int.from_bytes(b"0.000000", "little")
_HIDDEN_BIT = 1 << 52
_ZEROS = EACH_BYTE * ZERO
# The four digits of each number under 10,000, a byte each, and room to load the last as a word.
_FOUR_DIGITS = np.append(np.indices((10,) * 4, dtype=np.uint8).reshape(4, -1).T, np.zeros(4, dtype=np.uint8))


@inlined
def format_number(value: float, for_sheet: bool, out: Bytes, at: int) -> int:
    """Write any value but NaN, and return the position after it.

    `for_sheet` keeps exponents for numbers under 1e-15, and for those that would pass for long identifiers.
    """
    bits = bits_of_float(value)
    set_byte(out, at, MINUS)
    at += shift_down(bits, 63)
    size = abs(value)
    if size < 1e7:
        whole = int(size)
        if whole == size:
            return _format_leading(whole, out, at)
        scaled = int(size * 1e8 + 0.5)
        if scaled / 1e8 == size:
            return _format_short(scaled - whole * 100_000_000, out, _format_leading(whole, out, at))
    return _format_long(size, for_sheet, out, at)


@text_subkernel
def _format_long(size: float, for_sheet: bool, out: Bytes, at: int) -> int:
    if size < (2.0**53 if for_sheet else 1e15) and int(size) == size:
        return format_integer(int(size), out, at)
    if size > 1.7976931348623157e308:
        store_word(out, at, _INFINITY)
        return at + 8
    bits = bits_of_float(size)
    digits, power = _shortest(shift_down(bits, 52), bits & (_HIDDEN_BIT - 1))
    return _format_decimal(digits, power, 15 if for_sheet else 6, for_sheet and size >= 2.0**53, out, at)


@text_subkernel
def format_integer(number: int, out: Bytes, at: int) -> int:
    """Write a number from 0 to 10 ** 18, and return the position after it."""
    if number < 100_000_000:
        return _format_leading(number, out, at)
    upper = number // 100_000_000
    if upper < 100_000_000:
        at = _format_leading(upper, out, at)
    else:
        at = _format_leading(upper // 100_000_000, out, at) + 8
        store_word(out, at - 8, _eight_digits(upper % 100_000_000) + _ZEROS)
    store_word(out, at, _eight_digits(number - upper * 100_000_000) + _ZEROS)
    return at + 8


@inlined
def _format_leading(number: int, out: Bytes, at: int) -> int:
    """A number under 10 ** 8, without zeros before it."""
    word = load_word(_FOUR_DIGITS, 4 * number) << 32 if number < 10_000 else _eight_digits(number)
    skipped = trailing_zeros(word | 1 << 56) & 56
    store_word(out, at, shift_down(word, skipped) + _ZEROS)
    return at + 8 - (skipped >> 3)


@inlined
def _digit_count(number: int) -> int:
    estimate = (64 - leading_zeros(number | 1)) * 1233 >> 12
    return estimate + (number | 1 >= int_at(TENS, estimate))


@inlined
def _eight_digits(number: int) -> int:
    """The digits of a number under 10 ** 8, a byte each."""
    upper = number * 109951163 >> 40
    lower = number - upper * 10_000
    return load_word(_FOUR_DIGITS, 4 * upper) & 0xFFFFFFFF | load_word(_FOUR_DIGITS, 4 * lower) << 32


@inlined
def _format_short(decimals: int, out: Bytes, at: int) -> int:
    """No two numbers of 15 digits share a double, so eight decimals less their last zeros are the fewest."""
    word = _eight_digits(decimals)
    set_byte(out, at, POINT)
    store_word(out, at + 1, word + _ZEROS)
    return at + 9 - (leading_zeros(word) >> 3)


@inlined
def _format_decimal(digits: int, power: int, most_zeros: int, scientific: bool, out: Bytes, at: int) -> int:
    if digits % 10 == 0:
        for zeros, unit in ((8, 100_000_000), (4, 10_000), (2, 100), (1, 10), (1, 10)):
            if digits % unit == 0:
                digits, power = digits // unit, power + zeros
    whole = _digit_count(digits) + power
    if -most_zeros < whole <= 0:
        store_word(out, at, _SMALL_PREFIX)
        store_word(out, at + 8, _ZEROS)
        return format_integer(digits, out, at + 2 - whole)
    scientific |= whole < 0 or power > 0
    point = at + (1 if scientific else whole)
    stop = format_integer(digits, out, at)
    if point < stop:
        first, second = load_word(out, point), load_word(out, point + 8)
        out[point] = POINT
        store_word(out, point + 1, first)
        store_word(out, point + 9, second)
        stop += 1
    if not scientific:
        return stop
    out[stop], out[stop + 1] = LETTER_E, MINUS
    return format_integer(abs(whole - 1), out, stop + 1 + (whole < 0))


@inlined
def _scaled(quarters: int, high: int, low: int) -> int:
    """The whole part of a product, made odd if a fraction was cut off."""
    whole, fraction = multiply_wide(quarters, high, low)
    return whole | (shift_down(fraction, 1) != 0)


@inlined
def _shortest(biased_exponent: int, fraction: int) -> tuple[int, int]:
    """The fewest digits, and their power of ten, that lie nearer to this double than to its neighbours."""
    significand = fraction | _HIDDEN_BIT if biased_exponent else fraction
    exponent = (biased_exponent if biased_exponent else 1) - 1075
    narrow_below = fraction == 0 and biased_exponent > 1
    power = (exponent * 1262611 - (524031 if narrow_below else 0)) >> 22
    shift = exponent + binary_exponent(-power) + 1
    entry = 2 * (-power - LOWEST_POWER)
    high, low = int_at(WIDE_TENS, entry + 1), int_at(WIDE_TENS, entry) + 1
    odd = significand & 1
    lower = _scaled((4 * significand - 2 + narrow_below) << shift, high, low) + odd
    middle = _scaled(4 * significand << shift, high, low)
    upper = _scaled((4 * significand + 2) << shift, high, low) - odd
    digits = middle >> 2
    tens = digits // 10
    down_fits, up_fits = lower <= 40 * tens, 40 * tens + 40 <= upper
    if digits >= 10 and down_fits != up_fits:
        return tens + up_fits, power + 1
    down_fits, up_fits = lower <= 4 * digits, 4 * digits + 4 <= upper
    if down_fits != up_fits:
        return digits + up_fits, power
    return digits + (middle + (digits & 1) > 4 * digits + 2), power
