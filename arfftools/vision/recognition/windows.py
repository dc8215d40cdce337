"""Sums over every window of an image at once. Results have a value for each top left corner."""

import cv2
import numpy as np

from arfftools.vision.recognition.faces import Size
from arfftools_native.arrays import Floats, Singles


def window_sums(values: Floats, window: Size) -> Floats:
    """The sum in each window, from an integral image."""
    width, height = window
    table = np.asarray(cv2.integral(values, sdepth=cv2.CV_64F), np.float64)
    strips = table[height:] - table[:-height]
    return strips[:, width:] - strips[:, :-width]


def window_products(values: Singles, pattern: Singles) -> Singles:
    """The dot product of `pattern` with each window, by correlation."""
    return np.asarray(cv2.matchTemplate(values, pattern, cv2.TM_CCORR), np.float32)
