"""The ten features of a pixel, from its code: colour and texture packed into one integer."""

import numpy as np

from arfftools_native.arrays import Floats, Indices, Int32s
from arfftools_native.jit import kernel, subkernel

FEATURES = ("R", "G", "B", "r", "g", "b", "H", "S", "V", "T")
_BLOCK = 200


def features_of_codes(codes: Int32s, *, spare_columns: int = 0) -> Floats:
    """A row of FEATURES for each code, which is R + (G << 8) + (B << 16) + (T << 24).

    `spare_columns` more are left unset, so that a class can be added without a copy.
    """
    rows = np.empty((len(codes), len(FEATURES) + spare_columns))
    _fill_features(np.ascontiguousarray(codes, dtype=np.int32), rows)
    return rows


def distinct_codes(codes: Int32s) -> tuple[Int32s, Indices]:
    """The different codes in order of appearance, and each given code's position among them."""
    slots = np.zeros(1 << (2 * len(codes)).bit_length(), dtype=np.int32)
    distinct = np.empty(len(codes), dtype=np.int32)
    positions = np.empty(len(codes), dtype=np.intp)
    count = _find_distinct(np.ascontiguousarray(codes, dtype=np.int32), slots, distinct, positions)
    return distinct[:count], positions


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
def _find_distinct(codes: Int32s, slots: Int32s, distinct: Int32s, positions: Indices) -> int:
    """Open addressing. A slot holds a position in `distinct` plus one, or 0 while it is free."""
    count, last_slot = 0, len(slots) - 1
    for pixel in range(len(codes)):
        code = codes[pixel]
        slot = (np.int64(code) * 2654435761 >> 24) & last_slot
        while slots[slot] != 0 and distinct[slots[slot] - 1] != code:
            slot = (slot + 1) & last_slot
        if slots[slot] == 0:
            distinct[count] = code
            count += 1
            slots[slot] = count
        positions[pixel] = slots[slot] - 1
    return count
