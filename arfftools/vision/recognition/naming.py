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
from arfftools.vision.detection.detector import default_detector
from arfftools.vision.detection.drawing import GREEN, draw_boxes
from arfftools.vision.images import load_image, save_image
from arfftools.vision.listing import ImageSources, find_images, stems_by_path
from arfftools.vision.recognition.faces import as_face, as_grey
from arfftools.vision.recognition.framing import SMALLEST_PHOTO
from arfftools.vision.recognition.gallery import true_name
from arfftools.vision.recognition.lettering import name_font, name_labels
from arfftools.vision.recognition.users import Match, UserBase
from arfftools_native.arrays import Bytes

_SMALLEST_FACE = 8


@dataclass(frozen=True)
class Recognition:
    """The best `matches` for one face.

    `box` is where the face was detected, or None if the image is the face. `truth` is the enrolled person
    whom the file or its folder is named after. `accepted` says whether the best match would pass
    verification, and is None without a threshold.
    """

    matches: Sequence[Match]
    box: Box | None
    truth: str | None
    accepted: bool | None

    @property
    def is_correct(self) -> bool:
        return self.matches[0].name == self.truth


def recognize(
    users: UserBase, images: ImageSources, *, top: int = 1, detect: bool | None = None
) -> Batch[list[Recognition]]:
    """The `top` matches for each face of each image, from left to right. For `detect`, see `face_views`."""
    batch = process_images(
        find_images(images), lambda path: face_views(users, as_grey(path), detect), "Reading"
    )
    rows = iter(users.distances([face for views in batch.results.values() for _, face in views]))
    people, limit = set(users.people), users.usable_threshold

    def named(path: Path, box: Box | None, *, is_alone: bool) -> Recognition:
        matches = users.ranked(next(rows), top)
        truth = true_name(path, people) if is_alone else None
        return Recognition(matches, box, truth, None if limit is None else matches[0].distance <= limit)

    results = {
        path: [named(path, box, is_alone=len(views) == 1) for box, _ in views]
        for path, views in batch.results.items()
    }
    for path in (path for path, faces in results.items() if not faces):
        note(f"no face was found in {path}")
    return Batch(results, batch.failures)


def face_views(users: UserBase, image: Bytes, detect: bool | None = None) -> list[tuple[Box | None, Bytes]]:
    """The faces in a grey image, each with its box and framed like the gallery's.

    With `detect` false the image is one face. By default it is, unless faces are detected in it that fit
    the gallery clearly better than the whole image does.
    """
    if min(image.shape) < _SMALLEST_FACE:
        raise DataError(
            f"an image of {image.shape[1]} x {image.shape[0]} pixels is too small to show a face",
            hint=f"each side needs at least {_SMALLEST_FACE}",
        )
    whole = as_face(image)
    if detect is False or (detect is None and min(image.shape) < SMALLEST_PHOTO):
        return [(None, whole)]
    framed = {found.box: users.framer.frames(image, found.box) for found in default_detector().detect(image)}
    if detect is None and not any(users.framer.fits_better(frames, whole) for frames in framed.values()):
        return [(None, whole)]
    return [(box, _best_frame(users, framed[box].faces)) for box in sorted(framed)]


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
    return name_labels(face.matches[0].name for faces in results.values() for face in faces)


def draw_names(photo: Bytes, faces: Sequence[Recognition], labels: Mapping[str, str]) -> Bytes:
    """The photo with each face outlined and named. A question mark follows a name that was not accepted."""
    whole = (0, 0, photo.shape[1] - 1, photo.shape[0] - 1)
    canvas = Image.fromarray(draw_boxes(photo, [face.box or whole for face in faces]))
    pen = ImageDraw.Draw(canvas)
    for face in faces:
        x0, y0, x1, _ = face.box or whole
        height = max(12, (x1 - x0) // 3)
        label = labels[face.matches[0].name] + ("?" if face.accepted is False else "")
        font = name_font(height)
        pen.text((x0, max(y0 - height - 4, 0)), label, GREEN, font, stroke_width=2, stroke_fill="black")
    return np.array(canvas)
