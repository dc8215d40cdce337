"""Painting found skin onto its photo."""

import cv2
import numpy as np

from arfftools_native.arrays import Bytes, Flags

# Hues far from those of skin, and so from those of the things mistaken for it.
_FOUND, _FALSE, _MISSED = (0, 230, 170), (255, 0, 230), (0, 50, 255)
LEGEND = "Green is skin that was found, blue is skin that was missed, and magenta was mistaken for skin."
_OPACITY = 0.6


def skin_overlay(rgb: Bytes, found: Flags, truth: Flags | None = None) -> Bytes:
    """Tint the skin that was found in a photo.

    Parameters
    ----------
    rgb
        The photo, as `load_image` gives it.
    found
        True on the pixels that were taken for skin.
    truth
        True on those that really are skin, if that is known.

    Returns
    -------
    array of (height, width, 3)
        A copy with found skin in green. With `truth`, missed skin is blue, and false finds are magenta.
    """
    tints = {_FOUND: found}
    if truth is not None:
        tints = {_FOUND: found & truth, _FALSE: found & ~truth, _MISSED: truth & ~found}
    painted = rgb.copy()
    for colour, where in tints.items():
        blend = np.column_stack([np.eye(3) * (1 - _OPACITY), np.multiply(colour, _OPACITY)])
        cv2.copyTo(cv2.transform(rgb, blend), np.ascontiguousarray(where).view(np.uint8), painted)
    return painted
