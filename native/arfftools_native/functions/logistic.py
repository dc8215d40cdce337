"""Fitting logistic regression by Weka's quasi-Newton steps, which stop short of the optimum.

The method is BFGS on the factors L D L' of the estimated Hessian, updated as by Gill, Golub, Murray and
Saunders (1974). L has ones on its diagonal, and what lies below them is stored column by column.
"""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.functions.line_search import NEGLIGIBLE, Path, dot, relative_size, search_line
from arfftools_native.functions.logistic_loss import Loss, gradient_at, loss_at, new_loss
from arfftools_native.runtime.allocation_free import bare_subkernel, inlined, long_kernel
from arfftools_native.runtime.interruption import spend
from arfftools_native.runtime.machine_words import float_at, set_float
from arfftools_native.weka.java_math import java_log

_ITERATIONS_PER_RUN = 200
_CONVERGED, _UNFINISHED, _FAILED = range(3)


class _Factors(NamedTuple):
    lower: Floats
    diagonal: Floats


def fit_logistic(
    inputs: Floats, labels: Indices, weights: Floats, classes: int, *, ridge: float, iterations: int | None
) -> Floats | None:
    """For each class but the last, an intercept and a coefficient per input; or None on overflow."""
    loss, point = (
        new_loss(inputs, labels, weights, classes, ridge),
        np.zeros((classes - 1, inputs.shape[1] + 1)),
    )
    logs = [java_log(count + 1.0) for count in np.bincount(labels, minlength=classes).tolist()]
    point[:, 0] = np.subtract(logs[:-1], logs[-1])
    size, (origin, direction, gradient, *spare) = point.size, np.zeros((6, point.size))
    path = Path(origin, direction, point.reshape(-1), gradient)
    run = _descend.sized(1000 * (len(inputs) * classes + size * size / 4))
    while True:
        factors = _Factors(np.zeros(size * (size - 1) // 2), np.ones(size))
        outcome = run(loss, path, factors, _ITERATIONS_PER_RUN if iterations is None else iterations, *spare)
        if outcome != _UNFINISHED or iterations is not None:
            return None if outcome == _FAILED else point


@long_kernel
def _descend(
    loss: Loss,
    path: Path,
    factors: _Factors,
    iterations: int,
    old_gradient: Floats,
    move: Floats,
    change: Floats,
) -> int:
    origin, direction, point, gradient = path
    value = loss_at(loss, point)
    gradient_at(loss, point, gradient)
    cap = 100 * max(np.sqrt(dot(gradient, gradient)), float(len(point)))
    for _ in range(iterations):
        _solve_direction(factors, gradient, direction)
        length = np.sqrt(dot(direction, direction))
        for at in range(len(point)):
            origin[at], old_gradient[at] = point[at], gradient[at]
            direction[at] *= min(cap / length, 1.0)
        slope = dot(gradient, direction)
        if not slope <= NEGLIGIBLE:
            return _FAILED
        if -slope <= NEGLIGIBLE or relative_size(direction, point) <= NEGLIGIBLE:
            return _CONVERGED
        value = search_line(loss, path, value, slope, max(cap / length, 1.0))
        if not value < np.inf:
            return _FAILED
        steepest = 0.0
        for at in range(len(point)):
            move[at], change[at] = point[at] - origin[at], gradient[at] - old_gradient[at]
            steepest = max(steepest, abs(gradient[at]) * max(abs(direction[at]), 1.0) / max(abs(value), 1.0))
        curvature = dot(move, change)
        if min(relative_size(move, point), steepest, abs(curvature)) < NEGLIGIBLE:
            return _CONVERGED
        if curvature >= max(NEGLIGIBLE * np.sqrt(dot(move, move)) * np.sqrt(dot(change, change)), NEGLIGIBLE):
            _add_outer_product(factors, change, 1 / curvature)
            _subtract_outer_product(factors, old_gradient, 1 / slope, move)
        spend(loss.meter, 2 * len(point) * len(point))
    return _UNFINISHED


@inlined
def _column(size: int, column: int) -> int:
    """Row r of this column of L is stored at this place plus r."""
    return column * size - (column + 1) * (column + 2) // 2


@bare_subkernel
def _eliminate(lower: Floats, vector: Floats, column: int, scale: float) -> None:
    """One step of solving with L, whose column is taken times `scale`."""
    start, known = _column(len(vector), column), vector[column]
    for row in range(column + 1, len(vector)):
        set_float(vector, row, float_at(vector, row) - float_at(lower, start + row) * scale * known)


@bare_subkernel
def _update_column(lower: Floats, vector: Floats, column: int, factor: float) -> None:
    start, known = _column(len(vector), column), vector[column]
    for row in range(column + 1, len(vector)):
        old = float_at(lower, start + row)
        rest = float_at(vector, row) - known * old
        set_float(vector, row, rest)
        set_float(lower, start + row, old + factor * rest)


@bare_subkernel
def _solve_direction(factors: _Factors, gradient: Floats, direction: Floats) -> None:
    lower, diagonal = factors
    size = len(diagonal)
    for at in range(size):
        direction[at] = -gradient[at]
    for column in range(size):
        direction[column] /= diagonal[column]
        _eliminate(lower, direction, column, diagonal[column])
    for column in range(size - 1, -1, -1):
        start, rest = _column(size, column), direction[column]
        for row in range(column + 1, size):
            rest -= float_at(lower, start + row) * float_at(direction, row)
        direction[column] = rest


@bare_subkernel
def _add_outer_product(factors: _Factors, vector: Floats, weight: float) -> None:
    """Add `weight` times v v' to L D L'. The vector is used up."""
    lower, diagonal = factors
    for column in range(len(vector)):
        known, old = vector[column], diagonal[column]
        diagonal[column] = old + weight * known * known
        _update_column(lower, vector, column, known * weight / diagonal[column])
        weight *= old / diagonal[column]


@bare_subkernel
def _subtract_outer_product(factors: _Factors, vector: Floats, weight: float, solved: Floats) -> None:
    """The same for a negative weight, in a form that keeps D positive in spite of rounding."""
    lower, diagonal = factors
    size, remaining = len(vector), 0.0
    for at in range(size):
        solved[at] = vector[at]
    for column in range(size):
        _eliminate(lower, solved, column, np.float64(1))
        remaining += solved[column] * solved[column] / diagonal[column]
    sigma = weight / (1 + np.sqrt(max(1 + weight * remaining, 0.0)))
    for column in range(size):
        share = solved[column] * solved[column] / diagonal[column]
        theta, remaining = 1 + sigma * share, max(remaining - share, 0.0)
        extra = sigma * sigma * share * remaining
        growth = theta * theta + (max(extra, NEGLIGIBLE) if column < size - 1 else extra)
        diagonal[column] *= growth
        _update_column(lower, vector, column, weight * solved[column] / diagonal[column])
        root = np.sqrt(growth)
        weight, sigma = weight / growth, sigma * ((1 + root) / (root * (theta + root)))
