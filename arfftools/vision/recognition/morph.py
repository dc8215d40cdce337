"""Faces along the line between two faces in face space."""

import math
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from arfftools.core.atomic import PathLike, atomic_output, check_output_folder
from arfftools.core.errors import SetupError, UsageError
from arfftools.vision.images import save_image
from arfftools.vision.recognition.eigenfaces import Eigenfaces
from arfftools.vision.recognition.faces import ImageLike
from arfftools.vision.resizing import resized
from arfftools_native.arrays import Bytes

MOST_STEPS = 10_000
_VIDEO_CODECS = {".mp4": "mp4v", ".avi": "MJPG"}
_SMALLEST_FILM_SIDE = 192


def morph(space: Eigenfaces, first: ImageLike, second: ImageLike, positions: Sequence[float]) -> list[Bytes]:
    """Make faces along the line that joins two faces in face space.

    Parameters
    ----------
    space
        The eigenfaces, from `fit_eigenfaces`.
    first, second
        Cropped faces, as files or arrays.
    positions
        0 is `first`, 1 is `second`, and values beyond them exaggerate.

    Returns
    -------
    list of arrays
        A grey face for each position.
    """
    if not np.isfinite(positions).all():
        raise UsageError("a position must be a finite number")
    start, end = space.project(first), space.project(second)
    return [space.reconstruct(start + position * (end - start)) for position in positions]


def steps(start: float, stop: float, step: float) -> list[float]:
    """From `start` towards `stop`, which is included if a step lands on it."""
    if not (math.isfinite(start) and math.isfinite(stop) and 0 < abs(step) < math.inf):
        raise UsageError(f"cannot go from {start:g} to {stop:g} in steps of {step:g}")
    count = abs((stop - start) / step) + 1e-9  # Else 0.3 / 0.1 would fall short of 3.
    if count > MOST_STEPS:
        raise UsageError(f"that is more than {MOST_STEPS:,} steps", hint="use a larger step")
    return [round(start + index * math.copysign(step, stop - start), 12) for index in range(int(count) + 1)]


def save_frames(frames: Sequence[Bytes], path: PathLike, *, frames_per_second: float = 10) -> None:
    """Write a .gif, .mp4 or .avi, an image if there is one frame, or numbered frames into a folder."""
    if not 0.1 <= frames_per_second <= 100:
        raise UsageError(f"frames per second must be 0.1 to 100, not {frames_per_second:g}")
    target = Path(path)
    ending = target.suffix.lower()
    if not ending or target.is_dir():
        check_output_folder(target)
        for number, frame in enumerate(frames):
            save_image(frame, target / f"frame_{number:04}.png")
    elif ending == ".gif":
        first, *rest = (Image.fromarray(_enlarged(frame)) for frame in frames)
        with atomic_output(target) as stream:
            first.save(
                stream, "GIF", append_images=rest, save_all=True, duration=1000 / frames_per_second, loop=0
            )
    elif ending in _VIDEO_CODECS:
        _save_video(frames, target, frames_per_second)
    elif len(frames) == 1:
        save_image(frames[0], target)
    else:
        raise UsageError(
            f"one image cannot hold {len(frames)} frames",
            where=target,
            hint="give a folder or a .gif, .mp4 or .avi name, or choose one position with --at",
        )


def _enlarged(frame: Bytes) -> Bytes:
    """Large enough to watch, and with even sides, which video needs."""
    zoom = 2 * math.ceil(_SMALLEST_FILM_SIDE / min(frame.shape) / 2)
    return resized(frame, (frame.shape[1] * zoom, frame.shape[0] * zoom))


def _save_video(frames: Sequence[Bytes], target: Path, frames_per_second: float) -> None:
    codec = cv2.VideoWriter.fourcc(*_VIDEO_CODECS[target.suffix.lower()])
    height, width = _enlarged(frames[0]).shape
    with tempfile.TemporaryDirectory() as folder:  # OpenCV writes only to a name that it opens itself.
        draft = Path(folder, f"morph{target.suffix.lower()}")
        writer = cv2.VideoWriter(str(draft), codec, frames_per_second, (width, height))
        if not writer.isOpened():
            raise SetupError(
                f"this build of OpenCV cannot write {target.suffix}", hint="write a .gif or .avi"
            )
        for frame in frames:
            writer.write(cv2.cvtColor(_enlarged(frame), cv2.COLOR_GRAY2BGR))
        writer.release()
        with draft.open("rb") as video, atomic_output(target) as stream:
            shutil.copyfileobj(video, stream)
