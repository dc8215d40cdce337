"""An image at a ladder of sizes, so that one window meets objects of every size."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from arfftools.vision.detection.window import Window
from arfftools_native.arrays import Bytes, Floats, Indices

STEP = 2 ** (1 / 4)
DEFAULT_REACH = 2 / 3  # Of the window's width: how small an object is looked for unless told.
_MARGIN = 0.3  # The share of a window that may hang over the image's edge.


@dataclass(frozen=True, eq=False)
class Level:
    """A resized image inside a margin. `zoom` and `margin` are (x, y) pairs."""

    pixels: Bytes
    zoom: tuple[float, float]
    margin: tuple[int, int]

    def boxes(self, corners: Indices, window: Window) -> Floats:
        """The edges, in the original image, of the windows whose top left (x, y) are `corners`."""
        starts = corners - self.margin
        return np.hstack([starts / self.zoom, np.add(starts, (window.width, window.height)) / self.zoom])

    def patches(self, corners: Indices, window: Window) -> Bytes:
        """The pixels of those windows."""
        views = np.lib.stride_tricks.sliding_window_view(self.pixels, (window.height, window.width))
        return views[corners[:, 1], corners[:, 0]]


def pyramid(grey: Bytes, window: Window, smallest: float, largest: float = np.inf) -> Iterator[Level]:
    """Levels at which the window covers from `smallest` to `largest` pixels of the image's width."""
    height, width = grey.shape
    margin_x, margin_y = round(window.width * _MARGIN), round(window.height * _MARGIN)
    source, covered = grey, smallest
    while covered <= largest:
        zoom = window.width / covered
        size = round(width * zoom), round(height * zoom)
        if size[0] + 2 * margin_x < window.width or size[1] + 2 * margin_y < window.height:
            return
        # Small steps from the level before are quick, and smooth enough. A long first step would alias.
        method = cv2.INTER_AREA if size[0] < 0.7 * source.shape[1] else cv2.INTER_LINEAR
        resized = np.asarray(cv2.resize(source, size, interpolation=method), np.uint8)
        framed = cv2.copyMakeBorder(resized, margin_y, margin_y, margin_x, margin_x, cv2.BORDER_REPLICATE)
        yield Level(np.asarray(framed, np.uint8), (size[0] / width, size[1] / height), (margin_x, margin_y))
        source, covered = resized if zoom < 1 else grey, covered * STEP
