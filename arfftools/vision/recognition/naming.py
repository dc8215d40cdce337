"""Naming the faces in many images, cropped or not."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, note
from arfftools.evaluation.boxes import Box
from arfftools.vision.batch import Batch, process_images
from arfftools.vision.detection.drawing import GREEN, draw_boxes
from arfftools.vision.images import load_image, save_image
from arfftools.vision.listing import ImageSources, find_images, stems_by_path
from arfftools.vision.recognition.faces import as_face, as_grey
from arfftools.vision.recognition.gallery import true_name
from arfftools.vision.recognition.landmarks import find_landmarks
from arfftools.vision.recognition.lettering import name_font, name_labels
from arfftools.vision.recognition.locating import SMALLEST_PHOTO, locate_faces
from arfftools.vision.recognition.users import Match, UserBase
from arfftools_native.arrays import Bytes

_SMALLEST_FACE = 8


@dataclass(frozen=True)
class Recognition:
    """Who one face is.

    `name` is None for a stranger, and `matches` are the nearest people all the same. `box` is where the face
    was detected, or None if the image is the face. `truth` is the enrolled person whom the file or its folder
    is named after; only an image's main face has one. `accepted` says whether the best match would pass
    verification, and is None without a threshold.
    """

    matches: Sequence[Match]
    box: Box | None
    truth: str | None
    accepted: bool | None
    name: str | None

    @property
    def is_correct(self) -> bool:
        """Whether the nearest person is the true one, near enough to be named or not."""
        return self.matches[0].name == self.truth


def recognize(
    users: UserBase, images: ImageSources, *, top: int = 1, detect: bool | None = None
) -> Batch[list[Recognition]]:
    """Name the faces in cropped pictures, portraits or group photos.

    Parameters
    ----------
    users
        The people to choose from.
    images
        Image files, folders or list files.
    top
        How many of the nearest people to list for each face.
    detect
        True looks for faces, and False takes each image as one. By default each image decides.

    Returns
    -------
    Batch
        Its `results` hold each image's faces from left to right, and an empty list where there is no face.
        Its `failures` hold the error for each file that could not be read.

    Examples
    --------
    >>> users = arfftools.enroll("gallery")
    >>> for path, faces in arfftools.recognize(users, "group.jpg").results.items():
    ...     print(sorted(face.name or "unknown" for face in faces))
    ['alice', 'bob']
    """
    batch = process_images(
        find_images(images), lambda path: face_views(users, as_grey(path), detect), "Reading"
    )
    rows = iter(users.distances([face for views in batch.results.values() for _, face in views]))
    people, limit = set(users.people), users.usable_threshold
    if limit is None:
        note(
            f"without a threshold the {users.method} method cannot tell strangers, and gives every face the "
            "nearest name; store one with `arfftools faces threshold`"
        )

    def named(path: Path, box: Box | None, *, is_main: bool) -> Recognition:
        distances = next(rows)
        matches = users.ranked(distances, top)
        return Recognition(
            matches,
            box,
            true_name(path, people) if is_main else None,
            None if limit is None else matches[0].distance <= limit,
            users.name_for(distances),
        )

    results = {}
    for path, views in batch.results.items():
        faces = [named(path, box, is_main=rank == 0) for rank, (box, _) in enumerate(views)]
        results[path] = sorted(faces, key=lambda face: face.box or ())
    return Batch(results, batch.failures)


def face_views(users: UserBase, image: Bytes, detect: bool | None = None) -> list[tuple[Box | None, Bytes]]:
    """The faces in a grey image, the main one first, each with its box and cut as the method needs it.

    The box is None if the image is taken as one cropped face. `detect` is as in `recognize`.
    """
    if min(image.shape) < _SMALLEST_FACE:
        raise DataError(
            f"an image of {image.shape[1]} x {image.shape[0]} pixels is too small to show a face",
            hint=f"each side needs at least {_SMALLEST_FACE}",
        )
    whole = as_face(image)
    if detect is False:
        return [] if users.method == "aligned" and find_landmarks(whole) is None else [(None, whole)]
    found = locate_faces(image, detect=bool(detect))
    is_crop = not detect and len(found) == 1 and found[0].fills(image)
    if is_crop and (users.method == "aligned" or min(image.shape) < SMALLEST_PHOTO):
        return [(None, whole)]
    if users.method == "aligned":
        return [(face.box, face.crop(image)) for face in found]
    framed = {face.box: users.framer.frames(image, face.box) for face in found}
    if not detect and len(found) == 1 and not users.framer.fits_better(framed[found[0].box], whole):
        return [(None, whole)]
    return [(box, _best_frame(users, frames.faces)) for box, frames in framed.items()]


def _best_frame(users: UserBase, frames: Sequence[Bytes]) -> Bytes:
    """Patches find their own places, but pixels must line up with someone's photo."""
    return frames[0 if users.method == "elastic" else int(users.distances(frames).min(axis=1).argmin())]


def save_named_photos(results: Mapping[Path, Sequence[Recognition]], folder: PathLike) -> None:
    """Write `draw_names` of each image as STEM.named.png."""
    stems = stems_by_path(list(results))
    labels = labels_for(results)

    def save(path: Path) -> None:
        named = draw_names(load_image(path), results[path], labels)
        save_image(named, Path(folder, f"{stems[path]}.named.png"))

    process_images(list(results), save, "Drawing names").raise_failures()


def labels_for(results: Mapping[Path, Sequence[Recognition]]) -> dict[str, str]:
    """The `name_labels` of everyone who was recognised, so that a number means one person throughout."""
    return name_labels(face.name for faces in results.values() for face in faces if face.name)


def draw_names(photo: Bytes, faces: Sequence[Recognition], labels: Mapping[str, str]) -> Bytes:
    """The photo with each face outlined and named, or marked as unknown."""
    whole = (0, 0, photo.shape[1] - 1, photo.shape[0] - 1)
    canvas = Image.fromarray(draw_boxes(photo, [face.box or whole for face in faces]))
    pen = ImageDraw.Draw(canvas)
    for face in faces:
        x0, y0, x1, _ = face.box or whole
        height = max(12, (x1 - x0) // 3)
        label = labels[face.name] if face.name else "unknown"
        font = name_font(height)
        pen.text((x0, max(y0 - height - 4, 0)), label, GREEN, font, stroke_width=2, stroke_fill="black")
    return np.array(canvas)
