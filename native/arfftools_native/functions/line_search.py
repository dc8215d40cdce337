"""Weka's search along one direction, for a step that lowers the loss enough and flattens its slope enough."""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats
from arfftools_native.functions.logistic_loss import Loss, gradient_at, loss_at
from arfftools_native.runtime.allocation_free import bare_subkernel

NEGLIGIBLE = 2.0**-26

_LOWER_BY = 1e-4  # The share of the fall that the first slope promises, which a good step must achieve.
_FLATTER_BY = 0.9
_SHORTEST_MOVE = 1e-6


class Path(NamedTuple):
    """The search leaves `origin` along `direction`, and ends at `point`, with that point's `gradient`."""

    origin: Floats
    direction: Floats
    point: Floats
    gradient: Floats


@bare_subkernel
def dot(first: Floats, second: Floats) -> float:
    total = np.float64(0)
    for at in range(len(first)):
        total += first[at] * second[at]
    return total


@bare_subkernel
def relative_size(move: Floats, point: Floats) -> float:
    """The largest move of a parameter, as a share of its size or of 1."""
    largest = np.float64(0)
    for at in range(len(move)):
        largest = max(largest, abs(move[at]) / max(abs(point[at]), 1.0))
    return largest


@bare_subkernel
def search_line(loss: Loss, path: Path, start: float, slope: float, longest: float) -> float:
    """From a loss of `start` that falls at `slope`, with steps up to `longest`. Returns the new loss.

    That is not finite if the loss overflowed on the way.
    """
    shortest = _SHORTEST_MOVE / relative_size(path.direction, path.origin)
    step = high = 1.0
    value = high_value = full_value = _loss_after(loss, path, step)
    while not value <= start + _LOWER_BY * step * slope:
        if not value < np.inf:
            return value
        if step < shortest:
            _loss_after(loss, path, 1.0 if full_value < start else 0.0)
            _slope_here(loss, path)
            return value  # Weka goes on with the loss that it tried last.
        shorter = _backtracked(start, slope, step, value, high, high_value)
        high, high_value, step = step, value, max(shorter, 0.1 * step)
        value = _loss_after(loss, path, step)
    low, low_value, new_slope = step, value, _slope_here(loss, path)
    if step == 1:
        while new_slope < _FLATTER_BY * slope and step < longest:
            low, low_value, step = step, value, min(2 * step, longest)
            high, high_value = step, _loss_after(loss, path, step)
            value = high_value
            if not value <= start + _LOWER_BY * step * slope:
                break
            new_slope = _slope_here(loss, path)
    width = high - low
    while new_slope < _FLATTER_BY * slope and width >= shortest:
        advance = max(
            -0.5 * new_slope * width * width / (high_value - low_value - new_slope * width), 0.2 * width
        )
        step = low + advance
        if step >= high:
            step, advance = high, width
        value = _loss_after(loss, path, step)
        if not value <= start + _LOWER_BY * step * slope:
            width, high_value = advance, value
        else:
            low, low_value, width, new_slope = step, value, width - advance, _slope_here(loss, path)
    if new_slope < _FLATTER_BY * slope:
        value = _loss_after(loss, path, low)
        _slope_here(loss, path)
    return value


@bare_subkernel
def _backtracked(
    start: float, slope: float, step: float, value: float, last: float, last_value: float
) -> float:
    """The low point of a parabola through the first failure, or of a cubic through the latest two."""
    if step == 1:
        return -0.5 * step * slope / ((value - start) / step - slope)
    excess, last_excess = value - start - step * slope, last_value - start - last * slope
    cubic = (excess / (step * step) - last_excess / (last * last)) / (step - last)
    square = (-last * excess / (step * step) + step * last_excess / (last * last)) / (step - last)
    if cubic == 0:
        return min(-slope / (2 * square), 0.5 * step)
    root: float = np.sqrt(max(square * square - 3 * cubic * slope, 0.0))
    return min((root - square) / (3 * cubic), 0.5 * step)


@bare_subkernel
def _loss_after(loss: Loss, path: Path, step: float) -> float:
    for at in range(len(path.point)):
        path.point[at] = path.origin[at] + step * path.direction[at]
    return loss_at(loss, path.point)


@bare_subkernel
def _slope_here(loss: Loss, path: Path) -> float:
    gradient_at(loss, path.point, path.gradient)
    return dot(path.gradient, path.direction)
