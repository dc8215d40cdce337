"""Weka's multilayer perceptron: its first weights, their layout in memory, and when training stops."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats
from arfftools_native.functions.backpropagation import Arrays, Schedule, Target, pass_rows
from arfftools_native.runtime.allocation_free import bare_kernel
from arfftools_native.runtime.interruption import work_meter
from arfftools_native.runtime.vectors import (
    VECTOR,
    aligned_zeros,
    padded,
)
from arfftools_native.weka.java_random import RandomState, next_double

_CONNECTIONS_PER_REPORT = 200_000_000
_NO_OUTPUTS = np.empty((0, 0))


class Examples(NamedTuple):
    """Rows of inputs, with each one's number or label index, and its weight."""

    inputs: Floats
    targets: Floats
    weights: Floats


class Network:
    """`layers` has a matrix for each layer of nodes: a row of thresholds, then a row for each input."""

    def __init__(self, layers: Sequence[Floats], target: Target) -> None:
        self._target = target
        sizes = np.array([len(layers[0]) - 1, *(layer.shape[1] for layer in layers)], np.intp)
        blocks = [*map(_in_vectors, layers), *(_in_vectors(layer[1:].T) for layer in layers[1:])]
        starts = np.cumsum([0, 0, *map(len, blocks)])
        value_starts = np.cumsum([0, *(padded(size, VECTOR) for size in sizes)])
        values, errors = aligned_zeros(2 * value_starts[-1]), aligned_zeros(value_starts[-1])
        weights, changes = aligned_zeros(2 * starts[-1]).reshape(2, -1)
        self._arrays = Arrays(
            sizes,
            value_starts,
            starts,
            starts[len(layers) - 1 :],
            values,
            errors,
            weights,
            changes,
            work_meter(),
        )
        np.concatenate(blocks, out=self._arrays.weights)

    def layers(self) -> list[Floats]:
        sizes, starts, weights = self._arrays.sizes, self._arrays.weight_starts, self._arrays.weights
        return [
            weights[start:stop]
            .reshape(-1, inputs + 1, VECTOR)
            .transpose(1, 0, 2)
            .reshape(inputs + 1, -1)[:, :nodes]
            .copy()
            for (inputs, nodes), (start, stop) in zip(pairwise(sizes), pairwise(starts[1:]), strict=False)
        ]

    def outputs(self, inputs: Floats) -> Floats:
        """The values of the last layer, for each row."""
        if inputs.shape[1:] != (self._arrays.sizes[0],):
            raise ValueError(f"need rows of {self._arrays.sizes[0]} inputs, not shape {inputs.shape}")
        out, zeros = np.empty((len(inputs), self._arrays.sizes[-1])), np.zeros(len(inputs))
        self._run(Examples(inputs, zeros, zeros), Schedule(), range(1), out)
        return out

    def train(
        self,
        training: Examples,
        held_out: Examples,
        schedule: Schedule,
        epochs: int,
        patience: int,
        advance: Callable[[float], None],
    ) -> list[Floats] | None:
        """The trained layers, or None if the error overflows. Held-out rows choose among the epochs.

        `advance` hears of the epochs as they are done.
        """
        stops_early, work = len(held_out.weights) > 0, len(training.weights) * len(self._arrays.weights)
        batch = 1 if stops_early else 1 + _CONNECTIONS_PER_REPORT // (work + 1)
        best, least, last, strikes = self.layers(), np.inf, np.inf, 0
        for epoch in range(1, epochs + 1, batch):
            some = range(epoch, min(epoch + batch, epochs + 1))
            if not np.isfinite(self._run(training, schedule, some)):
                return None
            advance(len(some))
            if stops_early:
                error = self._run(held_out, Schedule(), range(1))
                if error < least:
                    best, least, strikes = self.layers(), error, 0
                last, strikes = error, strikes + (not error < last)
                if strikes > patience or epoch + 1 >= epochs:
                    break
        return best if stops_early else self.layers()

    def _run(self, examples: Examples, schedule: Schedule, epochs: range, out: Floats = _NO_OUTPUTS) -> float:
        run = pass_rows.sized(len(epochs) * len(examples.weights) * (100 + len(self._arrays.weights)))
        inputs, targets, weights = examples
        return run(
            self._arrays,
            self._target,
            inputs.ravel(),
            targets,
            weights,
            schedule,
            epochs.start,
            epochs.stop,
            out,
        )


def first_layers(sizes: Sequence[int], random: RandomState) -> list[Floats]:
    """Small weights for layers of these sizes, inputs first, drawn in the order of Weka's connections."""
    layers = [np.empty((inputs + 1, nodes)) for inputs, nodes in pairwise(sizes)]
    first, last = layers[0], layers[-1]
    parts = [last[0], first[0], *(layer.T for layer in layers[1:-1]), first[1:], last[1:]]
    for part in parts if len(layers) > 1 else [first]:
        _draw.sized(5 * part.size)(random, draws := np.empty(part.size))
        part[:] = draws.reshape(part.shape)
    return layers


@bare_kernel
def _draw(random: RandomState, weights: Floats) -> None:
    for at in range(len(weights)):
        weights[at] = next_double(random) * 0.1 - 0.05


def _in_vectors(matrix: Floats) -> Floats:
    """A vector of columns at a time, row by row."""
    wide = np.zeros((len(matrix), padded(matrix.shape[1], VECTOR)))
    wide[:, : matrix.shape[1]] = matrix
    return wide.reshape(len(matrix), -1, VECTOR).transpose(1, 0, 2).ravel()
