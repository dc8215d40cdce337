"""Cutting a face out of a photo the way the gallery's faces were cut, whatever box the detector drew."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from arfftools.evaluation.boxes import Box
from arfftools.vision.recognition.faces import stacked, usual_aspect
from arfftools.vision.resizing import resized
from arfftools_native.arrays import Bytes, Singles
from arfftools_native.image.hog import hog

# The frames that are tried, in widths of the detector's box.
_WIDTHS = 1.1 ** np.arange(-7, 6)
_SHIFTS_RIGHT = (-0.06, 0.0, 0.06)
_SHIFTS_DOWN = (-0.16, -0.08, 0.0, 0.08, 0.16)
_FRAMES_KEPT = 24
# The best of many frames always fits a little better than the user's own crop, which should still win.
_OWN_CROP_SHARE = 0.7
_WELL_FRAMED = 0.4
_LARGEST_BOX = 96
_SKETCH = (48, 48)
_MOST_EXAMPLES = 200


@dataclass(frozen=True, eq=False)
class Frames:
    """Cut-outs of one face, best first, and the `likeness` of the best."""

    faces: Sequence[Bytes]
    likeness: float


class Framer:
    """Knows where a gallery's faces lie within their crops."""

    def __init__(self, faces: Sequence[Bytes]) -> None:
        self._aspect = min(max(usual_aspect(faces), 0.5), 2.0)
        average = _sketches(faces[:: len(faces) // _MOST_EXAMPLES + 1]).mean(axis=0)
        self._average = average / (np.linalg.norm(average) or 1)

    def likeness(self, face: Bytes) -> float:
        """The cosine of a crop's edges with those of the gallery's average face."""
        return float(_sketches([face])[0] @ self._average)

    def fits_better(self, frames: Frames, crop: Bytes) -> bool:
        return self.likeness(crop) < _OWN_CROP_SHARE * frames.likeness

    def is_well_framed(self, crop: Bytes) -> bool:
        return self.likeness(crop) >= _WELL_FRAMED

    def reframed(self, crop: Bytes) -> Bytes:
        """The best frame in and around a crop."""
        return self.frames(crop, (0, 0, crop.shape[1] - 1, crop.shape[0] - 1)).faces[0]

    def frames(self, photo: Bytes, box: Box) -> Frames:
        """The best of many frames around a box."""
        x0, y0, x1, y1 = box
        side = max(x1 - x0, y1 - y0) + 1
        span = round(side * (_WIDTHS[-1] * max(self._aspect, 1) + 2 * max(_SHIFTS_DOWN))) + 2
        scene = _cut_out(photo, (x0 + x1) // 2, (y0 + y1) // 2, span, span)
        zoom = min(1.0, _LARGEST_BOX / side)
        scene, unit = resized(scene, (round(span * zoom),) * 2), side * zoom
        cuts = []
        for share, right, down in itertools.product(_WIDTHS, _SHIFTS_RIGHT, _SHIFTS_DOWN):
            x, y = (round(len(scene) / 2 + shift * unit) for shift in (right, down))
            width, height = (math.ceil(share * unit * stretch) for stretch in (1, self._aspect))
            cuts.append(_cut_out(scene, x, y, width, height))
        likeness = _sketches(cuts) @ self._average
        best = np.argsort(-likeness, kind="stable")[:_FRAMES_KEPT]
        return Frames([cuts[index] for index in best], float(likeness.max()))


def _cut_out(pixels: Bytes, x: int, y: int, width: int, height: int) -> Bytes:
    """The pixels around (x, y). The image's edge is repeated where they reach past it."""
    left, top = x - width // 2, y - height // 2
    inside = pixels[max(top, 0) : top + height, max(left, 0) : left + width]
    above, before = max(-top, 0), max(-left, 0)
    below, after = height - above - inside.shape[0], width - before - inside.shape[1]
    return np.asarray(cv2.copyMakeBorder(inside, above, below, before, after, cv2.BORDER_REPLICATE), np.uint8)


def _sketches(faces: Sequence[Bytes]) -> Singles:
    """Unit vectors of where each direction of edge is commoner than elsewhere in the face."""
    cells = hog(stacked(faces, _SKETCH))
    rows = (cells - cells.mean(axis=(2, 3), keepdims=True)).reshape(len(faces), -1)
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-3))
