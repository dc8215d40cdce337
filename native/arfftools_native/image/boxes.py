"""Boxes as rows of (left, top, right, bottom) edges: their overlap, and non-maximum suppression."""

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.jit import kernel, subkernel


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
    edges = np.require(boxes, np.float64, ["C", "W"])
    owners = np.full(len(edges), -1, np.intp)
    if len(edges):
        _suppress(edges, float(overlap), np.argsort(-scores, kind="stable"), *_neighbours(edges), owners)
    return owners


def _neighbours(boxes: Floats) -> tuple[Indices, Indices]:
    """An order of the boxes, and for each box the spans of that order that hold all that can touch it.

    Boxes of about one width are sorted by left edge, so each span starts one such width before the box.
    """
    lefts, rights = boxes[:, 0], boxes[:, 2]
    octaves = np.frexp(rights - lefts)[1]
    order = np.lexsort((lefts, octaves))
    kinds, starts = np.unique(octaves[order], return_index=True)
    spans = [
        start + np.searchsorted(lefts[members], np.column_stack([lefts - 2.0**octave, rights]))
        for octave, start, members in zip(kinds, starts, np.split(order, starts[1:]), strict=True)
    ]
    return order, np.stack(spans, axis=1)


@kernel
def _suppress(
    boxes: Floats, overlap: float, by_score: Indices, order: Indices, spans: Indices, owners: Indices
) -> None:
    for best in by_score:
        if owners[best] < 0:
            owners[best] = best
            for octave in range(spans.shape[1]):
                for position in range(spans[best, octave, 0], spans[best, octave, 1]):
                    other = order[position]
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
