"""Changing a picture's size."""

import cv2
import numpy as np

from arfftools_native.arrays import Bytes


def resized(pixels: Bytes, size: tuple[int, int]) -> Bytes:
    """At this width and height: averaged when shrinking, interpolated when growing, else the same array."""
    height, width = pixels.shape[:2]
    if (width, height) == size:
        return pixels
    method = cv2.INTER_AREA if width * height > size[0] * size[1] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, size, interpolation=method))
