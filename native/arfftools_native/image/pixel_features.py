"""The ten features of a pixel, from its code: colour and texture packed into one integer."""

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Floats, Indices, Int32s
from arfftools_native.runtime.jit import kernel, subkernel

FEATURES = ("R", "G", "B", "r", "g", "b", "H", "S", "V", "T")
_BLOCK = 200
_HASH_BITS = 16


def features_of_codes(codes: Int32s) -> Floats:
    """A row of FEATURES for each code, which is R + (G << 8) + (B << 16) + (T << 24).

    A last column of NaN leaves room for a class.
    """
    rows = np.empty((len(codes), len(FEATURES) + 1))
    _fill_features(np.ascontiguousarray(codes, dtype=np.int32), rows)
    return rows


def without_repeats(codes: Int32s) -> tuple[Int32s, Indices]:
    """The codes with nearly all repeats left out, and each given code's position among those kept."""
    latest = np.zeros(1 << _HASH_BITS, dtype=np.uint32)
    kept, positions = np.empty(len(codes), dtype=np.int32), np.empty(len(codes), dtype=np.intp)
    kept[:1] = -1  # No code is negative, so the first cannot pass for a repeat.
    count = _drop_repeats(np.ascontiguousarray(codes, dtype=np.int32), latest, kept, positions)
    return kept[:count], positions


@subkernel
def _ratio(part: float, whole: float) -> float:
    """Six decimals keep all ratios of 8-bit channels apart, and are what Weka keeps when it saves a file."""
    rounded: float = np.rint(1e6 * part / whole)
    return rounded / 1e6


@kernel
def _fill_features(codes: Int32s, rows: Floats) -> None:
    """The divisions vectorise only if each feature's values lie side by side, so blocks are turned after."""
    block = np.empty(len(FEATURES) * _BLOCK)
    for start in range(0, len(codes), _BLOCK):
        some, their_rows = codes[start : start + _BLOCK], rows[start : start + _BLOCK]
        _fill_block(some, block)
        for pixel in range(len(some)):
            for feature in range(len(FEATURES)):
                their_rows[pixel, feature] = block[feature * _BLOCK + pixel]
            their_rows[pixel, len(FEATURES)] = np.nan


@subkernel
def _fill_block(codes: Int32s, block: Floats) -> None:
    for pixel in range(len(codes)):
        code = codes[pixel]
        red, green, blue = float(code & 255), float(code >> 8 & 255), float(code >> 16 & 255)
        highest = max(red, max(green, blue))
        chroma = highest - min(red, min(green, blue))
        sixths = red - green + 4 * chroma
        sixths = blue - red + 2 * chroma if highest == green else sixths
        sixths = green - blue + 6 * chroma * (green < blue) if highest == red else sixths
        black = 1.0 if highest == 0 else 0.0  # Black counts as the grey (1, 1, 1): a third each.
        total = red + green + blue + 3 * black
        block[0 * _BLOCK + pixel] = red
        block[1 * _BLOCK + pixel] = green
        block[2 * _BLOCK + pixel] = blue
        block[3 * _BLOCK + pixel] = _ratio(red + black, total)
        block[4 * _BLOCK + pixel] = _ratio(green + black, total)
        block[5 * _BLOCK + pixel] = _ratio(blue + black, total)
        block[6 * _BLOCK + pixel] = _ratio(sixths, max(6 * chroma, 1.0))
        block[7 * _BLOCK + pixel] = _ratio(chroma, highest + black)
        block[8 * _BLOCK + pixel] = _ratio(highest, 255.0)
        block[9 * _BLOCK + pixel] = code >> 24


@kernel
def _drop_repeats(codes: Int32s, latest: NDArray[np.uint32], kept: Int32s, positions: Indices) -> int:
    """Only the `latest` code of each hash is remembered, which needs no branch for the processor to guess."""
    count = 0
    for pixel in range(len(codes)):
        code = codes[pixel]
        slot = np.uint32((np.int64(code) * 2654435761 & 0xFFFFFFFF) >> (32 - _HASH_BITS))
        position = np.int64(latest[slot])
        is_new = np.int64(kept[latest[slot]] != code)
        position += is_new * (count - position)
        kept[np.uint32(count)] = code
        latest[slot] = positions[pixel] = position
        count += int(is_new)
    return count
