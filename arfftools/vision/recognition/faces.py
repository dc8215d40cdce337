"""Faces of any size as grey arrays of one size."""

import os
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.vision.images import as_rgb, load_grey, to_grey
from arfftools.vision.resizing import resized
from arfftools_native.arrays import Bytes

ImageLike = ArrayLike | PathLike
Size = tuple[int, int]  # Width, then height.
SizeLike = int | str | Size

LONGEST_SIDE = 256
USUAL_WIDTH = 32


def face_size(size: SizeLike) -> Size:
    """A width and height from 25, "25", "46x56" or (46, 56)."""
    text = "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)
    if not (found := re.fullmatch(r"\s*(\d{1,9})(?:\s*[xX,]\s*(\d{1,9}))?\s*", text)):
        raise UsageError(f"{text!r} is not a face size", hint="give a side, as in 25, or both, as in 46x56")
    width, height = int(found[1]), int(found[2] or found[1])
    if not all(2 <= side <= LONGEST_SIDE for side in (width, height)):
        raise UsageError(f"a face's sides must be 2 to {LONGEST_SIDE} pixels, not {text}")
    return width, height


def usual_aspect(faces: Sequence[Bytes]) -> float:
    """The median height over width."""
    return float(np.median([face.shape[0] / face.shape[1] for face in faces]))


def size_for(faces: Sequence[Bytes], size: SizeLike | None) -> Size:
    """`size`, or if there is none, the usual width and the height that keeps these faces' proportions."""
    if size is not None:
        return face_size(size)
    return USUAL_WIDTH, min(max(round(USUAL_WIDTH * usual_aspect(faces)), 2), LONGEST_SIDE)


def as_grey(image: ImageLike) -> Bytes:
    """The grey pixels of a file or an array."""
    if isinstance(image, str | os.PathLike):
        return load_grey(image)
    if isinstance(image, np.ndarray) and image.dtype == np.uint8 and image.ndim == 2 and image.size:
        return image
    return to_grey(as_rgb(image))


def as_face(image: ImageLike) -> Bytes:
    """Grey pixels, shrunk if they are more than any method can use."""
    return shrunk(as_grey(image))


def shrunk(pixels: Bytes, longest_side: int = LONGEST_SIDE) -> Bytes:
    """In the same proportions, with no side over `longest_side`."""
    height, width = pixels.shape[:2]
    zoom = min(1.0, longest_side / max(height, width))
    return resized(pixels, (max(1, round(width * zoom)), max(1, round(height * zoom))))


def stacked(faces: Sequence[Bytes], size: Size) -> Bytes:
    """(faces, height, width) pixels."""
    return np.array([resized(face, size) for face in faces], np.uint8).reshape(-1, size[1], size[0])


def pixel_rows(faces: Sequence[Bytes], size: Size) -> Bytes:
    """One row of pixels for each face."""
    return stacked(faces, size).reshape(-1, size[0] * size[1])
