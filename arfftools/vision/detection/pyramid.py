"""An image at a ladder of sizes, so that one window meets objects of every size."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from arfftools.vision.detection.window import Window
from arfftools_native.arrays import Bytes, Floats, Indices

STEP = 2 ** (1 / 4)
DEFAULT_REACH = 2 / 3  # Of the window's width: how small an object is looked for unless told.
_MARGIN = 0.3  # The share of a window that may hang over the image's edge.
_FROM_SOURCE = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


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

    def straightened(self, boxes: Floats, degrees: Floats, window: Window) -> Bytes:
        """An upright window's view of what leans `degrees` clockwise in each box of the original image."""
        patches = np.empty((len(boxes), window.height, window.width), np.uint8)
        (zoom_x, zoom_y), size = self.zoom, (window.width, window.height)
        across, down = (window.width - 1) / 2, (window.height - 1) / 2
        for patch, (x0, y0, x1, y1), tilt in zip(patches, boxes.tolist(), degrees.tolist(), strict=True):
            x, y = (
                (x0 + x1) / 2 * zoom_x + self.margin[0] - 0.5,
                (y0 + y1) / 2 * zoom_y + self.margin[1] - 0.5,
            )
            step, angle = (x1 - x0) * zoom_x / window.width, math.radians(tilt)
            cos, sin, reach = step * math.cos(angle), step * math.sin(angle), math.ceil(step * max(size))
            left, top = max(int(x) - reach, 0), max(int(y) - reach, 0)
            to_source = [
                [cos, -sin, x - left - cos * across + sin * down],
                [sin, cos, y - top - sin * across - cos * down],
            ]
            nearby = self.pixels[top : int(y) + reach, left : int(x) + reach]
            cv2.warpAffine(nearby, np.array(to_source), size, patch, _FROM_SOURCE, cv2.BORDER_REPLICATE)
        return patches


def straightened(levels: Sequence[Level], boxes: Floats, degrees: Floats, window: Window) -> Bytes:
    """`Level.straightened` for each box, at the level where it is nearest to the window's size."""
    widths = np.outer(boxes[:, 2] - boxes[:, 0], [level.zoom[0] for level in levels])
    nearest = np.abs(np.log(widths / window.width)).argmin(axis=1)
    patches = np.empty((len(boxes), window.height, window.width), np.uint8)
    for index in np.unique(nearest):
        patches[nearest == index] = levels[index].straightened(
            boxes[nearest == index], degrees[nearest == index], window
        )
    return patches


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
