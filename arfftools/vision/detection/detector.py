"""A trained detector, and the search of an image with it."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from importlib import resources

import numpy as np
from numpy.typing import ArrayLike

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.evaluation.boxes import Detection
from arfftools.vision.detection.pyramid import DEFAULT_REACH, pyramid
from arfftools.vision.detection.storage import read_stages, write_stages
from arfftools.vision.detection.template import Band, Template
from arfftools.vision.detection.verifier import Verifier
from arfftools.vision.images import as_rgb, to_grey
from arfftools_native.arrays import Bytes, Floats
from arfftools_native.image.boxes import suppressors
from arfftools_native.runtime.blas import one_blas_thread
from arfftools_native.runtime.threads import parallel_map

__all__ = ["Detection", "Detector", "default_detector", "load_detector"]

_FURTHEST_REACH = 1 / 3  # Of the window's width.
_LOWEST_MARGIN, _LOWEST_SCORE = -1.0, -2.5  # Windows below these are not worth keeping at any threshold.
# Chosen on the FDDB photos. The cautions put score 0 where false alarms become rare.
_ODDS_WEIGHT, _MARGIN_WEIGHT, _RARITY_WEIGHT = 0.25, 0.4, 0.3
_FLOOR_BY_RARITY, _RARITY_LIMIT = 0.4, 3.0
_CAUTION, _PLAIN_CAUTION = 1.25, 1.2
_VOTE_SOFTNESS = 0.45


@dataclass(frozen=True, eq=False)
class Detector:
    """A linear HOG template, and optionally a network that takes a second look at what it finds."""

    template: Template
    verifier: Verifier | None = None

    def detect(
        self,
        image: ArrayLike | PathLike,
        *,
        threshold: float = 0.0,
        smallest: float | None = None,
        largest: float | None = None,
    ) -> list[Detection]:
        """The objects in a grey or RGB array or an image file that score at least `threshold`, best first.

        `smallest` and `largest` are the widths, in pixels, of the boxes looked for. The default reaches down
        to two thirds of the window; doubling `smallest` quarters the work.
        """
        smallest, largest = self._widths(smallest, largest)
        if math.isnan(threshold):
            raise UsageError("the threshold must be a number")
        grey, window = _as_grey(image), self.template.window
        if grey.shape[0] < window.height or grey.shape[1] < window.width:
            return []
        bands = [
            band for level in pyramid(grey, window, smallest, largest) for band in self.template.bands(level)
        ]
        with one_blas_thread():
            windows = np.vstack([np.zeros((0, 5)), *parallel_map(self._search, bands)])
        boxes, scores = _merge(windows[:, :4], windows[:, 4])
        last = (grey.shape[1] - 1, grey.shape[0] - 1)
        corners = np.clip(np.rint(boxes - (0, 0, 1, 1)), 0, last * 2).astype(int).tolist()
        return [
            Detection(tuple(box), score)
            for box, score in zip(corners, scores.round(4).tolist(), strict=True)
            if score >= threshold
        ]

    def save(self, path: PathLike) -> None:
        """Write a file that `load_detector` and the -l option read."""
        write_stages(self.template, self.verifier, path)

    def _widths(self, smallest: float | None, largest: float | None) -> tuple[float, float]:
        width = self.template.window.width
        smallest = width * DEFAULT_REACH if smallest is None else smallest
        largest = math.inf if largest is None else largest
        if not width * _FURTHEST_REACH <= smallest < math.inf:
            raise UsageError(f"the smallest width must be {width * _FURTHEST_REACH:g} pixels or more")
        if not largest >= smallest:
            raise UsageError(f"the largest width, {largest:g} pixels, is under the smallest, {smallest:g}")
        return smallest, largest

    def _search(self, band: Band) -> Floats:
        """A row of four edges and a score for each promising window."""
        window = self.template.window
        if self.verifier is None:
            corners, margins = self.template.scan(band, _LOWEST_MARGIN)
            scores = margins - _PLAIN_CAUTION
        else:
            # Small windows far outnumber large ones, so any one of them is less likely to hold an object.
            rarity = math.log(min(1 / band.level.zoom[0], _RARITY_LIMIT))
            corners, margins = self.template.scan(band, self.verifier.floor - _FLOOR_BY_RARITY * rarity)
            odds = self.verifier.log_odds(band.level.patches(corners, window))
            scores = _ODDS_WEIGHT * odds + _MARGIN_WEIGHT * margins + _RARITY_WEIGHT * rarity - _CAUTION
        return np.column_stack([band.level.boxes(corners, window), scores])[scores >= _LOWEST_SCORE]


def load_detector(path: PathLike | None = None) -> Detector:
    """A saved detector or, without a path, the face detector that ships."""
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


def _merge(boxes: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """One box and score for each group of overlapping windows, best first.

    The box is their mean, in which the surer ones weigh more. The score is a soft maximum: a real object
    is found at several places and scales, and a false alarm seldom is.
    """
    owners = suppressors(boxes, scores)
    kept, groups = np.unique(owners, return_inverse=True)
    votes = np.exp((scores - scores[owners]) / _VOTE_SOFTNESS)
    totals = np.bincount(groups, votes)
    means = np.column_stack([np.bincount(groups, votes * edge) / totals for edge in boxes.T])
    merged = scores[kept] + _VOTE_SOFTNESS * np.log(totals)
    order = np.argsort(-merged, kind="stable")
    return means[order], merged[order]
