"""Turning a face to the front, and describing each cell of it. Hair and background are left outside."""

from typing import NamedTuple

import cv2
import numpy as np

from arfftools.vision.recognition.landmarks import LEFT_EYE, RIGHT_EYE
from arfftools_native.arrays import Bytes, Flags, Floats, Singles
from arfftools_native.image.hog import BRIGHTENED, hog
from arfftools_native.image.local_patterns import pattern_histograms
from arfftools_native.image.shapes import best_rotation, spline_weights

_WIDTH, _HEIGHT, _CELL = 108, 132, 6  # Pixels.
# The part of the average face that is kept, in distances between the eyes' outer corners.
_HALF_WIDTH, _TOP, _BOTTOM = 0.8, -1.0, 0.95
_HALF_COLUMNS = _WIDTH // _CELL // 2 + 1
_ORIENTATIONS = 8
_STIFFNESS = 0.01
_NEAR_SIDE_PREFERENCE = 3.0  # Log-odds for each radian that the head is turned.
_SHADING_WIDTH = 10.0

# Which of a cell's channels hold edge directions, local binary patterns, and light and dark.
EDGES, PATTERNS, TONES = slice(0, 16), slice(16, 48), slice(48, 52)


class Description(NamedTuple):
    """Half a face as (channels, rows, columns) `cells`, and the share of each cell that the photo shows.

    `side_light` is the logarithm of how much lighter one side of the face is than the other. Several faces
    have one more axis in front.
    """

    cells: Singles
    shown: Singles
    side_light: Singles


class FrontalView:
    """Warps faces so that their landmarks fall on those of `shape`, the average face seen from the front."""

    def __init__(self, shape: Floats) -> None:
        self._shape = shape
        # The warp is smooth, so it is worked out for every second pixel.
        across, down = ((np.arange(side // 2) + 0.5) / (side // 2) for side in (_WIDTH, _HEIGHT))
        grid = np.meshgrid((2 * across - 1) * _HALF_WIDTH, _TOP + down * (_BOTTOM - _TOP))
        places = np.stack(grid, axis=-1).reshape(-1, 2)
        self._weights = spline_weights(shape[:, :2], places, _STIFFNESS).astype(np.float32)

    def picture(self, grey: Bytes, landmarks: Floats) -> tuple[Bytes, Flags]:
        """The face from the front, and which of its cells the photo shows."""
        coarse = (self._weights @ landmarks[:, :2].astype(np.float32)).reshape(_HEIGHT // 2, -1, 2)
        step = float(np.linalg.norm(landmarks[LEFT_EYE] - landmarks[RIGHT_EYE])) * 2 * _HALF_WIDTH / _WIDTH
        source = cv2.GaussianBlur(grey, (0, 0), 0.4 * step) if step > 1.2 else grey
        x, y = cv2.split(cv2.resize(coarse, (_WIDTH, _HEIGHT)))
        picture = cv2.remap(source, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        centres = coarse[_CELL // 4 :: _CELL // 2, _CELL // 4 :: _CELL // 2]
        is_shown = ((centres >= 0) & (centres < grey.shape[::-1])).all(axis=2)
        return np.asarray(picture, np.uint8), np.asarray(is_shown)

    def turn(self, landmarks: Floats) -> float:
        """How far the head is turned to one side, in radians."""
        return float(np.arcsin(np.clip(best_rotation(landmarks, self._shape)[2, 0], -1, 1)))

    def describe(self, grey: Bytes, landmarks: Floats) -> Description:
        """A blend of one half of the face with the mirror image of the other.

        The half that is nearer to the camera weighs more, so a head turned to the left can be compared with
        one turned to the right.
        """
        picture, is_shown = self.picture(grey, landmarks)
        near = 1 / (1 + np.exp(-_NEAR_SIDE_PREFERENCE * self.turn(landmarks)))
        weights = np.array([near * is_shown, (1 - near) * is_shown[:, ::-1]], np.float32)[..., :_HALF_COLUMNS]
        halves = [_cells(np.ascontiguousarray(side)) for side in (picture, picture[:, ::-1])]
        shown = weights.sum(axis=0)
        cells = (halves[0] * weights[0] + halves[1] * weights[1]) / np.maximum(shown, 1e-6)
        return Description(cells, shown, _side_light(picture))


def _side_light(picture: Bytes) -> Singles:
    inner = picture[_HEIGHT // 5 : -_HEIGHT // 5, _WIDTH // 6 : -_WIDTH // 6]
    left, _, right = (np.median(third) + 4 for third in np.array_split(inner, 3, axis=1))
    return np.asarray(abs(np.log(left / right)), np.float32)


def _cells(picture: Bytes) -> Singles:
    bright = BRIGHTENED[picture[:, : (_HALF_COLUMNS + 2) * _CELL]]
    edges = hog(bright, cell_size=_CELL, orientations=_ORIENTATIONS)[: 2 * _ORIENTATIONS]
    smooth = np.asarray(cv2.GaussianBlur(bright.astype(np.float32), (0, 0), 0.7), np.float32)
    parts = np.sqrt(edges), np.sqrt(pattern_histograms(smooth, cell_size=_CELL, radius=2)), _tones(picture)
    return np.concatenate([part[..., :_HALF_COLUMNS] for part in parts], dtype=np.float32)


def _tones(picture: Bytes) -> Singles:
    """How much lighter than its surroundings each quarter of a cell is, whatever the exposure."""
    levels = np.log(picture.astype(np.float32) + 8)
    detail = levels - cv2.GaussianBlur(levels, (0, 0), _SHADING_WIDTH)
    detail = np.tanh(detail / (1.5 * np.abs(detail).mean() + 0.02))
    rows, columns = _HEIGHT // _CELL, _WIDTH // _CELL
    quarters = cv2.resize(detail, (2 * columns, 2 * rows), interpolation=cv2.INTER_AREA)
    return np.asarray(quarters.reshape(rows, 2, columns, 2).transpose(1, 3, 0, 2), np.float32).reshape(
        4, rows, -1
    )
