"""The penalised negative log-likelihood of logistic regression and its gradient, summed in Weka's order.

Parameters run class by class, each with its intercept first. The last class has none, and scores 0.
"""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.functions.dot_products import band_products
from arfftools_native.runtime.allocation_free import bare_subkernel
from arfftools_native.runtime.interruption import spend, work_meter
from arfftools_native.runtime.machine_words import float_at, int_at, set_float
from arfftools_native.runtime.vectors import (
    BAND,
    VECTOR,
    aligned_zeros,
    band_at,
    band_of,
    padded,
    put,
    vector_at,
    where,
)
from arfftools_native.weka.java_math import exp_in_place, java_log

_TILE = 4 * BAND  # Rows that go through all stages together, while they are in the nearest cache.


class Loss(NamedTuple):
    """Rows with a leading 1 are held twice: scores advance across rows, and the gradient across columns."""

    width: int
    classes: int
    ridge: float
    labels: Indices
    weights: Floats
    rows: Floats
    panel: Floats
    scores: Floats  # Tile by tile, and class by class within each.
    tile: Floats
    sums: Floats
    meter: Indices


def new_loss(inputs: Floats, labels: Indices, weights: Floats, classes: int, ridge: float) -> Loss:
    count, width = len(inputs), inputs.shape[1] + 1
    room, stride = padded(count, _TILE), padded(width, VECTOR)
    rows, panel = aligned_zeros(room * stride + BAND), aligned_zeros(room * width)
    by_row = rows[:-BAND].reshape(room, stride)
    by_row[:count, 0], by_row[:count, 1:width] = 1, inputs
    panel.reshape(-1, width, BAND)[:] = by_row[:, :width].reshape(-1, BAND, width).transpose(0, 2, 1)
    scores, tile, sums = (
        aligned_zeros(size) for size in (room * classes, (classes + 1) * _TILE, classes * padded(width, BAND))
    )
    return Loss(width, classes, ridge, labels, weights, rows, panel, scores, tile, sums, work_meter())


@bare_subkernel
def loss_at(loss: Loss, point: Floats) -> float:
    """Also leaves the scores that `gradient_at` needs."""
    width, classes, scores, tile = loss.width, loss.classes, loss.scores, loss.tile
    total = np.float64(0)
    for first in range(0, len(loss.labels), _TILE):
        count, base = min(_TILE, len(loss.labels) - first), first * classes
        for row in range(0, count, BAND):
            put(tile, _TILE + row, band_of(0.0))  # The logarithm of the sum of exp(score) so far.
            for label in range(classes - 1):
                put(
                    scores,
                    base + label * _TILE + row,
                    band_products(point, label * width, width, loss.panel, first + row),
                )
        for label in range(classes - 1):
            for row in range(0, count, VECTOR):
                old, new = vector_at(tile, _TILE + row), vector_at(scores, base + label * _TILE + row)
                put(tile, row, where(old > new, new - old, old - new))
                put(tile, _TILE + row, where(old > new, old, new))
            exp_in_place(tile, 0 * count, (count + VECTOR - 1) & -VECTOR)
            for row in range(count):
                set_float(tile, _TILE + row, float_at(tile, _TILE + row) + java_log(1 + float_at(tile, row)))
        for row in range(count):
            own = float_at(scores, base + int_at(loss.labels, first + row) * _TILE + row)
            total -= float_at(loss.weights, first + row) * (own - float_at(tile, _TILE + row))
        spend(loss.meter, _TILE * classes * (4 + width // VECTOR))
    for label in range(classes - 1):
        for at in range(label * width + 1, (label + 1) * width):
            total += loss.ridge * point[at] * point[at]
    return total


@bare_subkernel
def gradient_at(loss: Loss, point: Floats, gradient: Floats) -> None:
    """At the point that `loss_at` saw last."""
    width, classes, tile, sums = loss.width, loss.classes, loss.tile, loss.sums
    stride, pitch = (width + VECTOR - 1) & -VECTOR, len(sums) // classes
    for at in range(0, len(sums), BAND):
        put(sums, at, band_of(0.0))
    for first in range(0, len(loss.labels), _TILE):
        count = min(_TILE, len(loss.labels) - first)
        _probabilities(loss.scores, first * classes, classes, (count + VECTOR - 1) & -VECTOR, tile)
        for label in range(classes - 1):
            shares, owns = label * _TILE, classes * _TILE
            for row in range(count):
                weight = float_at(loss.weights, first + row)
                set_float(tile, shares + row, weight * float_at(tile, shares + row))
                set_float(tile, owns + row, weight if int_at(loss.labels, first + row) == label else 0.0)
            for at in range(0, width, BAND):
                total = band_at(sums, label * pitch + at)
                for row in range(count):
                    x = band_at(loss.rows, (first + row) * stride + at)
                    total = total + float_at(tile, shares + row) * x - float_at(tile, owns + row) * x
                put(sums, label * pitch + at, total)
        spend(loss.meter, _TILE * classes * (4 + width // VECTOR))
    for label in range(classes - 1):
        gradient[label * width] = sums[label * pitch]
        for at in range(1, width):
            gradient[label * width + at] = (
                sums[label * pitch + at] + 2 * loss.ridge * point[label * width + at]
            )


@bare_subkernel
def _probabilities(scores: Floats, base: int, classes: int, count: int, tile: Floats) -> None:
    """Scores are measured from the largest of all classes but the last."""
    for row in range(0, count, VECTOR):
        largest = vector_at(scores, base + row)
        for label in range(1, classes - 1):
            score = vector_at(scores, base + label * _TILE + row)
            largest = where(score > largest, score, largest)
        for label in range(classes):
            put(tile, label * _TILE + row, vector_at(scores, base + label * _TILE + row) - largest)
    for label in range(classes):
        exp_in_place(tile, label * _TILE, label * _TILE + count)
    for row in range(0, count, VECTOR):
        total = vector_at(tile, (classes - 1) * _TILE + row)
        for label in range(classes - 1):
            total = total + vector_at(tile, label * _TILE + row)
        for label in range(classes - 1):
            put(tile, label * _TILE + row, vector_at(tile, label * _TILE + row) / total)
