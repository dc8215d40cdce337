"""Numbers as Weka prints them in models and summaries."""

import math
from decimal import Decimal

import numpy as np


def weka_number(value: float, decimals: int) -> str:
    """At most `decimals` decimals, rounded half up on the exact binary value, without trailing zeros."""
    if not math.isfinite(value):
        return java_double(value)
    value = float(value)
    text = np.format_float_positional(value, decimals, trim="-")
    # NumPy rounds an exact half to even, and Java away from zero.
    if value * 2 ** (decimals + 1) % 2 == 1 and float(text) != value:
        return np.format_float_positional(math.nextafter(value, 2 * value), decimals, trim="-")
    return text


def aligned_number(value: float, width: int, decimals: int) -> str:
    """Padded so that decimal points line up; a number too long for that is left as it is."""
    text = weka_number(value, decimals)
    room = width - (decimals + 1 if decimals else 0) - len(text.partition(".")[0])
    return text if room < 0 else (" " * room + text).ljust(width)


def java_double(value: float) -> str:
    """Java's `Double.toString`."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(float(value))
    mantissa, exponent = f"{Decimal(repr(float(value))).normalize():E}".split("E")
    return f"{mantissa if '.' in mantissa else mantissa + '.0'}E{int(exponent)}"
