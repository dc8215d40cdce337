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

    @property
    def first_row(self) -> int:
        return max(self.rows.start - _CONTEXT_ROWS, 0)

    def cells(self, window: Window) -> Singles:
        """The HOG from `first_row` on, as far as the band's windows and their neighbours reach."""
        stop = (self.rows.stop + _CONTEXT_ROWS) * window.cell_size + window.height
        return window.cells(self.level.pixels[self.first_row * window.cell_size : stop])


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

    def scan(self, band: Band, floor: float, cells: Singles | None = None) -> tuple[Indices, Singles]:
        """The top left (x, y) and the score of each window that reaches `floor` and beats its neighbours.

        Templates of one window can share the band's `cells`.
        """
        cells = band.cells(self.window) if cells is None else cells
        scores = window_scores(cells, self.weights) + np.float32(self.bias)
        own = slice(band.rows.start - band.first_row, band.rows.stop - band.first_row)
        rows, columns = np.nonzero(peaks(scores, floor)[own])
        corners = np.column_stack([columns, rows + band.rows.start]) * self.window.cell_size
        return corners, scores[own][rows, columns]


@dataclass(frozen=True, eq=False)
class TiltedTemplate:
    """A template of the object leaning `degrees` clockwise. Windows that score `floor` or more go on."""

    template: Template
    degrees: float
    floor: float
