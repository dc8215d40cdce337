"""Pictures of what a detector found and of what it learnt."""

import math
from collections.abc import Iterable, Mapping

import cv2
import numpy as np

from arfftools.evaluation.boxes import Box, Detection
from arfftools.vision.detection.template import Template
from arfftools.vision.images import as_rgb
from arfftools.vision.resizing import resized
from arfftools_native.arrays import Bytes

Colour = tuple[int, int, int]

GREEN, RED, YELLOW = (0, 220, 60), (240, 40, 40), (255, 210, 0)
_GLYPH = 32


def draw_boxes(image: Bytes, boxes: Iterable[Detection | Box], *, colour: Colour = GREEN) -> Bytes:
    """Outline boxes on a picture.

    Parameters
    ----------
    image
        A grey or RGB array.
    boxes
        What `Detector.detect` found, or (x0, y0, x1, y1) in pixels.
    colour
        Red, green and blue, from 0 to 255.

    Returns
    -------
    array of (height, width, 3)
        An RGB copy of the image.
    """
    canvas = as_rgb(image).copy()
    thickness = max(1, round(max(canvas.shape[:2]) / 500))
    for box in boxes:
        x0, y0, x1, y1 = map(int, box.box if isinstance(box, Detection) else box)
        cv2.rectangle(canvas, (x0, y0), (x1, y1), colour, thickness)
    return canvas


def overview(image: Bytes, boxes: Mapping[Colour, Iterable[Box]], *, side: int = 480) -> Bytes:
    """The image at one size, so that the outlines of its boxes of each colour show in a small picture."""
    zoom = side / max(image.shape[:2])
    width, height = (max(round(length * zoom), 1) for length in image.shape[1::-1])
    canvas = resized(as_rgb(image), (width, height)).copy()
    for colour, group in boxes.items():
        for x0, y0, x1, y1 in np.rint(np.reshape(list(group), (-1, 4)) * zoom).astype(int).tolist():
            cv2.rectangle(canvas, (x0, y0), (x1, y1), colour, 2)
    return canvas


def close_up(image: Bytes, box: Box, *, colour: Colour, side: int = 96) -> Bytes:
    """A square RGB picture of an outlined box and its surroundings."""
    x0, y0, x1, y1 = box
    reach = 0.75 * max(x1 - x0 + 1, y1 - y0 + 1)
    left, top = max(round((x0 + x1) / 2 - reach), 0), max(round((y0 + y1) / 2 - reach), 0)
    span = math.ceil(2 * reach)
    part = as_rgb(image[min(top, len(image) - 1) :, min(left, image.shape[1] - 1) :][:span, :span])
    size = [max(1, round(length * side / span)) for length in part.shape[1::-1]]
    canvas = np.full((side, side, 3), 255, np.uint8)
    canvas[: size[1], : size[0]] = cv2.resize(part, size, interpolation=cv2.INTER_AREA)
    x0, y0, x1, y1 = (round(edge * side / span) for edge in (x0 - left, y0 - top, x1 - left, y1 - top))
    return draw_boxes(canvas, [(x0, y0, x1, y1)], colour=colour)


def draw_template(template: Template, *, against: bool = False) -> Bytes:
    """HOG glyphs: in each cell a stroke along each edge direction, as bright as its weight for the object.

    With `against`, the weights that count against the object are drawn instead.
    """
    orientations, (_, rows, columns) = template.window.orientations, template.window.shape
    one_way, other_way, either_way = template.weights[: 3 * orientations].reshape(
        3, orientations, rows, columns
    )
    weights = np.maximum(((one_way + other_way) / 2 + either_way) * (-1 if against else 1), 0)
    y, x = np.indices((_GLYPH, _GLYPH)) - (_GLYPH - 1) / 2
    picture = np.zeros((rows * _GLYPH, columns * _GLYPH))
    for orientation, shades in enumerate(weights):
        angle = math.pi * orientation / orientations  # Of the gradient, which crosses the edge.
        stroke = np.clip(1.5 - abs(x * math.cos(angle) + y * math.sin(angle)), 0, 1) * (
            np.hypot(x, y) < _GLYPH / 2
        )
        picture = np.maximum(picture, np.kron(shades, stroke))
    white = np.quantile(weights, 0.98) or 1  # A few very large weights would leave the rest too dim to see.
    return (np.minimum(picture / white, 1) * 255).astype(np.uint8)
