"""Numbers as Weka prints them in models and summaries."""

import math
from decimal import Decimal

import numpy as np


def weka_number(value: float, decimals: int) -> str:
    """At most `decimals` decimals, rounded half up on the exact binary value, without trailing zeros."""
    if not math.isfinite(value):
        return java_double(value)
    value = float(value)
    is_half = value * 2 ** (decimals + 1) % 2 == 1
    if decimals <= 6 and abs(value) < 1e9 and not is_half:  # Within 15 digits, all methods agree.
        return f"{value:#.{decimals}f}".rstrip("0").rstrip(".")
    if abs(value) >= 2**53:
        return "-" * (value < 0) + str(_rounded_off(int(abs(value)), int(math.ulp(value))))
    text = np.format_float_positional(value, decimals, trim="-")
    # NumPy rounds an exact half to even, and Java away from zero.
    if is_half and float(text) != value:
        return np.format_float_positional(math.nextafter(value, 2 * value), decimals, trim="-")
    return text


def _rounded_off(number: int, spacing: int) -> int:
    """A huge float, whose neighbours are `spacing` away, with as many digits as Java keeps."""
    unit: int = 10 ** (len(str(spacing // 4)) - 1)
    if number >= 2**63:
        while 2 * abs((number + 5 * unit) // (10 * unit) * 10 * unit - number) < spacing:
            unit *= 10
    return (number + unit // 2) // unit * unit


def aligned_number(value: float, width: int, decimals: int) -> str:
    """Padded so that decimal points line up; a number too long for that is left as it is."""
    text = weka_number(value, decimals)
    room = width - (decimals + 1 if decimals else 0) - len(text.partition(".")[0])
    return text if room < 0 else (" " * room + text).ljust(width)


def hundredths(value: float) -> str:
    """A weight as J48 and AdaBoostM1 print it: rounded to hundredths, as a Java double."""
    scaled = max(-(2.0**63), min(value * 100, 2.0**63))
    return java_double((math.floor(scaled) + (scaled % 1 >= 0.5)) / 100)


def java_double(value: float) -> str:
    """Java's `Double.toString`."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(float(value))
    mantissa, exponent = f"{Decimal(repr(float(value))).normalize():E}".split("E")
    return f"{mantissa if '.' in mantissa else mantissa + '.0'}E{int(exponent)}"
