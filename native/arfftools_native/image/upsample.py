"""Enlarging a yes-or-no map so that its outlines follow the edges of the full-size picture.

This is joint bilateral upsampling (Kopf, Cohen, Lischinski and Uyttendaele, 2007), done only where
neighbouring cells disagree.
"""

import numpy as np

from arfftools_native.arrays import Bytes, Flags, Singles
from arfftools_native.runtime.jit import kernel_with, subkernel_with
from arfftools_native.runtime.threads import map_ranges

_COLOUR_TOLERANCE = 15.0


def upsampled_signs(margins: Singles, small: Bytes, large: Bytes) -> Flags:
    """For each pixel of `large`, whether nearby cells of like colour in `small` have positive `margins`."""
    if small.shape != (*margins.shape, 3) or large.shape[2:] != (3,):
        raise ValueError(f"margins of shape {margins.shape} do not fit {small.shape} and {large.shape}")
    margins = np.ascontiguousarray(margins, dtype=np.float32)
    small, large = np.ascontiguousarray(small), np.ascontiguousarray(large)
    signs = np.empty(large.shape[:2], dtype=np.bool_)

    def fill(start: int, stop: int) -> None:
        _fill_rows(margins, small, large, signs, start, stop)

    map_ranges(fill, len(large), smallest=256)
    return signs


@kernel_with(fastmath=True)
def _fill_rows(margins: Singles, small: Bytes, large: Bytes, signs: Flags, start: int, stop: int) -> None:
    height, width = margins.shape
    zoom_y, zoom_x = height / large.shape[0], width / large.shape[1]
    for y in range(start, stop):
        at_y, last_cell, positives = (y + 0.5) * zoom_y, -1, 0
        for x in range(large.shape[1]):
            at_x = (x + 0.5) * zoom_x
            if int(at_x) != last_cell:
                last_cell, positives = int(at_x), _count_positive(margins, int(at_y), int(at_x))
            if positives == 0 or positives == 9:
                signs[y, x] = positives == 9
            else:
                signs[y, x] = _vote(margins, small, large[y, x], at_y, at_x) > 0


@subkernel_with(forceinline=True)
def _count_positive(margins: Singles, cell_y: int, cell_x: int) -> int:
    """Of the 3 x 3 cells around one, with the border repeated."""
    count = 0
    for y in range(cell_y - 1, cell_y + 2):
        for x in range(cell_x - 1, cell_x + 2):
            count += margins[min(max(y, 0), len(margins) - 1), min(max(x, 0), margins.shape[1] - 1)] > 0
    return count


@subkernel_with(forceinline=True, fastmath=True)
def _vote(margins: Singles, small: Bytes, colour: Bytes, at_y: float, at_x: float) -> float:
    vote = 0.0
    for y in range(max(int(at_y) - 1, 0), min(int(at_y) + 2, margins.shape[0])):
        for x in range(max(int(at_x) - 1, 0), min(int(at_x) + 2, margins.shape[1])):
            nearness = (1.5 - abs(at_y - y - 0.5)) * (1.5 - abs(at_x - x - 0.5))
            unlikeness = _COLOUR_TOLERANCE**2
            for channel in range(3):
                unlikeness += (float(colour[channel]) - float(small[y, x, channel])) ** 2
            vote += margins[y, x] * nearness / unlikeness
    return vote
