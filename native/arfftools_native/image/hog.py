"""Histograms of oriented gradients, in the form of Felzenszwalb and others (PAMI 32(9), 2010).

With n orientations a cell has 3n + 4 channels: 2n that tell dark-to-light from light-to-dark, n that do not,
and the gradient energy under each of the four 2 x 2 blocks that the cell belongs to. Unlike the paper's, a
pixel's vote is shared between the two nearest orientations as well as the four nearest cells, and border
cells are kept, so that a small crop loses none of its area.
"""

import math

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Bytes, Singles
from arfftools_native.runtime.jit import kernel_with, subkernel_with

# For each grey level, its square root on the same scale. Edges in shadow then count nearly as much as others.
BRIGHTENED = np.rint(255 * np.sqrt(np.arange(256) / 255)).astype(np.uint8)

_CLIP = np.float32(0.2)
_ZERO, _HALF, _ONE = np.float32(0), np.float32(0.5), np.float32(1)
# Odd polynomial for arctan(t) / (2 pi) on [0, 1], good to a twentieth of a degree. libm's does not vectorise.
_ATAN_1, _ATAN_3, _ATAN_5 = (np.float32(term / math.tau) for term in (0.995354, -0.288679, 0.079331))

_NEXT = np.uint64(1)
_vectorised = subkernel_with(fastmath=True)


def hog_channels(orientations: int) -> int:
    """How many values describe one cell."""
    return 3 * orientations + 4


