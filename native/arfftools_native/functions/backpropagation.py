"""Passing rows through a network, and learning from each by backpropagation with momentum.

The nodes of a layer advance together in vectors, and each node's own sum keeps its order. Errors flow back
across the inputs of a layer instead, so all layers but the first hold their weights a second time,
transposed. Both copies get the same arithmetic, and so stay equal.
"""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.interruption import spend
from arfftools_native.runtime.machine_words import float_at, int_at
from arfftools_native.runtime.vectors import (
    LANES,
    VECTOR,
    Vector,
    partial_vector_at,
    put,
    vector_at,
    vector_of,
    where,
)
from arfftools_native.weka.java_math import moderate_exp

_SATURATED = 45.0


class Target(NamedTuple):
    """A numeric class is predicted by one linear node, as `node * scale + centre`."""

    is_numeric: bool = False
    centre: float = 0.0
    scale: float = 1.0


class Schedule(NamedTuple):
    rate: float = 0.0
    momentum: float = 0.0
    decays: bool = False


class Arrays(NamedTuple):
    """Layer 0 is the inputs. The two halves of `values` take turns to hold this row's and the last's."""

    sizes: Indices
    value_starts: Indices
    weight_starts: Indices  # Then, for each vector of nodes, a vector for the threshold and for each input.
    transposed_starts: Indices  # Then, for each vector of inputs, a vector for each node.
    values: Floats
    errors: Floats
    weights: Floats
    changes: Floats
    meter: Indices


@bare_kernel
def pass_rows(
    net: Arrays,
    target: Target,
    inputs: Floats,
    targets: Floats,
    weights: Floats,
    schedule: Schedule,
    first_epoch: int,
    stop: int,
    out: Floats,
) -> float:
    """Learn if the rate is not 0, and fill `out` if it has rows. Returns the last epoch's weighted error.

    What one row teaches is applied during the next row's pass, so each weight is fetched only once.
    """
    top, width, count, total = len(net.sizes) - 1, net.sizes[0], len(weights), 0.0
    outputs, start, now, before = net.sizes[top], net.value_starts[top], 0, len(net.errors)
    for epoch in range(first_epoch, stop):
        total = rate = 0.0
        for row in range(count + 1):
            now, before = before, now
            for at in range(0, width if row < count else 0, VECTOR):
                put(net.values, now + at, partial_vector_at(inputs, row * width + at, width - at))
            learns = row > 0 and schedule.rate != 0
            for layer in range(1, top + 1):
                _forward(
                    net,
                    layer,
                    target.is_numeric and layer == top,
                    now,
                    before,
                    learns,
                    rate,
                    schedule.momentum,
                )
                if learns and layer > 1:
                    _change_transposed(net, layer, before, rate, schedule.momentum)
            if row == count:
                break
            squares = _output_errors(net, target, float_at(targets, row), now, start, outputs)
            for layer in range(top if schedule.rate else 0, 1, -1):
                _backward(net, layer, now)
            total += squares / outputs * float_at(weights, row)
            rate = schedule.rate * float_at(weights, row)
            if schedule.decays:
                rate /= epoch
            for node in range(outputs if len(out) else 0):
                out[row, node] = net.values[now + start + node]
            spend(net.meter, len(net.weights) // 2)
        if not total < np.inf:
            break
    return total


@inlined
def _forward(
    net: Arrays,
    layer: int,
    is_linear: bool,
    now: int,
    before: int,
    learns: bool,
    rate: float,
    momentum: float,
) -> None:
    inputs, nodes, at = (
        int_at(net.value_starts, layer - 1),
        int_at(net.value_starts, layer),
        int_at(net.weight_starts, layer),
    )
    for node in range(nodes, nodes + int_at(net.sizes, layer), VECTOR):
        pulls = rate * vector_at(net.errors, node)
        total = _changed(net, at, pulls, momentum) if learns else vector_at(net.weights, at)
        for source in range(inputs, inputs + int_at(net.sizes, layer - 1)):
            at += VECTOR
            if learns:
                weights = _changed(net, at, pulls * float_at(net.values, before + source), momentum)
            else:
                weights = vector_at(net.weights, at)
            total = total + float_at(net.values, now + source) * weights
        at += VECTOR
        put(net.values, now + node, total if is_linear else _sigmoid(total))


@inlined
def _sigmoid(x: Vector) -> Vector:
    return where(x < -_SATURATED, 0.0, where(x > _SATURATED, 1.0, 1.0 / (1.0 + moderate_exp(0.0 - x))))


@inlined
def _output_errors(net: Arrays, target: Target, wanted: float, now: int, start: int, outputs: int) -> float:
    """Returns the sum of the squared misses."""
    if target.is_numeric:
        miss = (
            (wanted - (net.values[now + start] * target.scale + target.centre)) / target.scale
            if target.scale
            else 0.0
        )
        put(net.errors, start, vector_of(miss))
        return float(miss * miss)
    for node in range(0, outputs, VECTOR):
        value = vector_at(net.values, now + start + node)
        misses = where(vector_at(LANES, 0) == wanted - node, 1.0, 0.0) - value
        put(net.errors, start + node, misses * (value * (1.0 - value)))
    squares = 0.0
    for node in range(outputs):
        miss = (1.0 if node == wanted else 0.0) - float_at(net.values, now + start + node)
        squares += miss * miss
    return squares


@inlined
def _backward(net: Arrays, layer: int, now: int) -> None:
    """The errors of the layer below."""
    nodes, at = int_at(net.value_starts, layer), int_at(net.transposed_starts, layer)
    below = int_at(net.value_starts, layer - 1)
    for source in range(below, below + int_at(net.sizes, layer - 1), VECTOR):
        total = vector_of(0.0)
        for node in range(nodes, nodes + int_at(net.sizes, layer)):
            total = total + float_at(net.errors, node) * vector_at(net.weights, at)
            at += VECTOR
        value = vector_at(net.values, now + source)
        put(net.errors, source, total * (value * (1.0 - value)))


@inlined
def _change_transposed(net: Arrays, layer: int, before: int, rate: float, momentum: float) -> None:
    nodes, inputs = int_at(net.value_starts, layer), int_at(net.value_starts, layer - 1)
    at = int_at(net.transposed_starts, layer)
    for source in range(inputs, inputs + int_at(net.sizes, layer - 1), VECTOR):
        values = vector_at(net.values, before + source)
        for node in range(nodes, nodes + int_at(net.sizes, layer)):
            _changed(net, at, rate * float_at(net.errors, node) * values, momentum)
            at += VECTOR


@inlined
def _changed(net: Arrays, at: int, pull: Vector, momentum: float) -> Vector:
    """Move a vector of weights, and return it."""
    change = pull + momentum * vector_at(net.changes, at)
    weights = vector_at(net.weights, at) + change
    put(net.changes, at, change)
    put(net.weights, at, weights)
    return weights
