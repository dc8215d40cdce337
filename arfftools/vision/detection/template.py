"""The first pass: a linear template slid over the HOG of each pyramid level."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arfftools.vision.detection.pyramid import Level
from arfftools.vision.detection.window import Window
from arfftools_native.arrays import Indices, Singles
from arfftools_native.image.sliding_window import peaks, window_scores

_BAND_ROWS = 160
# A cell depends on the pixels of two cells around it, and a peak on one more row of windows.
_CONTEXT_ROWS = 3


@dataclass(frozen=True, eq=False)
class Band:
    """Some rows of window positions in a level. Bands bound the memory in use and are shared among cores."""

    level: Level
    rows: range


@dataclass(frozen=True, eq=False)
class Template:
    """An SVM's weights, laid out as the window's HOG is."""

    window: Window
    weights: Singles
    bias: float

    def bands(self, level: Level) -> Iterator[Band]:
        count = (len(level.pixels) - self.window.height) // self.window.cell_size + 1
        for start in range(0, count, _BAND_ROWS):
            yield Band(level, range(start, min(start + _BAND_ROWS, count)))

    def scan(self, band: Band, floor: float) -> tuple[Indices, Singles]:
        """The top left (x, y) and the score of each window that reaches `floor` and beats its neighbours."""
        cell = self.window.cell_size
        first = max(band.rows.start - _CONTEXT_ROWS, 0)
        pixels = band.level.pixels[
            first * cell : (band.rows.stop + _CONTEXT_ROWS) * cell + self.window.height
        ]
        scores = window_scores(self.window.cells(pixels), self.weights) + np.float32(self.bias)
        own = slice(band.rows.start - first, band.rows.stop - first)
        rows, columns = np.nonzero(peaks(scores, floor)[own])
        return np.column_stack([columns, rows + band.rows.start]) * cell, scores[own][rows, columns]
