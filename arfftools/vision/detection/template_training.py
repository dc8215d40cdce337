"""Training the linear templates: the upright one, and those of the object leaning to either side."""

import math
from collections.abc import Sequence

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.progress import job
from arfftools.vision.detection.augmentation import augment, tilted
from arfftools.vision.detection.examples import false_alarms, random_windows
from arfftools.vision.detection.recipe import Recipe
from arfftools.vision.detection.template import Template, TiltedTemplate
from arfftools.vision.detection.window import Window
from arfftools_native.arrays import Bytes, Flags
from arfftools_native.functions.linear_svm import fit_linear_svm

_MOST_SVM_BYTES = 4 << 30
_TEMPLATE_AUGMENTATION = 0.35  # One linear template cannot stretch as far as the network can.
_AUGMENTED_AT_ONCE = 512
_TILT, _TILT_SPREAD = 42.0, 6.0  # Degrees.
_TILTED_ALARMS_PASSED = 120  # To the network, from each tilted template, in a megapixel of the scenes.
_LOWEST_FLOOR = -2.0


def fit_template(
    crops: Bytes, scenes: Sequence[Bytes], recipe: Recipe, random: np.random.Generator, *, degrees: float = 0
) -> Template:
    """A template of the crops leaning `degrees` clockwise."""
    copies = (1 + recipe.mirror) * (1 + recipe.augment)
    _check_size(
        len(crops) * copies + recipe.random_negatives * (1 + recipe.mining_rounds // 2), recipe.window
    )
    positives = np.concatenate([crops, crops[:, :, ::-1]]) if recipe.mirror else crops
    negatives = random_windows(scenes, recipe.window, recipe.random_negatives, random)
    if recipe.augment:
        positives = np.concatenate([positives, varied(positives, random)])
        negatives[::2] = varied(negatives[::2], random)
    used = np.ones(recipe.window.shape, np.bool_)
    if degrees:
        positives = tilted(positives, random.normal(degrees, _TILT_SPREAD, len(positives)))
        # The blur of resampling must not tell the classes apart, and a tilted crop has no true corners.
        negatives = tilted(negatives, random.normal(0, _TILT_SPREAD, len(negatives)))
        down, across = ((np.arange(side) + 0.5) / side - 0.5 for side in used.shape[1:])
        used &= np.hypot(down[:, None], across) <= 0.5
        used[2 * recipe.window.orientations :] = False  # The signed channels alone halve the search's work.
    template = _fit_svm(positives, negatives, used, recipe)
    for _ in range(recipe.mining_rounds):
        hard, _ = false_alarms(template, scenes, floor=-1.0, most=max(recipe.random_negatives // 2, 1))
        negatives = np.concatenate([negatives, hard])
        template = _fit_svm(positives, negatives, used, recipe)
    return template


def fit_tilted_templates(
    crops: Bytes, scenes: Sequence[Bytes], recipe: Recipe, random: np.random.Generator
) -> list[TiltedTemplate]:
    """One template for each side, with a floor that lets through as many windows as can be afforded."""
    found = []
    most = math.ceil(_TILTED_ALARMS_PASSED * sum(scene.size for scene in scenes) / 1e6)
    for degrees in (-_TILT, _TILT):
        template = fit_template(crops, scenes, recipe, random, degrees=degrees)
        _, scores = false_alarms(template, scenes, floor=_LOWEST_FLOOR, most=most)
        found.append(TiltedTemplate(template, degrees, float(scores.min(initial=-0.5))))
    return found


def varied(patches: Bytes, random: np.random.Generator) -> Bytes:
    """A changed copy of each patch, as augmentation makes it for a template."""
    parts = np.array_split(patches, math.ceil(len(patches) / _AUGMENTED_AT_ONCE))
    return np.concatenate([augment(part, random, strength=_TEMPLATE_AUGMENTATION) for part in parts])


def _fit_svm(positives: Bytes, negatives: Bytes, used: Flags, recipe: Recipe) -> Template:
    with job("Fitting the template"):
        cells = recipe.window.cells(np.concatenate([positives, negatives]))
        cells *= used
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