def hog(images: Bytes, *, cell_size: int = 6, orientations: int = 9) -> Singles:
    """The (..., channels, rows, columns) cells of one grey uint8 image, or of a stack of them.

    Pixels past the last whole cell are left out.
    """
    if images.dtype != np.uint8 or images.ndim < 2:
        raise ValueError(
            f"need uint8 pixels of shape (..., height, width), got {images.dtype} {images.shape}"
        )
    if cell_size < 2 or orientations < 2:
        raise ValueError(f"cell size and orientations must be 2 or more, got {cell_size} and {orientations}")
    *stack, height, width = images.shape
    shape = (hog_channels(orientations), height // cell_size, width // cell_size)
    cells = np.zeros((math.prod(stack), *shape), np.float32)
    if cells.size:
        pixels = np.require(images.reshape(-1, height, width), requirements=["C", "W"])
        _hog(pixels, int(cell_size), int(orientations), cells)
    return cells.reshape(*stack, *shape)


@kernel_with(fastmath=True)
def _hog(images: Bytes, cell_size: int, orientations: int, cells: Singles) -> None:
    count, channels, rows, columns = cells.shape
    flat = cells.reshape(count, channels, rows * columns)
    for index in range(count):
        _vote(images[index], cell_size, 2 * orientations, rows, columns, flat[index])
        _normalise(flat[index], orientations, cell_size, rows, columns)


@_vectorised
def _vote(image: Bytes, cell_size: int, bins: int, rows: int, columns: int, cells: Singles) -> None:
    """A row's votes are shared sideways pixel by pixel, and then up and down all at once."""
    width, places = columns * cell_size, bins + 1  # A last place takes the votes that wrap round to bin 0.
    # Unsigned indices spare the inner loop numba's test for negative ones.
    left, right = np.empty(width, np.uint32), np.empty(width, np.uint32)
    right_share = np.empty(width, np.float32)
    for x in range(width):
        before, after, right_share[x] = _nearest_cells(x, cell_size, columns)
        left[x], right[x] = before * places, after * places
    across, strength = np.empty(width, np.float32), np.empty(width, np.float32)
    angle, firsts = np.empty(width, np.float32), np.empty(width, np.uint32)
    line, totals = np.zeros(columns * places, np.float32), np.zeros((rows, columns * places), np.float32)
    for y in range(rows * cell_size):
        _gradients(image, y, across, strength, angle)
        _nearest_bins(angle, bins, firsts)
        for x in range(width):  # The one loop that cannot vectorise, so all else is done outside it.
            west, east, share = (
                np.uint64(left[x] + firsts[x]),
                np.uint64(right[x] + firsts[x]),
                right_share[x],
            )
            second = strength[x] * angle[x]
            first = strength[x] - second
            line[west] += first - first * share
            line[west + _NEXT] += second - second * share
            line[east] += first * share
            line[east + _NEXT] += second * share
        above, below, below_share = _nearest_cells(y, cell_size, rows)
        for at in range(len(line)):
            totals[above, at] += line[at] * (_ONE - below_share)
        for at in range(len(line)):
            totals[below, at] += line[at] * below_share
            line[at] = _ZERO
    for row in range(rows):
        for place in range(places):
            target, source = cells[place % bins, row * columns :], totals[row, place:]
            for column in range(columns):
                target[column] += source[np.uint64(column * places)]


@_vectorised
def _nearest_bins(angle: Singles, bins: int, firsts: NDArray[np.uint32]) -> None:
    """The bin before each angle. The angle becomes the share of the bin after it."""
    for x in range(len(angle)):
        position = angle[x] * np.float32(bins)
        first = min(int(position), bins - 1)
        firsts[x], angle[x] = first, position - np.float32(first)


@_vectorised
def _nearest_cells(pixel: int, cell_size: int, count: int) -> tuple[int, int, np.float32]:
    """The cells whose centres lie before and after a pixel, and the second one's share of its vote."""
    position = (pixel + 0.5) / cell_size + 0.5
    after = int(position)
    return max(after - 1, 0), min(after, count - 1), np.float32(position - after)


@_vectorised
def _gradients(image: Bytes, y: int, across: Singles, strength: Singles, angle: Singles) -> None:
    """One row's gradient strengths, and their angles in turns from 0 to 1."""
    row, above, below = image[y], image[max(y - 1, 0)], image[min(y + 1, len(image) - 1)]
    last = len(across) - 1
    for x in range(last - 1):
        across[x + 1] = np.float32(row[x + 2]) - np.float32(row[x])
    across[0] = np.float32(row[1]) - np.float32(row[0])
    across[last] = np.float32(row[min(last + 1, len(row) - 1)]) - np.float32(row[last - 1])
    for x in range(len(across)):
        dx, dy = across[x], np.float32(below[x]) - np.float32(above[x])
        strength[x] = np.sqrt(dx * dx + dy * dy)
        slope = min(abs(dx), abs(dy)) / max(abs(dx), abs(dy), _ONE)
        turn = slope * (_ATAN_1 + slope * slope * (_ATAN_3 + slope * slope * _ATAN_5))
        turn = _HALF * _HALF - turn if abs(dy) > abs(dx) else turn
        turn = _HALF - turn if dx < _ZERO else turn
        angle[x] = _ONE - turn if dy < _ZERO else turn


@_vectorised
def _normalise(cells: Singles, orientations: int, cell_size: int, rows: int, columns: int) -> None:
    count = rows * columns
    energy = np.zeros(count, np.float32)
    for channel in range(orientations):
        one_way, other_way = cells[channel], cells[channel + orientations]
        either_way = cells[channel + 2 * orientations]
        for cell in range(count):
            either_way[cell] = one_way[cell] + other_way[cell]
        for cell in range(count):
            energy[cell] += either_way[cell] * either_way[cell]
    # The floor, a slope of about one grey level a pixel, keeps JPEG noise in flat areas from being blown up.
    scales = _block_scales(energy, rows, columns, np.float32(5 * cell_size * cell_size) ** 2)
    weight = np.float32(1 / math.sqrt(orientations))
    for block in range(4):
        texture, scale = cells[3 * orientations + block], scales[block]
        for channel in range(2 * orientations, 3 * orientations):
            votes = cells[channel]
            for cell in range(count):
                texture[cell] += weight * min(votes[cell] * scale[cell], _CLIP)
    for channel in range(3 * orientations):
        votes = cells[channel]
        for cell in range(count):
            total = _ZERO
            for block in range(4):
                total += min(votes[cell] * scales[block, cell], _CLIP)
            votes[cell] = _HALF * total


@_vectorised
def _block_scales(energy: Singles, rows: int, columns: int, floor: np.float32) -> Singles:
    """For each cell, one over the gradient norm of each of its four blocks."""
    scales = np.empty((4, rows * columns), np.float32)
    pairs, blocks = np.empty(columns + 2, np.float32), np.empty(columns + 1, np.float32)
    for edge in range(rows + 1):
        above, below = energy[max(edge - 1, 0) * columns :], energy[min(edge, rows - 1) * columns :]
        for column in range(columns):
            pairs[column + 1] = above[column] + below[column]
        pairs[0], pairs[columns + 1] = pairs[1], pairs[columns]
        for column in range(columns + 1):
            blocks[column] = _ONE / np.sqrt(pairs[column] + pairs[column + 1] + floor)
        for block in range(4):
            row = edge - block // 2
            if 0 <= row < rows:
                source, target = blocks[block % 2 :], scales[block, row * columns :]
                for column in range(columns):
                    target[column] = source[column]
    return scales
