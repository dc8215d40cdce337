"""A linear template's score at every position of a grid of cells, and the peaks among those scores."""

import numpy as np

from arfftools_native.arrays import Flags, Indices, Singles
from arfftools_native.runtime.jit import kernel, kernel_with, subkernel_with

_TILE = 2048  # Positions scored together, so that their sums stay in the first-level cache.


def window_scores(cells: Singles, template: Singles) -> Singles:
    """The dot product of a (channels, height, width) template with each window that fits inside `cells`."""
    if cells.ndim != 3 or template.ndim != 3 or len(cells) != len(template) or not template.size:
        raise ValueError(f"a template of shape {template.shape} does not fit cells of shape {cells.shape}")
    (channels, rows, columns), (_, height, width) = cells.shape, template.shape
    if rows < height or columns < width:
        return np.zeros((0, 0), np.float32)
    scores = np.zeros((rows - height + 1, columns), np.float32)
    # The grid is treated as one long row, which vectorises however narrow the image is. Windows that wrap
    # around its edge are scored too, and cut off afterwards.
    _correlate(
        np.require(cells, np.float32, ["C", "W"]).reshape(channels, -1),
        columns,
        np.require(template, np.float32, ["C", "W"]),
        scores.reshape(-1)[: scores.size - width + 1],
    )
    return scores[:, : columns - width + 1]


def peaks(scores: Singles, floor: float) -> Flags:
    """Where a score reaches `floor` and none of its eight neighbours is higher. Ties go to the first."""
    found = np.zeros(scores.shape, np.bool_)
    _mark_peaks(np.require(scores, np.float32, ["C", "W"]), float(floor), found)
    return found


@kernel_with(fastmath=True)
def _correlate(cells: Singles, columns: int, template: Singles, scores: Singles) -> None:
    """Weights of zero cost nothing. The others go nine to a pass, as storing the sums is the dearest part."""
    channels, height, width = template.shape
    weights, offsets = np.zeros(template.size + 8, np.float32), np.zeros(template.size + 8, np.intp)
    count, flat = 0, cells.reshape(cells.size)
    for channel in range(channels):
        for row in range(height):
            for column in range(width):
                if template[channel, row, column] != 0:
                    weights[count] = template[channel, row, column]
                    offsets[count] = channel * cells.shape[1] + row * columns + column
                    count += 1
    for start in range(0, len(scores), _TILE):
        sums, tile = scores[start : start + _TILE], flat[start:]
        for tap in range(0, count, 9):
            one, two = _three_taps(weights, offsets, tap), _three_taps(weights, offsets, tap + 3)
            three = _three_taps(weights, offsets, tap + 6)
            for at in range(len(sums)):
                sums[at] += _weighed(tile, at, one) + _weighed(tile, at, two) + _weighed(tile, at, three)


_Taps = tuple[np.float32, np.float32, np.float32, np.uint64, np.uint64, np.uint64]


@subkernel_with(forceinline=True)
def _three_taps(weights: Singles, offsets: Indices, first: int) -> _Taps:
    a, b, c = np.uint64(offsets[first]), np.uint64(offsets[first + 1]), np.uint64(offsets[first + 2])
    return weights[first], weights[first + 1], weights[first + 2], a, b, c


@subkernel_with(forceinline=True, fastmath=True)
def _weighed(tile: Singles, position: int, taps: _Taps) -> np.float32:
    (first, second, third, a, b, c), at = taps, np.uint64(position)
    total: np.float32 = first * tile[at + a] + second * tile[at + b] + third * tile[at + c]
    return total


@kernel
def _mark_peaks(scores: Singles, floor: float, found: Flags) -> None:
    rows, columns = scores.shape
    for row in range(rows):
        for column in range(columns):
            score = scores[row, column]
            if score >= floor:
                is_peak = True
                for y in range(max(row - 1, 0), min(row + 2, rows)):
                    for x in range(max(column - 1, 0), min(column + 2, columns)):
                        is_earlier = y * columns + x < row * columns + column
                        if scores[y, x] > score or (is_earlier and scores[y, x] == score):
                            is_peak = False
                found[row, column] = is_peak
