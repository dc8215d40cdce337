"""The second pass: a small network that re-scores the windows that the template let through."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arfftools.vision.detection.window import Window
from arfftools_native.arrays import Bytes, Singles
from arfftools_native.image.convnet import Layer, log_odds
from arfftools_native.runtime.threads import parallel_map

_PATCHES_AT_ONCE = 32
_FLAT = 4.0  # Grey levels added to a patch's spread, so that a blank one is not stretched into noise.


@dataclass(frozen=True, eq=False)
class Verifier:
    """`floor` is the template score from which a window is worth the network's time."""

    window: Window
    layers: Sequence[Layer]
    floor: float

    def log_odds(self, patches: Bytes) -> Singles:
        def score(start: int) -> Singles:
            return log_odds(
                self.layers, network_inputs(patches[start : start + _PATCHES_AT_ONCE], self.window)
            )

        parts = parallel_map(score, range(0, len(patches), _PATCHES_AT_ONCE))
        return np.concatenate([np.zeros(0, np.float32), *parts])


def network_inputs(patches: Bytes, window: Window) -> Singles:
    """Each cell's HOG and then its pixels, less the patch's mean and over its spread."""
    count, (channels, rows, columns), cell = len(patches), window.shape, window.cell_size
    by_cell = patches.reshape(count, rows, cell, columns, cell).transpose(0, 1, 3, 2, 4)
    pixels = by_cell.reshape(count, -1).astype(np.float32)
    pixels -= pixels.mean(axis=1, keepdims=True)
    pixels /= np.sqrt(np.square(pixels).mean(axis=1, keepdims=True)) + _FLAT
    inputs = np.empty((count, rows, columns, channels + cell * cell), np.float32)
    # HOG values are shifted and stretched to about the pixels' range, which speeds up training.
    cells = window.cells(patches)
    cells *= 8
    cells -= 1
    inputs[..., :channels] = cells.transpose(0, 2, 3, 1)
    inputs[..., channels:] = pixels.reshape(count, rows, columns, -1)
    return inputs
