"""Scoring detections against labelled boxes, by the rule of the PASCAL VOC challenge."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.image.boxes import overlaps

Box = tuple[int, int, int, int]  # x0, y0, x1, y1: inclusive pixels from 0.

DEFAULT_OVERLAP = 0.3


@dataclass(frozen=True)
class Detection:
    """A box (x0, y0, x1, y1), in inclusive pixels from 0. A higher score is surer."""

    box: Box
    score: float


@dataclass(frozen=True, eq=False)
class BoxEvaluation:
    """The detections of all images by falling score: each one's image, and the true box that it claimed."""

    truths: Sequence[Sequence[Box]]
    detections: Sequence[Detection]
    images: Indices
    claims: Indices  # A position in the image's true boxes, or -1 for a false positive.

    @property
    def object_count(self) -> int:
        return sum(map(len, self.truths))

    @property
    def is_hit(self) -> Flags:
        return self.claims >= 0

    @property
    def recall(self) -> Floats:
        """The share of the objects found, after each detection."""
        return np.asarray(self.is_hit.cumsum() / max(self.object_count, 1))

    @property
    def precision(self) -> Floats:
        return np.asarray(self.is_hit.cumsum() / np.arange(1, len(self.claims) + 1))

    @property
    def false_positives(self) -> Indices:
        return (~self.is_hit).cumsum()

    @property
    def average_precision(self) -> float:
        """The area under all points of the curve, each precision raised to the greatest at or after it."""
        envelope = np.maximum.accumulate(self.precision[::-1])[::-1]
        return float(envelope[self.is_hit].sum() / max(self.object_count, 1))

    def recall_at(self, false_positives: int) -> float:
        """The share of the objects found with at most this many false positives."""
        return float(self.recall[self.false_positives <= false_positives].max(initial=0))

    def counts_at(self, threshold: float) -> tuple[int, int]:
        """The hits and the false positives that score at least `threshold`."""
        kept = self.is_hit[: sum(detection.score >= threshold for detection in self.detections)]
        return int(kept.sum()), int((~kept).sum())


def evaluate_boxes(
    detections: Sequence[Sequence[Detection]],
    truths: Sequence[Sequence[Box]],
    *,
    overlap: float = DEFAULT_OVERLAP,
) -> BoxEvaluation:
    """Match each image's detections with its true boxes.

    From the highest score down, a detection takes the true box that it overlaps most. It is a hit if their
    intersection over union reaches `overlap` and the box is unclaimed. There is no second choice.
    """
    pooled = []
    for image, (found, true) in enumerate(zip(detections, truths, strict=True)):
        ranked = sorted(found, key=lambda detection: -detection.score)
        claims = _claims([detection.box for detection in ranked], true, overlap)
        pooled += [(detection, image, claim) for detection, claim in zip(ranked, claims, strict=True)]
    pooled.sort(key=lambda entry: -entry[0].score)
    images, claimed = np.array([entry[1:] for entry in pooled], np.intp).reshape(-1, 2).T
    return BoxEvaluation(truths, [entry[0] for entry in pooled], images, claimed)


def _claims(ranked: Sequence[Box], true: Sequence[Box], overlap: float) -> list[int]:
    claims = [-1] * len(ranked)
    if ranked and true:
        shares = overlaps(_edges(ranked), _edges(true))
        taken = set()
        for index in np.flatnonzero(shares.max(axis=1) >= overlap):
            if (best := int(shares[index].argmax())) not in taken:
                taken.add(best)
                claims[index] = best
    return claims


def _edges(boxes: Sequence[Box]) -> Floats:
    return np.add(boxes, (0.0, 0.0, 1.0, 1.0))
