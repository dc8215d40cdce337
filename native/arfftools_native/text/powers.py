"""Powers of ten, as reading and writing numbers need them."""

import numpy as np

from arfftools_native.runtime.machine_words import inlined

LOWEST_POWER = -343
HIGHEST_POWER = 324

TENS = np.array([10**power for power in range(19)], dtype=np.int64)
EXACT_TENS = np.array([float(10**power) for power in range(23)])


def _leading_bits(power: int) -> bytes:
    scaled = (10**power << 128) if power >= 0 else (1 << 1400) // 10**-power
    leading: int = scaled >> (scaled.bit_length() - 128)
    return leading.to_bytes(16, "little")


# The leading 128 bits of each power, rounded down: the low word, then the high word.
WIDE_TENS = np.frombuffer(b"".join(map(_leading_bits, range(LOWEST_POWER, HIGHEST_POWER + 1))), dtype="<i8")


@inlined
def binary_exponent(power: int) -> int:
    """floor(log2(10 ** power))."""
    return (power * 1741647) >> 19
