"""A small convolutional network that gives one log-odds for each input, and its training by Adam.

Inputs are (n, rows, columns, channels). Every layer is an unpadded convolution, followed by a ReLU unless it
is the last. A filter as large as its input is a dense layer, so there is no other kind.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from arfftools_native.arrays import Flags, Singles
from arfftools_native.odds import logistic
from arfftools_native.runtime.blas import one_blas_thread

_MOMENTUM, _VARIANCE_MOMENTUM = 0.9, 0.99
_WEIGHT_DECAY = 0.05


@dataclass(frozen=True, eq=False)
class Layer:
    """`filters` has shape (height, width, channels in, channels out)."""

    filters: Singles
    biases: Singles
    stride: int


def random_layers(
    input_shape: Sequence[int],
    convolutions: Sequence[tuple[int, int, int]],
    hidden: int,
    random: np.random.Generator,
) -> list[Layer]:
    """Convolutions given as (side, stride, channels), a dense layer of `hidden` units, and the output."""
    rows, columns, channels = input_shape
    layers = []
    for side, stride, outputs in [*convolutions, (max(rows, columns), 1, hidden), (1, 1, 1)]:
        shape = (min(side, rows), min(side, columns), channels, outputs)
        filters = random.normal(0, math.sqrt(2 / math.prod(shape[:3])), shape).astype(np.float32)
        layers.append(Layer(filters, np.zeros(outputs, np.float32), stride))
        rows, columns, channels = (rows - shape[0]) // stride + 1, (columns - shape[1]) // stride + 1, outputs
    return layers


@one_blas_thread()
def log_odds(layers: Sequence[Layer], inputs: Singles) -> Singles:
    """The network's output for each input."""
    return _forward(layers, inputs)[1][-1].reshape(len(inputs))


@one_blas_thread()
def gradients(layers: Sequence[Layer], inputs: Singles, is_positive: Flags) -> list[Singles]:
    """The gradient of the summed logistic loss: for each layer in turn, by its filters and by its biases."""
    unfolded, outputs = _forward(layers, inputs)
    chances = logistic(outputs[-1])
    error = chances - is_positive.reshape(chances.shape)
    found: list[Singles] = []
    for depth, layer in reversed(list(enumerate(layers))):
        flat = error.reshape(-1, error.shape[-1])
        found[:0] = [(unfolded[depth].T @ flat).reshape(layer.filters.shape), flat.sum(axis=0)]
        if depth:
            error = _error_of_input(layer, error, outputs[depth - 1])
    return found


class Adam:
    """Moves the layers' values in place, with weight decay kept apart from the gradient."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self._values = [array for layer in layers for array in (layer.filters, layer.biases)]
        self._means = [np.zeros_like(array) for array in self._values]
        self._variances = [np.zeros_like(array) for array in self._values]
        self._steps = 0

    def step(self, slopes: Sequence[Singles], rate: float) -> None:
        self._steps += 1
        unbiased = rate * math.sqrt(1 - _VARIANCE_MOMENTUM**self._steps) / (1 - _MOMENTUM**self._steps)
        for values, mean, variance, slope in zip(
            self._values, self._means, self._variances, slopes, strict=True
        ):
            mean += (1 - _MOMENTUM) * (slope - mean)
            variance += (1 - _VARIANCE_MOMENTUM) * (slope * slope - variance)
            values *= 1 - rate * _WEIGHT_DECAY
            values -= unbiased * mean / (np.sqrt(variance) + 1e-6)


def _forward(layers: Sequence[Layer], inputs: Singles) -> tuple[list[Singles], list[Singles]]:
    """Each layer's input with one row for each position of its filters, and each layer's output."""
    unfolded, outputs = [], []
    for layer in layers:
        windows = sliding_window_view(inputs, layer.filters.shape[:3], axis=(1, 2, 3))
        windows = windows[:, :: layer.stride, :: layer.stride]
        matrix = layer.filters.reshape(-1, len(layer.biases))
        unfolded.append(windows.reshape(-1, len(matrix)))
        inputs = (unfolded[-1] @ matrix).reshape(*windows.shape[:3], len(layer.biases))
        inputs += layer.biases
        if layer is not layers[-1]:
            np.maximum(inputs, 0, out=inputs)
        outputs.append(inputs)
    return unfolded, outputs


def _error_of_input(layer: Layer, error: Singles, inputs: Singles) -> Singles:
    """Carry an error back through a layer, and through the ReLU that made its `inputs`."""
    count, rows, columns, channels = error.shape
    flat, carried = error.reshape(-1, channels), np.zeros_like(inputs)
    for y, x in np.ndindex(layer.filters.shape[:2]):
        reached = carried[:, y :: layer.stride, x :: layer.stride][:, :rows, :columns]
        reached += (flat @ layer.filters[y, x].T).reshape(count, rows, columns, -1)
    carried *= inputs > 0
    return carried
