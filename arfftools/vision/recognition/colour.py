"""The average colour of faces, as a direction in RGB, and how far each window of a photo is from it."""

from collections.abc import Sequence

import cv2
import numpy as np

from arfftools.core.errors import DataError, UsageError
from arfftools.vision.images import is_colour
from arfftools.vision.listing import ImageSources, find_images
from arfftools.vision.recognition.faces import Size
from arfftools.vision.recognition.gallery import load_faces
from arfftools.vision.recognition.windows import window_sums
from arfftools_native.arrays import Bytes, Floats

Colour = tuple[float, float, float]

PUBLISHED_FACE_COLOUR = (0.80210, 0.52109, 0.29170)
_SHORTEST_COLOUR = 10  # The direction of a darker pixel is mostly noise.
_LEAST_WEIGHT = 0.001


def face_colour(faces: ImageSources) -> Colour:
    """Find the average colour of faces. Each colour image counts once, whatever its size.

    Parameters
    ----------
    faces
        Image files, folders or list files.

    Returns
    -------
    red, green, blue
        A vector of length 1, as `find_faces` takes it.
    """
    if (colour := average_colour(load_faces(find_images(faces), in_colour=True))) is None:
        raise DataError("none of these faces is in colour", hint="give cropped faces from colour photos")
    return colour


def average_colour(faces: Sequence[Bytes]) -> Colour | None:
    """`face_colour` of RGB arrays, or None if they are all grey."""
    totals = [_directions(face).sum(axis=(1, 2)) for face in faces if is_colour(face)]
    colours = [total / np.linalg.norm(total) for total in totals if total.any()]
    return unit_colour(np.sum(colours, axis=0).tolist()) if colours else None


def unit_colour(colour: Sequence[float]) -> Colour:
    """The direction of an RGB colour on any scale."""
    values = np.asarray(colour, np.float64)
    if values.shape != (3,) or not np.isfinite(values).all() or values.min() < 0 or values.max() == 0:
        raise UsageError("a colour is three numbers, none negative and not all 0", hint="as in 0.8,0.52,0.29")
    red, green, blue = (values / np.linalg.norm(values)).tolist()
    return red, green, blue


def parse_colour(text: str) -> Colour:
    """`unit_colour` of text such as "0.8,0.52,0.29"."""
    try:
        return unit_colour([float(word) for word in text.replace(",", " ").split()])
    except ValueError as error:
        raise UsageError(f"{text!r} is not a colour", hint="give R,G,B, as in 0.8,0.52,0.29") from error


def colour_weights(rgb: Bytes, window: Size, colour: Colour) -> Floats:
    """(1 - cos) + 0.001 for each window, where cos compares the window's colour with `colour`."""
    sums = [window_sums(channel, window) for channel in _directions(rgb)]
    length = np.sqrt(sum(channel * channel for channel in sums))
    along = sum(channel * share for channel, share in zip(sums, colour, strict=True))
    # One bright pixel gives a length of 1, so anything far shorter is the rounding left in a black window.
    cosine = np.divide(along, length, out=np.zeros_like(length), where=length > 0.5)
    return np.asarray(1 - cosine + _LEAST_WEIGHT)


def _directions(rgb: Bytes) -> Floats:
    """The (3, height, width) unit vectors of the pixels, and zeros for those that are too dark."""
    channels = np.array(cv2.split(rgb), np.float64)
    length = np.sqrt(np.einsum("cyx,cyx->yx", channels, channels))
    length[length < _SHORTEST_COLOUR] = np.inf
    channels /= length
    return channels
