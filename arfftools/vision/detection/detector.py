"""A trained detector, and the search of an image with it."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import resources

import numpy as np
from numpy.typing import ArrayLike

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.evaluation.boxes import Detection
from arfftools.vision.detection.judge import Judge
from arfftools.vision.detection.pyramid import DEFAULT_REACH, pyramid
from arfftools.vision.detection.search import Candidates, search
from arfftools.vision.detection.storage import Stages, read_stages, write_stages
from arfftools.vision.detection.template import Template, TiltedTemplate
from arfftools.vision.detection.verifier import Verifier
from arfftools.vision.images import as_rgb, to_grey
from arfftools_native.arrays import Bytes
from arfftools_native.image.boxes import suppressors
from arfftools_native.runtime.blas import one_blas_thread

__all__ = ["Detection", "Detector", "default_detector", "load_detector"]

_FURTHEST_REACH = 1 / 3  # Of the window's width.


@dataclass(frozen=True, eq=False)
class Detector:
    """A linear HOG template and, optionally, the later passes that improve on it.

    The `verifier` is a network that scores what the template finds. `tilted` templates find leaning objects
    for it, and the `judge` looks again at each box that results.
    """

    template: Template
    verifier: Verifier | None = None
    tilted: Sequence[TiltedTemplate] = ()
    judge: Judge | None = None

    def detect(
        self,
        image: ArrayLike | PathLike,
        *,
        threshold: float = 0.0,
        smallest: float | None = None,
        largest: float | None = None,
        sideways: bool = False,
    ) -> list[Detection]:
        """Find the objects in one image.

        Parameters
        ----------
        image
            A grey or RGB array, or an image file.
        threshold
            The lowest score kept. Lower it to find more, with more false alarms.
        smallest, largest
            The widths, in pixels, of the boxes looked for. The default reaches down to two thirds of the
            window; doubling `smallest` quarters the work.
        sideways
            Also search the image on either side and upside down, which takes four times as long.

        Returns
        -------
        list of Detection
            Each one's box in the image as it was given, and its score, best first.

        Examples
        --------
        >>> from arfftools_datasets.demo_photos import demo_photos
        >>> len(arfftools.load_detector().detect(demo_photos().portrait))
        1
        """
        smallest, largest = self._widths(smallest, largest)
        if math.isnan(threshold):
            raise UsageError("the threshold must be a number")
        grey = _as_grey(image)
        with one_blas_thread():
            views = [
                self._candidates(grey, turns, smallest, largest) for turns in range(4 if sideways else 1)
            ]
        found = Candidates.joined(views)
        kept = np.unique(suppressors(found.boxes, found.scores)) if sideways else np.arange(len(found.scores))
        kept = kept[np.argsort(-found.scores[kept], kind="stable")]
        last = (grey.shape[1] - 1, grey.shape[0] - 1)
        corners = np.clip(np.rint(found.boxes[kept] - (0, 0, 1, 1)), 0, last * 2).astype(int).tolist()
        return [
            Detection(tuple(box), score)
            for box, score in zip(corners, found.scores[kept].round(4).tolist(), strict=True)
            if score >= threshold
        ]

    def save(self, path: PathLike) -> None:
        """Write a file that `load_detector` and the -l option read."""
        write_stages(Stages(self.template, self.verifier, self.tilted, self.judge), path)

    def _widths(self, smallest: float | None, largest: float | None) -> tuple[float, float]:
        width = self.template.window.width
        smallest = width * DEFAULT_REACH if smallest is None else smallest
        largest = math.inf if largest is None else largest
        if not width * _FURTHEST_REACH <= smallest < math.inf:
            raise UsageError(f"the smallest width must be {width * _FURTHEST_REACH:g} pixels or more")
        if not largest >= smallest:
            raise UsageError(f"the largest width, {largest:g} pixels, is under the smallest, {smallest:g}")
        return smallest, largest

    def _candidates(self, grey: Bytes, turns: int, smallest: float, largest: float) -> Candidates:
        """What is found after some quarter turns anticlockwise, with its boxes turned back."""
        turned, window = np.ascontiguousarray(np.rot90(grey, turns)), self.template.window
        if turned.shape[0] < window.height or turned.shape[1] < window.width:
            return Candidates.joined([])
        levels = list(pyramid(turned, window, smallest, largest))
        found = search(levels, self.template, self.verifier, self.tilted)
        if self.judge and len(found.scores):
            found = self.judge.rescored(found, levels)
        boxes = found.boxes
        for undone in range(turns):
            height, (left, top, right, bottom) = turned.shape[undone % 2], boxes.T
            boxes = np.column_stack([height - bottom, left, height - top, right])
        return replace(found, boxes=boxes)


def load_detector(path: PathLike | None = None) -> Detector:
    """Load a detector.

    Parameters
    ----------
    path
        A file from `faces train` or `Detector.save`. Without one, the face detector that ships is loaded.

    Returns
    -------
    Detector
        Its `detect` searches an image.
    """
    return default_detector() if path is None else Detector(*read_stages(path))


@functools.cache
def default_detector() -> Detector:
    """The face detector that ships with arfftools."""
    with resources.as_file(resources.files("arfftools_datasets") / "face_detector.model") as path:
        return Detector(*read_stages(path))


def _as_grey(image: ArrayLike | PathLike) -> Bytes:
    if isinstance(image, np.ndarray) and image.ndim == 2 and image.dtype == np.uint8:
        return image
    return to_grey(as_rgb(image))
