"""Boxes as rows of (left, top, right, bottom) edges: their overlap, and non-maximum suppression."""

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.jit import kernel, subkernel


def overlaps(first: Floats, second: Floats) -> Floats:
    """Intersection over union of each box of `first` (rows) with each of `second` (columns)."""
    starts = np.maximum(first[:, None, :2], second[None, :, :2])
    ends = np.minimum(first[:, None, 2:], second[None, :, 2:])
    shared = np.maximum(ends - starts, 0).prod(axis=2)
    areas = [(boxes[:, 2:] - boxes[:, :2]).prod(axis=1) for boxes in (first, second)]
    return np.asarray(shared / (areas[0][:, None] + areas[1] - shared))


def suppressors(boxes: Floats, scores: Floats, *, overlap: float = 0.3) -> Indices:
    """Greedy suppression: for each box, the index of the best box that covers it, or its own if it is kept.

    One covers another if their intersection over union is above `overlap`, or if twice that share of the
    smaller lies inside the larger.
    """
    if boxes.shape != (len(scores), 4):
        raise ValueError(f"{len(scores)} scores need boxes of shape ({len(scores)}, 4), got {boxes.shape}")
    edges = np.require(boxes, np.float64, "CW")
    by_score, by_left = np.argsort(-scores, kind="stable"), np.argsort(edges[:, 0], kind="stable")
    # Sorted by left edge, the boxes that can touch one lie in a span that starts a widest box before it.
    lefts, widest = edges[by_left, 0], (edges[:, 2] - edges[:, 0]).max(initial=0)
    spans = np.searchsorted(lefts, np.column_stack([edges[:, 0] - widest, edges[:, 2]]))
    owners = np.full(len(edges), -1, np.intp)
    _suppress(edges, float(overlap), by_score, by_left, spans, owners)
    return owners


@kernel
def _suppress(
    boxes: Floats, overlap: float, by_score: Indices, by_left: Indices, spans: Indices, owners: Indices
) -> None:
    for best in by_score:
        if owners[best] < 0:
            owners[best] = best
            for position in range(spans[best, 0], spans[best, 1]):
                other = by_left[position]
                if owners[other] < 0 and _covers(boxes, best, other, overlap):
                    owners[other] = best


@subkernel
def _covers(boxes: Floats, one: int, other: int, overlap: float) -> bool:
    width = min(boxes[one, 2], boxes[other, 2]) - max(boxes[one, 0], boxes[other, 0])
    height = min(boxes[one, 3], boxes[other, 3]) - max(boxes[one, 1], boxes[other, 1])
    if width <= 0 or height <= 0:
        return False
    shared = width * height
    area = (boxes[one, 2] - boxes[one, 0]) * (boxes[one, 3] - boxes[one, 1])
    other_area = (boxes[other, 2] - boxes[other, 0]) * (boxes[other, 3] - boxes[other, 1])
    return bool(shared > overlap * min(area + other_area - shared, 2 * min(area, other_area)))
