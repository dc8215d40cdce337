"""The search by distance from face space, with and without colour, beside the HOG detector."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.evaluation.boxes import Box
from arfftools.report.blocks import Block, Gallery, Grid, Paragraph, Picture
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.vision.batch import process_images
from arfftools.vision.detection.detector import default_detector
from arfftools.vision.detection.drawing import draw_boxes
from arfftools.vision.images import load_image
from arfftools.vision.recognition.faces import shrunk
from arfftools.vision.recognition.search import Finder
from arfftools_native.arrays import Bytes

_PHOTOS_SHOWN = 8
_PICTURE_SIDE = 240
_NARROWEST = 0.4  # Of the detector's box. A smaller window has found an eye or a lip, not the face.
_METHODS = ("without colour", "with colour", "detected faces first", "HOG detector")
_METHOD = (
    "Each window of the photo, at each scale, loses its shading and is scaled to one contrast. Its error "
    "grows with its distance from face space and from the mean face, and with its faintness. Weighting "
    "multiplies the error by (1 - cos) + 0.001, where cos compares the window's colour with the faces'. The "
    "HOG detector has also learnt what faces do not look like, so by default the windows that lie on its "
    "faces come first. The photos have no labels, so windows are counted against those faces."
)


@dataclass(frozen=True)
class _Searched:
    """One photo's boxes and picture under each of `_METHODS`."""

    boxes: Sequence[Sequence[Box]]
    pictures: Sequence[Picture]

    def agreeing(self, method: int) -> int:
        """The detector's faces that hold the centre of one of this method's windows, of a face's size."""
        corners = np.reshape(self.boxes[method], (-1, 2, 2))
        centres, widths = corners.mean(axis=1), corners[:, 1, 0] - corners[:, 0, 0]
        return sum(
            bool(
                (
                    ((centres >= (x0, y0)) & (centres <= (x1, y1))).all(axis=1)
                    & (widths >= _NARROWEST * (x1 - x0))
                ).any()
            )
            for x0, y0, x1, y1 in self.boxes[-1]
        )


def finding_report(
    finder: Finder, photos: Sequence[Path], options: Mapping[str, object], *, model: PathLike | None = None
) -> Report:
    """`options` and `model` are the settings and the file that `finder` was made from, for the record."""
    blocks, figures = finding_blocks(finder, photos)
    record = provenance(options, filter(None, [model, *photos]))
    return Report("Finding faces", [Section("Four ways to find faces", blocks)], record, figures)


def finding_blocks(
    finder: Finder, photos: Sequence[Path], *, as_many_as_detected: bool = False
) -> tuple[list[Block], dict[str, Any]]:
    """The comparison, worst photos first, and its figures."""

    def search(path: Path) -> _Searched:
        photo = load_image(path)
        detected = [found.box for found in default_detector().detect(photo)]
        options = {"count": max(len(detected), 1)} if as_many_as_detected else {}
        searches = {"plain": True, "colour": False}, {"plain": True}, {"plain": False}
        boxes = [*([face.box for face in finder(photo, **options, **how)] for how in searches), detected]
        pictures = [
            Picture.of(_marked(photo, found), f"{path.name}, {method}")
            for method, found in zip(_METHODS, boxes, strict=True)
        ]
        return _Searched(boxes, pictures)

    batch = process_images(photos, search, "Comparing searches")
    batch.raise_failures()
    searched = sorted(
        batch.results.values(), key=lambda one: one.agreeing(0) + one.agreeing(1) - 2 * len(one.boxes[-1])
    )
    faces = sum(len(one.boxes[-1]) for one in searched)
    plain, weighted, guided = found = [sum(one.agreeing(method) for one in searched) for method in range(3)]
    shown = searched[:_PHOTOS_SHOWN]
    blocks: list[Block] = [
        Paragraph(_METHOD),
        Grid(
            ["Search", "Detector's faces found"],
            [[method, f"{count} of {faces}"] for method, count in zip(_METHODS[:-1], found, strict=True)],
        ),
        Gallery(
            [picture for one in shown for picture in one.pictures],
            len(_METHODS),
            f"{len(shown)} of {len(photos)} photos, worst first.",
        ),
    ]
    return blocks, {
        "detected": faces,
        "found_without_colour": plain,
        "found_with_colour": weighted,
        "found": guided,
    }


def _marked(photo: Bytes, boxes: Sequence[Box]) -> Bytes:
    """Shrunk before it is marked, so that the lines stay visible on a page."""
    small = shrunk(photo, _PICTURE_SIDE)
    return draw_boxes(small, np.rint(np.multiply(boxes, len(small) / len(photo))).tolist())
