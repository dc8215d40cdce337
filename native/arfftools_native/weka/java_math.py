"""`Math.exp` and `Math.log`, bit for bit as Java gives them on x86-64.

The C library's differ in the last bit for about one argument in a thousand, which is enough to change a
model. Java uses routines from Intel's maths library there. The method and the polynomials' coefficients are
Intel's: a table lookup brings the argument close to zero, and a short polynomial does the rest. Only plain
arithmetic is used here, so the results are the same on any processor, and loops over them can vectorise.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from arfftools_native.arrays import Floats
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel, inlined
from arfftools_native.runtime.machine_words import bits_of_float, float_from_bits
from arfftools_native.runtime.vectors import (
    VECTOR,
    Number,
    all_of,
    as_bits,
    as_float,
    looked_up,
    put,
    vector_at,
    where,
)

_PRECISION = 160  # Bits after the point, in the whole numbers from which the tables are made.
_ONE = 1 << _PRECISION
_BITS_OF_ONE = 1023 << 52
_FRACTION = (1 << 52) - 1
_SMALLEST_NORMAL = 2.0**-1022
_ROUNDER = 1.5 * 2.0**52  # Adding this rounds a number, and leaves it in the low bits of the sum.

_STEPS_PER_UNIT = float_from_bits(0x40571547652B82FE)  # 64 / ln 2
_STEP_HEAD, _STEP_TAIL = float_from_bits(0x3F862E42FEFA0000), float_from_bits(0x3D1CF79ABC9E3B3A)
_EXP_2, _EXP_3 = float_from_bits(0x3FDFFFFFFFFFFFFE), float_from_bits(0x3FC5555555548BA1)
_EXP_4, _EXP_5 = float_from_bits(0x3FA55555555B9E25), float_from_bits(0x3F811115C090CF0F)
_EXP_6 = float_from_bits(0x3F56C15CE3289860)
_LN2_HEAD, _LN2_TAIL = float_from_bits(0x3FE62E42FEFA3800), float_from_bits(0x3D2EF35793C76730)
_LOG_6 = float_from_bits(0xBFC5555E3D6FB175)

# Java rounds the processor's approximate reciprocal of 1 + i/4096 to 256ths. These are the i at which that
# falls by one, measured on an AMD EPYC. Exact reciprocals would change one logarithm in a million.
# fmt: off
_RECIPROCAL_FALLS = (
    8, 24, 41, 57, 74, 91, 107, 124, 141, 158, 175, 193, 211, 229, 246, 264, 283, 301, 320, 338, 357, 376,
    395, 414, 434, 454, 473, 493, 513, 534, 555, 575, 596, 617, 639, 660, 682, 703, 726, 748, 770, 793, 816,
    839, 863, 886, 910, 934, 958, 982, 1007, 1032, 1057, 1083, 1109, 1134, 1161, 1187, 1214, 1241, 1269, 1296,
    1324, 1352, 1380, 1409, 1438, 1468, 1497, 1527, 1557, 1588, 1619, 1650, 1682, 1714, 1747, 1779, 1812,
    1845, 1880, 1914, 1948, 1983, 2019, 2055, 2091, 2128, 2165, 2203, 2241, 2279, 2318, 2357, 2398, 2438,
    2479, 2521, 2562, 2605, 2648, 2692, 2736, 2780, 2826, 2873, 2919, 2966, 3014, 3062, 3112, 3162, 3211,
    3263, 3315, 3368, 3421, 3475, 3532, 3586, 3643, 3702, 3759, 3819, 3879, 3940, 4002, 4066,
)
# fmt: on


def _power_tables() -> tuple[Floats, Floats]:
    """2^(j/64) rounded down, and what that loses as a share of it."""
    root = 2 * _ONE
    for _ in range(6):
        root = math.isqrt(root * _ONE)
    power, heads, tails = _ONE, [], []
    for _ in range(64):
        head = power >> (_PRECISION - 52) << (_PRECISION - 52)
        heads.append(head / _ONE)
        tails.append((power - head) / head)
        power = power * root >> _PRECISION
    return np.array(heads), np.array(tails)


def _logarithm_tables() -> tuple[Floats, Floats]:
    """-ln(1 - j/256), as the nearest multiple of 2^-42 and the rest."""
    total, heads, tails = 0, [], []
    for count in range(256, 127, -1):
        head = (total + (_ONE >> 43)) >> (_PRECISION - 42) << (_PRECISION - 42)
        heads.append(head / _ONE)
        tails.append((total - head) / _ONE)
        total += sum(2 * _ONE // (odd * (2 * count - 1) ** odd) for odd in range(1, 16, 2))
    return np.array(heads), np.array(tails)


_POWERS, _POWER_TAILS = _power_tables()
_LOG_HEADS, _LOG_TAILS = _logarithm_tables()
_FALLS_SO_FAR = np.searchsorted(_RECIPROCAL_FALLS, np.arange(4096), side="right").astype(np.int32)


@inlined
def _exp_parts(x: Number) -> tuple[Number, Number, Number]:
    """p, T and k, such that exp(x) = (p * T + T) * 2^k."""
    rounded = x * _STEPS_PER_UNIT + _ROUNDER
    steps, count = rounded - _ROUNDER, (as_bits(rounded) & _FRACTION) - (1 << 51)
    r = x - steps * _STEP_HEAD - steps * _STEP_TAIL
    r2 = r * r
    r3 = r * r2
    p = r + looked_up(_POWER_TAILS, count & 63) + r3 * r2 * (_EXP_5 + _EXP_6 * r) + r3 * (_EXP_3 + _EXP_4 * r)
    return p + r2 * _EXP_2, looked_up(_POWERS, count & 63), count >> 6


@inlined
def moderate_exp(x: Number) -> Number:
    """`java_exp` of a number or a vector, for an inner loop that knows that |x| < 700."""
    p, power, exponent = _exp_parts(x)
    scaled = as_float(as_bits(power) + (exponent << 52))
    return p * scaled + scaled


@inlined
def java_exp(x: float) -> float:
    """`Math.exp`."""
    if abs(x) < 700:
        return float(moderate_exp(x))
    if not abs(x) < 750:
        return 0.0 if x < 0 else x * math.inf
    p, power, exponent = _exp_parts(x)
    half = exponent >> 1  # The whole power of two may be out of range.
    first = as_float(_BITS_OF_ONE + (half << 52))
    second = as_float(_BITS_OF_ONE + ((exponent - half) << 52))
    whole: float = (p * power + power) * first * second
    if whole >= _SMALLEST_NORMAL or exponent < -1074:
        return whole
    # The bits of T that fit in so small a result are kept apart, so that the rest is not rounded twice.
    head = as_float(as_bits(power) & (-1 << (-1022 - exponent)))
    return float(head * first * second + (p * power + (power - head)) * first * second)


@inlined
def java_log(x: float) -> float:
    """`Math.log`."""
    if not 0 < x < math.inf:
        return -math.inf if x == 0 else x if x > 0 else math.nan
    is_tiny = x < _SMALLEST_NORMAL
    bits = bits_of_float(x * 2.0**128 if is_tiny else x)
    exponent = float((bits >> 52) - (1023 + 128 if is_tiny else 1023))
    fraction = float_from_bits(bits & _FRACTION | _BITS_OF_ONE)
    head = float_from_bits(bits & (127 << 45) | _BITS_OF_ONE)
    entry = _FALLS_SO_FAR[(bits >> 40) & 4095] & 255
    reciprocal = 1 - entry * (1 / 256)
    r = (fraction - head) * reciprocal + (head * reciprocal - 1)
    coarse = _LOG_HEADS[entry] + exponent * _LN2_HEAD
    total = coarse + r
    lost = r + (coarse - total) + (exponent * _LN2_TAIL + _LOG_TAILS[entry])
    r2 = r * r
    high_terms = ((_LOG_6 * r + 0.2) * r + 1 / 7 * r * r2) * (r2 * r2)
    low_terms = (1 / 3 * r - 0.5 - 0.25 * r2) * r2
    result: float = total + (lost + high_terms + low_terms)
    return result


@bare_subkernel
def exp_in_place(values: Floats, start: int, stop: int) -> None:
    """`java_exp` of a span of a flat array, a vector at a time."""
    while start < stop:
        if start + VECTOR <= stop:
            x = vector_at(values, start)
            usable = where(x < -750, 0.0, x)
            if all_of(usable * usable < 700 * 700):
                put(values, start, where(x < -750, 0.0, moderate_exp(usable)))
                start += VECTOR
                continue
        for at in range(start, min(start + VECTOR, stop)):
            values[at] = java_exp(values[at])
        start += VECTOR


def java_exps(values: ArrayLike) -> Floats:
    """`Math.exp` of each value, in an array of the same shape."""
    results = np.array(values, dtype=np.float64, order="C")
    _exp_each.sized(3 * results.size)(results.reshape(-1))
    return results


def java_logs(values: ArrayLike) -> Floats:
    """`Math.log` of each value, in an array of the same shape."""
    results = np.array(values, dtype=np.float64, order="C")
    _log_each.sized(5 * results.size)(results.reshape(-1))
    return results


@bare_kernel
def _exp_each(values: Floats) -> None:
    exp_in_place(values, 0, len(values))


@bare_kernel
def _log_each(values: Floats) -> None:
    for at in range(len(values)):
        values[at] = java_log(values[at])
