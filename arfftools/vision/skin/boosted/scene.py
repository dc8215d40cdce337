"""A photo at a standard size, with its faces. Nothing later depends on how many pixels it had."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from arfftools.vision.detection.detector import Detector, default_detector
from arfftools.vision.resizing import resized
from arfftools_native.arrays import Bytes, Floats

SCENE_AREA = 160_000

_SEARCH_AREA = 400_000
_MOST_FACES = 40
# The detector's box takes in the whole head. The face is narrower, and lies a little below its middle.
_FACE_WIDTH, _FACE_DROP = 0.66, 0.06


@dataclass(frozen=True, eq=False)
class Scene:
    """`faces` has a row of x, y and width for each face, as shares of the width, height and √area."""

    rgb: Bytes
    faces: Floats

    @classmethod
    def of(cls, rgb: Bytes, *, find_faces: bool = True) -> Scene:
        searched = with_area(rgb, _SEARCH_AREA)
        source = searched if searched.size < rgb.size else rgb
        return cls(with_area(source, SCENE_AREA), _find_faces(searched) if find_faces else np.zeros((0, 3)))


def with_area(pixels: Bytes, area: int) -> Bytes:
    """The picture in about `area` pixels, in proportion."""
    height, width = pixels.shape[:2]
    zoom = (area / (height * width)) ** 0.5
    width, height = (min(max(round(side * zoom), 1), area) for side in (width, height))
    return resized(pixels, (width, height)).copy()  # Never the caller's own array.


def _find_faces(rgb: Bytes) -> Floats:
    # The first two passes alone: saved models have learnt their boxes, and take every face to be upright.
    shipped = default_detector()
    found = Detector(shipped.template, shipped.verifier).detect(rgb)[:_MOST_FACES]
    left, top, right, bottom = np.reshape([face.box for face in found], (-1, 4)).T
    heads, (height, width) = np.maximum(right - left, bottom - top) + 1, rgb.shape[:2]
    x, y = (left + right + 1) / 2, (top + bottom + 1) / 2 + _FACE_DROP * heads
    return np.column_stack([x / width, y / height, _FACE_WIDTH * heads / (height * width) ** 0.5])
