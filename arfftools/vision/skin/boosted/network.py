"""The first guess: a small network over each pixel's own look and the backbone's description of its place."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from arfftools.vision.skin.boosted.backbone import CHANNELS
from arfftools.vision.skin.boosted.features import plane_count
from arfftools_native.arrays import Flags, Indices, Singles
from arfftools_native.image.convnet import Adam, Layer, gradients, log_odds, random_layers

INPUTS = plane_count(faces=False, guess=False) + CHANNELS

_HIDDEN_UNITS = (64, 32)
_BATCH, _EPOCHS, _PEAK_RATE = 512, 2, 3e-3
_FEWEST_STEPS = 150
# Hiding some of the backbone's channels at each step keeps a few dozen photos from being learnt by heart.
_DROPOUT = 0.45


@dataclass(frozen=True, eq=False)
class Network:
    layers: Sequence[Layer]

    def log_odds(self, pixels: Singles) -> Singles:
        """Of skin, for each pixel of (height, width, INPUTS)."""
        return log_odds(self.layers, pixels.reshape(-1, 1, 1, INPUTS)).reshape(pixels.shape[:2])


def checked_network(arrays: Sequence[tuple[Singles, Singles]]) -> Network:
    """From each layer's weights and biases. Raises ValueError if they do not fit together."""
    layers, inputs = [], INPUTS
    for weights, biases in arrays:
        if biases.ndim != 1 or weights.shape != (1, 1, inputs, len(biases)):
            raise ValueError("the network's layers do not fit together")
        layers.append(Layer(weights.astype(np.float32), biases.astype(np.float32), 1))
        inputs = len(biases)
    if inputs != 1:
        raise ValueError("the network does not end in one score")
    return Network(layers)


def fit_network(rows: NDArray[np.float16], is_skin: Flags, chosen: Indices, random: Generator) -> Network:
    """Learn from the `chosen` rows."""
    sample = rows[random.choice(chosen, 20_000)].astype(np.float32)
    centre, scale = sample.mean(axis=0), 1 / (sample.std(axis=0) + np.float32(1e-3))
    gains = np.tile(scale, (16 * _BATCH, 1))
    gains[:, -CHANNELS:] *= (random.random((len(gains), CHANNELS)) >= _DROPOUT) / (1 - _DROPOUT)

    layers = random_layers((1, 1, INPUTS), [(1, 1, _HIDDEN_UNITS[0])], _HIDDEN_UNITS[1], random)
    optimiser, steps = Adam(layers), max(_EPOCHS * len(chosen) // _BATCH, _FEWEST_STEPS)
    for step in range(steps):
        picks, start = random.choice(chosen, _BATCH), random.integers(len(gains) - _BATCH)
        inputs = (rows[picks].astype(np.float32) - centre) * gains[start : start + _BATCH]
        rate = _PEAK_RATE * min((step + 1) / 50, 1 - step / steps)
        optimiser.step(gradients(layers, inputs[:, None, None], is_skin[picks]), rate)

    filters = layers[0].filters * scale[:, None]  # So that rows need no scaling in use.
    biases = layers[0].biases - (centre[:, None] * filters[0, 0]).sum(axis=0)
    return Network([Layer(filters, biases, 1), *layers[1:]])
