"""A linear template's score at every position of a grid of cells, and the peaks among those scores."""

import numpy as np

from arfftools_native.arrays import Flags, Singles
from arfftools_native.runtime.jit import kernel, kernel_with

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
    channels, height, width = template.shape
    for start in range(0, len(scores), _TILE):
        sums = scores[start : start + _TILE]
        for channel in range(channels):
            for row in range(height):
                weights = template[channel, row]
                # Three weights to a pass, because storing the sums costs more than the arithmetic.
                for column in range(0, width - 2, 3):
                    line = cells[channel, start + row * columns + column :]
                    first, second, third = weights[column], weights[column + 1], weights[column + 2]
                    for at in range(len(sums)):
                        sums[at] += first * line[at] + second * line[at + 1] + third * line[at + 2]
                for column in range(width - width % 3, width):
                    line = cells[channel, start + row * columns + column :]
                    for at in range(len(sums)):
                        sums[at] += weights[column] * line[at]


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
