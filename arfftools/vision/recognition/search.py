"""Finding faces as the windows that lie closest to face space.

Windows and face space are both stripped of their shading first. Smooth slopes are what eigenfaces explain
best, so without that step walls and sleeves would be nearer to face space than faces are.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, UsageError
from arfftools.core.progress import track
from arfftools.evaluation.boxes import Box
from arfftools.vision.batch import Batch, process_images
from arfftools.vision.detection.drawing import draw_boxes
from arfftools.vision.images import as_rgb, is_colour, load_image, save_image, to_grey
from arfftools.vision.listing import stems_by_path
from arfftools.vision.recognition.colour import PUBLISHED_FACE_COLOUR, colour_weights, unit_colour
from arfftools.vision.recognition.eigenfaces import Eigenfaces
from arfftools.vision.recognition.faces import ImageLike, Size
from arfftools.vision.recognition.locating import locate_faces
from arfftools.vision.recognition.morph import steps
from arfftools.vision.recognition.windows import window_products, window_sums
from arfftools.vision.resizing import resized
from arfftools_native.arrays import Bytes, Flags, Floats, Singles
from arfftools_native.image.boxes import suppressors
from arfftools_native.runtime.threads import parallel_map

SEARCH_EIGENFACES = 10
MOST_SCALES = 500
MOST_SCALED_PIXELS = 40_000_000
# Colour weights span three powers of ten. Against a gentler error, any skin-coloured patch would win.
STEEPNESS = 4
FAINT_SHARE = 0.7  # Of the training faces' contrast. A fainter window's error grows in proportion.
LEAST_CONTRAST = 0.05  # In grey levels. Below this a window is blank, and is not stretched any further.
_SHADING_WIDTH = 0.08  # Of the window's width: the deviation of the blur that counts as shading.
_SCALE_RATIO = 1.12
_SMALLEST_FACE = 1 / 16  # Of the photo's shorter side, unless scales are given.
_LARGEST_USUAL_SCALE = 2.0
# A window on a detected face, in widths of that face's box. Eigenfaces may be tight crops or whole heads.
_FURTHEST_OFF_CENTRE, _NARROWEST, _WIDEST = 0.2, 0.6, 1.3


@dataclass(frozen=True)
class FoundFace:
    """A box (x0, y0, x1, y1) in inclusive pixels from 0, found with the photo resized by `scale`."""

    box: Box
    error: float
    scale: float

    def crop(self, photo: Bytes) -> Bytes:
        x0, y0, x1, y1 = self.box
        return photo[y0 : y1 + 1, x0 : x1 + 1]


# `find_faces` with its face space and options filled in.
Finder = Callable[..., list[FoundFace]]


@dataclass(frozen=True, eq=False)
class DetailSpace:
    """Face space without shading: a `mean` and orthonormal `axes` for patterns of length 1.

    `contrast` is the usual standard deviation of a face's detail, in grey levels.
    """

    mean: Floats
    axes: Floats
    contrast: float
    size: Size

    @classmethod
    def of(cls, space: Eigenfaces) -> DetailSpace:
        parts, (width, height) = space.components, space.size
        pictures = np.vstack([parts.mean, parts.axes]).reshape(-1, height, width)
        rows = np.array([detail(picture, width).ravel() for picture in pictures], np.float64)
        rows -= rows.mean(axis=1, keepdims=True)
        length = math.sqrt(np.append(1, parts.variances) @ (rows**2).sum(axis=1)) or 1.0
        axes = np.linalg.qr(rows[1 : SEARCH_EIGENFACES + 1].T)[0].T
        return cls(rows[0] / length, axes, length / math.sqrt(width * height), space.size)

    def errors(self, grey: Bytes) -> Floats:
        """The error of the window at each top left corner.

        With the window's detail centred and scaled to length 1, it is (squared distance from face space x
        squared distance from the mean face) ** STEEPNESS, and more if the window is faint.
        """
        area = len(self.mean)
        values = detail(grey, self.size[0])
        exact = values.astype(np.float64)
        variance = window_sums(exact * exact, self.size) / area - (window_sums(exact, self.size) / area) ** 2
        deviation = np.sqrt(np.maximum(variance, LEAST_CONTRAST**2))
        to_unit = (1 / (deviation * math.sqrt(area))).astype(np.float32)

        def along(row: Floats) -> Singles:  # Each row sums to 0, so windows need no centring.
            return window_products(values, row.reshape(self.size[::-1]).astype(np.float32)) * to_unit

        from_mean = np.float32(1 + self.mean @ self.mean) - 2 * along(self.mean)
        from_space = from_mean.copy()
        for axis in self.axes:
            from_space -= np.square(along(axis) - np.float32(axis @ self.mean))
        faintness = np.maximum(FAINT_SHARE * self.contrast / deviation, 1)
        return np.asarray(cv2.pow(from_space * from_mean, STEEPNESS) * faintness)


def detail(pixels: Bytes | Floats, window_width: int) -> Singles:
    """A picture less its shading."""
    values = pixels.astype(np.float32)
    return np.asarray(values - cv2.GaussianBlur(values, (0, 0), _SHADING_WIDTH * window_width), np.float32)


def find_faces(
    space: Eigenfaces,
    photo: ImageLike,
    *,
    count: int = 1,
    min_scale: float | None = None,
    max_scale: float | None = None,
    step: float | None = None,
    colour: bool | Sequence[float] = True,
    plain: bool = False,
) -> list[FoundFace]:
    """Find the windows of a photo that lie closest to face space.

    Parameters
    ----------
    space
        The eigenfaces, from `fit_eigenfaces`.
    photo
        A file or an array.
    count
        How many windows to return.
    min_scale, max_scale, step
        The factors to resize the photo by. A face is found at the one that gives it the eigenfaces' size.
    colour
        The RGB direction that colour photos are weighted by, True for the training faces' own, or False.
    plain
        Judge by the error alone. Face space knows only what faces look like, so some scrap of a busy photo
        then often wins. By default windows that lie on a detected face come before all others.

    Returns
    -------
    list of FoundFace
        Windows that do not overlap, best first.

    Examples
    --------
    >>> space = arfftools.fit_eigenfaces("gallery", count=10, size=25)
    >>> boxes = [face.box for face in arfftools.find_faces(space, "group.jpg", count=3)]
    """
    if count < 1:
        raise UsageError(f"at least one face must be asked for, not {count}")
    rgb, details = as_rgb(photo), DetailSpace.of(space)
    grey = to_grey(rgb)
    skin = (space.colour or PUBLISHED_FACE_COLOUR) if isinstance(colour, bool) else unit_colour(colour)
    is_weighted = colour is not False and is_colour(rgb)

    def search(scale: float) -> Floats:
        size = round(grey.shape[1] * scale), round(grey.shape[0] * scale)
        errors = details.errors(resized(grey, size))
        if is_weighted:
            errors *= colour_weights(resized(rgb, size), space.size, skin)
        ys, xs = np.nonzero(errors == cv2.erode(errors, np.ones((3, 3), np.uint8)))
        edges = np.column_stack([xs, ys, xs + space.size[0], ys + space.size[1]])
        boxes = np.rint(edges * np.tile(np.divide(grey.shape[::-1], size), 2))
        return np.column_stack([boxes, errors[ys, xs], np.full(len(xs), scale)])

    scales = _scales(grey.shape, space.size, min_scale, max_scale, step)
    windows = np.vstack(list(track(parallel_map(search, scales), "Searching", len(scales))))
    faces = [] if plain else [face.box for face in locate_faces(grey, detect=True)]
    windows = windows[np.lexsort([windows[:, 4], ~_is_on_a_face(windows[:, :4], faces)])]
    kept = np.unique(suppressors(windows[:, :4], -np.arange(len(windows), dtype=float), overlap=0.0))
    return [
        FoundFace((int(left), int(top), int(right) - 1, int(bottom) - 1), error, scale)
        for left, top, right, bottom, error, scale in windows[kept[:count]].tolist()
    ]


def _is_on_a_face(windows: Floats, faces: Sequence[Box]) -> Flags:
    centres, widths = (windows[:, :2] + windows[:, 2:]) / 2, windows[:, 2] - windows[:, 0]
    found = np.zeros(len(windows), bool)
    for x0, y0, x1, y1 in faces:
        width = x1 - x0 + 1
        offsets = np.abs(centres - ((x0 + x1 + 1) / 2, (y0 + y1 + 1) / 2)).max(axis=1) / width
        found |= (
            (offsets <= _FURTHEST_OFF_CENTRE) & (widths >= _NARROWEST * width) & (widths <= _WIDEST * width)
        )
    return found


def find_in_files(
    finder: Finder, photos: Sequence[Path], folder: PathLike | None = None, *, crop: bool = False
) -> Batch[list[FoundFace]]:
    """Search each photo, and write it marked as STEM.found.png or, with `crop`, as STEM.face1.png, ..."""
    stems = stems_by_path(photos)

    def search(path: Path) -> list[FoundFace]:
        photo = load_image(path)
        faces = finder(photo)
        if folder is not None and crop:
            for number, face in enumerate(faces, start=1):
                save_image(face.crop(photo), Path(folder, f"{stems[path]}.face{number}.png"))
        elif folder is not None:
            save_image(
                draw_boxes(photo, [face.box for face in faces]), Path(folder, f"{stems[path]}.found.png")
            )
        return faces

    return process_images(photos, search, "Finding faces")


def _scales(
    shape: tuple[int, ...], window: Size, low: float | None, high: float | None, step: float | None
) -> list[float]:
    if not all(value is None or 0 < value < math.inf for value in (low, high, step)):
        raise UsageError("scales and their step must be above 0")
    if low is not None and high is not None and low > high:
        raise UsageError(f"the smallest scale, {low:g}, is above the largest, {high:g}")
    height, width = shape
    filling = max(window[0] / width, window[1] / height)  # The scale at which one window fills the photo.
    if high is None:
        high = max(min(window[0] / (_SMALLEST_FACE * min(shape)), _LARGEST_USUAL_SCALE), low or 0)
    if high < filling:
        raise DataError(
            f"at scale {high:g} a {width} x {height} photo cannot hold the {window[0]} x {window[1]} window",
            hint=f"use scales from {math.ceil(filling * 1000) / 1000:g}, or smaller eigenfaces",
        )
    if height * width * high * high > MOST_SCALED_PIXELS:
        raise DataError(
            f"at scale {high:g} the photo has over {MOST_SCALED_PIXELS // 10**6} megapixels",
            hint="lower the largest scale, or use smaller eigenfaces",
        )
    start = max(low or 0, filling)
    if step is None:
        count = math.ceil(math.log(high / start, _SCALE_RATIO)) + 1
        return [float(scale) for scale in np.geomspace(start, high, count)]
    if (high - start) / step > MOST_SCALES:
        raise UsageError(f"that is more than {MOST_SCALES} scales", hint="use a larger step")
    return [scale for scale in steps(low or start, high, step) if scale >= filling - 1e-9] or [start]
