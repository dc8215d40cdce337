"""Enlarging a map of probabilities so that its outlines follow the edges of the full-size picture.

This is joint bilateral upsampling (Kopf, Cohen, Lischinski and Uyttendaele, 2007), left out where all
the neighbouring cells are sure of the same answer.
"""

import numpy as np

from arfftools_native.arrays import Bytes, Singles
from arfftools_native.runtime.jit import kernel_with, subkernel_with
from arfftools_native.runtime.threads import map_ranges

_COLOUR_TOLERANCE = 15.0
_DOUBT = 0.02


def upsampled(chances: Singles, small: Bytes, large: Bytes) -> Singles:
    """For each pixel of `large`, the mean of the `chances` of nearby cells of like colour in `small`."""
    if small.shape != (*chances.shape, 3) or large.shape[2:] != (3,):
        raise ValueError(f"chances of shape {chances.shape} do not fit {small.shape} and {large.shape}")
    chances = np.ascontiguousarray(chances, dtype=np.float32)
    small, large = np.ascontiguousarray(small), np.ascontiguousarray(large)
    means = np.empty(large.shape[:2], dtype=np.float32)

    def fill(start: int, stop: int) -> None:
        _fill_rows(chances, small, large, means, start, stop)

    map_ranges(fill, len(large), smallest=256)
    return means


@kernel_with(fastmath=True)
def _fill_rows(chances: Singles, small: Bytes, large: Bytes, means: Singles, start: int, stop: int) -> None:
    height, width = chances.shape
    zoom_y, zoom_x = height / large.shape[0], width / large.shape[1]
    for y in range(start, stop):
        at_y, last_cell, is_settled = (y + 0.5) * zoom_y, -1, False
        for x in range(large.shape[1]):
            at_x = (x + 0.5) * zoom_x
            if int(at_x) != last_cell:
                last_cell, is_settled = int(at_x), _is_settled(chances, int(at_y), int(at_x))
            if is_settled:
                means[y, x] = chances[int(at_y), last_cell]
            else:
                means[y, x] = _mean(chances, small, large[y, x], at_y, at_x)


@subkernel_with(forceinline=True)
def _is_settled(chances: Singles, cell_y: int, cell_x: int) -> bool:
    """Whether the 3 x 3 cells around one are all near 0 or all near 1."""
    least, most = 1.0, 0.0
    for y in range(max(cell_y - 1, 0), min(cell_y + 2, chances.shape[0])):
        for x in range(max(cell_x - 1, 0), min(cell_x + 2, chances.shape[1])):
            least, most = min(least, chances[y, x]), max(most, chances[y, x])
    return bool(most < _DOUBT or least > 1 - _DOUBT)


@subkernel_with(forceinline=True, fastmath=True)
def _mean(chances: Singles, small: Bytes, colour: Bytes, at_y: float, at_x: float) -> float:
    total, weights = 0.0, 0.0
    for y in range(max(int(at_y) - 1, 0), min(int(at_y) + 2, chances.shape[0])):
        for x in range(max(int(at_x) - 1, 0), min(int(at_x) + 2, chances.shape[1])):
            nearness = (1.5 - abs(at_y - y - 0.5)) * (1.5 - abs(at_x - x - 0.5))
            unlikeness = _COLOUR_TOLERANCE**2
            for channel in range(3):
                unlikeness += (float(colour[channel]) - float(small[y, x, channel])) ** 2
            weight = nearness / unlikeness
            total, weights = total + chances[y, x] * weight, weights + weight
    return total / weights
