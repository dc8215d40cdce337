"""Training the second pass, against the windows that fool the first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arfftools.core.progress import job
from arfftools.vision.detection.augmentation import augment, fragments
from arfftools.vision.detection.examples import false_alarms, random_windows
from arfftools.vision.detection.recipe import Recipe
from arfftools.vision.detection.template import Template
from arfftools.vision.detection.verifier import Verifier, network_inputs
from arfftools_native.arrays import Bytes, Floats, Indices, Singles
from arfftools_native.image.convnet import Adam, gradients, random_layers
from arfftools_native.runtime.threads import parallel_map

_CONVOLUTIONS = ((2, 1, 40), (2, 1, 40), (3, 2, 48))  # Side, stride and channels.
_HIDDEN_UNITS = 64
_POSITIVES, _FRAGMENTS, _NEGATIVES = 48, 6, 74  # In each batch.
_AUGMENTED_SHARE = 0.8
_FEWEST_STEPS_AN_EPOCH = 5
_PEAK_RATE, _WARM_UP_STEPS = 2e-3, 100
_ROUNDS = 4  # After each, the negatives are weighed again by how hard they are.
_SCENE_VIEWS = 6
# False alarms a megapixel: how many the network learns from, and how many it is given when detecting.
_ALARMS_LEARNT, _ALARMS_PASSED = 1200, 700
_MOST_ALARM_BYTES = 600 << 20
_LOWEST_FLOOR, _HIGHEST_FLOOR = -3.0, -1.0


@dataclass(frozen=True, eq=False)
class _Examples:
    crops: Bytes
    negatives: Bytes
    recipe: Recipe

    def batch(self, draw: tuple[Indices, np.random.Generator]) -> Singles:
        """The network's inputs for random crops, then fragments of others, then the negatives drawn."""
        picks, random = draw
        chosen = self.crops[random.integers(len(self.crops), size=_POSITIVES + _FRAGMENTS)]
        patches = np.concatenate(
            [chosen[:_POSITIVES], fragments(chosen[_POSITIVES:], random), self.negatives[picks]]
        )
        if self.recipe.mirror:
            patches[::2] = patches[::2, :, ::-1]
        if self.recipe.augment:
            varied = random.random(len(patches)) < _AUGMENTED_SHARE
            patches[varied] = augment(patches[varied], random)
        return network_inputs(patches, self.recipe.window)


def fit_verifier(
    template: Template, crops: Bytes, scenes: Sequence[Bytes], recipe: Recipe, random: np.random.Generator
) -> Verifier:
    """A network that tells the crops from the template's false alarms in the scenes."""
    negatives, floor = _negatives(template, scenes, random)
    shape = network_inputs(crops[:1], recipe.window).shape[1:]
    verifier = Verifier(recipe.window, random_layers(shape, _CONVOLUTIONS, _HIDDEN_UNITS, random), floor)
    train_network(verifier, crops, negatives, recipe, random)
    return verifier


def _negatives(
    template: Template, scenes: Sequence[Bytes], random: np.random.Generator
) -> tuple[Bytes, float]:
    """The patches to learn from, and the template score that lets through as many as can be afforded."""
    window, megapixels = template.window, _SCENE_VIEWS * sum(scene.size for scene in scenes) / 1e6
    most = min(math.ceil(_ALARMS_LEARNT * megapixels), _MOST_ALARM_BYTES // (window.width * window.height))
    alarms, scores = false_alarms(template, scenes, floor=_LOWEST_FLOOR, most=most, views=_SCENE_VIEWS)
    floor = float(scores[: math.ceil(_ALARMS_PASSED * megapixels)].min(initial=_HIGHEST_FLOOR))
    return np.concatenate([alarms, random_windows(scenes, window, most // 20 + 1, random)]), floor


def train_network(
    verifier: Verifier, crops: Bytes, negatives: Bytes, recipe: Recipe, random: np.random.Generator
) -> None:
    """Move the network's weights, in place, towards telling the crops from the negatives."""
    examples, optimiser = _Examples(crops, negatives, recipe), Adam(verifier.layers)
    steps = examples.recipe.epochs * max(len(examples.crops) // _POSITIVES, _FEWEST_STEPS_AN_EPOCH)
    is_positive = np.arange(_POSITIVES + _FRAGMENTS + _NEGATIVES) < _POSITIVES
    with job("Training the network", steps) as advance:
        for span in np.array_split(np.arange(steps), _ROUNDS):
            chances = _hardness(verifier, examples.negatives) if span[0] else None
            picks = random.choice(len(examples.negatives), (len(span), _NEGATIVES), p=chances)
            # Each batch has a generator of its own, so other cores can make them ahead in any order.
            batches = parallel_map(examples.batch, zip(picks, random.spawn(len(span)), strict=True))
            for step, inputs in zip(span.tolist(), batches, strict=True):
                rate = _PEAK_RATE * min((step + 1) / _WARM_UP_STEPS, 1 - step / steps)
                optimiser.step(gradients(verifier.layers, inputs, is_positive), rate)
                advance(1)


def _hardness(verifier: Verifier, negatives: Bytes) -> Floats:
    """Each negative's chance of being drawn: higher the more the network takes it for the object."""
    odds = verifier.log_odds(negatives).astype(np.float64)
    weights = np.exp(np.clip(odds, -16, 0) * 0.4)
    return np.asarray(weights / weights.sum())
