"""Training the second pass, against the windows that fool the first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arfftools.core.progress import job
from arfftools.vision.detection.augmentation import augment, fragments
from arfftools.vision.detection.examples import false_alarms, random_windows
from arfftools.vision.detection.template import Template
from arfftools.vision.detection.verifier import Verifier, network_inputs
from arfftools.vision.detection.window import Window
from arfftools_native.arrays import Bytes, Floats, Singles
from arfftools_native.convnet import Adam, gradients, random_layers
from arfftools_native.threads import parallel_map

_CONVOLUTIONS = ((2, 1, 48), (3, 1, 32), (2, 2, 48))
_HIDDEN = 64
_POSITIVES, _FRAGMENTS, _NEGATIVES = 48, 4, 76  # In each batch.
_FEWEST_STEPS_AN_EPOCH = 5
_PEAK_RATE = 2e-3
_ROUNDS = 4
_SCENE_VIEWS = 4
_ALARMS_A_MEGAPIXEL = 1000
_MOST_ALARM_BYTES = 600 << 20


def fit_verifier(
    template: Template,
    crops: Bytes,
    scenes: Sequence[Bytes],
    random: np.random.Generator,
    *,
    epochs: int,
    mirror: bool,
    vary: bool,
) -> Verifier:
    negatives, floor = _negatives(template, scenes, random)
    return _fit(_Examples(template.window, crops, negatives, mirror, vary), floor, epochs, random)


def _fit(examples, floor, epochs, random):
    layers = random_layers(
        network_inputs(examples.crops[:1], examples.window).shape[1:], _CONVOLUTIONS, _HIDDEN, random
    )
    verifier, optimiser = Verifier(examples.window, layers, floor), Adam(layers)
    steps = epochs * max(len(examples.crops) // _POSITIVES, _FEWEST_STEPS_AN_EPOCH)
    is_positive = np.arange(_POSITIVES + _FRAGMENTS + _NEGATIVES) < _POSITIVES
    with job("Training the network", steps) as advance:
        for span in np.array_split(np.arange(steps), _ROUNDS):
            chances = _hardness(verifier, examples.negatives) if span[0] else None
            picks = random.choice(len(examples.negatives), (len(span), _NEGATIVES), p=chances)
            batches = parallel_map(examples.batch, zip(picks, random.spawn(len(span)), strict=True))
            for step, inputs in zip(span.tolist(), batches, strict=True):
                rate = _PEAK_RATE * min((step + 1) / 100, 1) * (1 - step / steps)
                optimiser.step(gradients(layers, inputs, is_positive), rate)
                advance(1)
    return verifier


@dataclass(frozen=True, eq=False)
class _Examples:
    window: Window
    crops: Bytes
    negatives: Bytes
    mirror: bool
    vary: bool

    def batch(self, draw) -> Singles:
        picks, random = draw
        chosen = self.crops[random.integers(len(self.crops), size=_POSITIVES + _FRAGMENTS)]
        patches = np.concatenate(
            [chosen[:_POSITIVES], fragments(chosen[_POSITIVES:], random), self.negatives[picks]]
        )
        if self.mirror:
            patches[::2] = patches[::2, :, ::-1]
        if self.vary:
            varied = random.random(len(patches)) < 0.8
            patches[varied] = augment(patches[varied], random, mirror=False)
        return network_inputs(patches, self.window)


def _negatives(
    template: Template, scenes: Sequence[Bytes], random: np.random.Generator
) -> tuple[Bytes, float]:
    window = template.window
    wanted = math.ceil(_ALARMS_A_MEGAPIXEL * _SCENE_VIEWS * sum(scene.size for scene in scenes) / 1e6)
    most = min(wanted, _MOST_ALARM_BYTES // (window.width * window.height))
    alarms, scores = false_alarms(template, scenes, floor=-3.0, most=most, views=_SCENE_VIEWS)
    floor = float(scores.min(initial=-1.0))
    return np.concatenate([alarms, random_windows(scenes, window, most // 20 + 1, random)]), floor


def _hardness(verifier: Verifier, negatives: Bytes) -> Floats:
    """Each negative's chance of being drawn: higher the more the network takes it for the object."""
    parts = np.array_split(negatives, math.ceil(len(negatives) / 4096))
    odds = np.concatenate(list(parallel_map(verifier.log_odds, parts))).astype(np.float64)
    weights = np.exp(np.minimum(odds, 0) / 2)
    return np.asarray(weights / weights.sum())
