"""Training a detector from crops of an object and scenes without it. Nothing here is particular to faces."""

import math
from collections.abc import Sequence

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.progress import job
from arfftools.vision.detection.augmentation import augment
from arfftools.vision.detection.detector import Detector
from arfftools.vision.detection.examples import false_alarms, load_crops, load_scenes, random_windows
from arfftools.vision.detection.recipe import Recipe
from arfftools.vision.detection.template import Template
from arfftools.vision.detection.verifier_training import fit_verifier
from arfftools.vision.detection.window import Window
from arfftools.vision.listing import ImageSources
from arfftools_native.arrays import Bytes
from arfftools_native.functions.linear_svm import fit_linear_svm

_MOST_SVM_BYTES = 4 << 30
_TEMPLATE_AUGMENTATION = 0.35  # One linear template cannot stretch as far as the network can.
_AUGMENTED_AT_ONCE = 512


def train_detector(
    positives: ImageSources, negatives: ImageSources, recipe: Recipe | None = None
) -> Detector:
    """Learn from crops that each show the object, and from whole images that do not show it."""
    recipe = recipe or Recipe()
    return fit_detector(load_crops(positives, recipe.window), load_scenes(negatives, recipe.window), recipe)


def fit_detector(crops: Bytes, scenes: Sequence[Bytes], recipe: Recipe) -> Detector:
    """`train_detector` for a stack of grey crops of the window's size, and grey scenes."""
    random = np.random.default_rng(recipe.seed)
    template = _fit_template(crops, scenes, recipe, random)
    if not recipe.epochs:
        return Detector(template)
    return Detector(template, fit_verifier(template, crops, scenes, recipe, random))


def _fit_template(
    crops: Bytes, scenes: Sequence[Bytes], recipe: Recipe, random: np.random.Generator
) -> Template:
    copies = (1 + recipe.mirror) * (1 + recipe.augment)
    _check_size(
        len(crops) * copies + recipe.random_negatives * (1 + recipe.mining_rounds // 2), recipe.window
    )
    positives = np.concatenate([crops, crops[:, :, ::-1]]) if recipe.mirror else crops
    negatives = random_windows(scenes, recipe.window, recipe.random_negatives, random)
    if recipe.augment:
        positives = np.concatenate([positives, _varied(positives, random)])
        negatives[::2] = _varied(negatives[::2], random)
    template = _fit_svm(positives, negatives, recipe)
    for _ in range(recipe.mining_rounds):
        hard, _ = false_alarms(template, scenes, floor=-1.0, most=max(recipe.random_negatives // 2, 1))
        negatives = np.concatenate([negatives, hard])
        template = _fit_svm(positives, negatives, recipe)
    return template


def _varied(patches: Bytes, random: np.random.Generator) -> Bytes:
    parts = np.array_split(patches, math.ceil(len(patches) / _AUGMENTED_AT_ONCE))
    return np.concatenate([augment(part, random, strength=_TEMPLATE_AUGMENTATION) for part in parts])


def _fit_svm(positives: Bytes, negatives: Bytes, recipe: Recipe) -> Template:
    with job("Fitting the template"):
        cells = recipe.window.cells(np.concatenate([positives, negatives]))
        rows, is_positive = cells.reshape(len(cells), -1), np.arange(len(cells)) < len(positives)
        # Centred rows converge several times sooner, and leave the bias little to be penalised for.
        centre = rows.mean(axis=0, dtype=np.float64)
        rows -= centre.astype(np.float32)
        # With a typical length of 1, lambda means the same whatever the window and the cells.
        length = math.sqrt(np.einsum("ij,ij->i", rows, rows).mean()) or 1.0
        rows /= length
        plane = fit_linear_svm(
            rows, is_positive, regularisation=recipe.regularisation, tolerance=0.02, seed=recipe.seed
        )
    weights = plane.weights / length
    bias = plane.bias - float((weights * centre).sum())
    return Template(recipe.window, weights.astype(np.float32).reshape(recipe.window.shape), bias)


def _check_size(examples: int, window: Window) -> None:
    if (size := 4 * examples * math.prod(window.shape)) > _MOST_SVM_BYTES:
        raise UsageError(
            f"{examples:,} examples take {size / 2**30:.0f} GiB; the limit is {_MOST_SVM_BYTES >> 30}",
            hint="use larger cells, a smaller window or fewer random negatives",
        )
