"""Training a detector from crops of an object and scenes without it. Nothing here is particular to faces."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.vision.detection.detector import Detector
from arfftools.vision.detection.examples import load_crops, load_scenes
from arfftools.vision.detection.judge_training import fit_judge
from arfftools.vision.detection.recipe import Recipe
from arfftools.vision.detection.template_training import fit_template, fit_tilted_templates
from arfftools.vision.detection.verifier_training import fit_verifier
from arfftools.vision.listing import ImageSources
from arfftools_native.arrays import Bytes


def train_detector(
    positives: ImageSources,
    negatives: ImageSources,
    recipe: Recipe | None = None,
    *,
    photos: ImageSources | None = None,
) -> Detector:
    """Learn to find an object.

    Parameters
    ----------
    positives
        Crops, each centred on the object: files, folders or list files.
    negatives
        Whole images that do not show it.
    recipe
        The window and the other choices. The defaults suit faces.
    photos
        Whole, unlabelled photos that may show the object. With them a last pass is trained, which learns
        what is usually near the object, such as hands and ears near faces.

    Returns
    -------
    Detector
        Its `save` writes a file for `load_detector`.
    """
    recipe = recipe or Recipe()
    if photos and not recipe.epochs:
        raise UsageError("photos train a network, but with 0 epochs there is none", hint="leave them out")
    crops, scenes = load_crops(positives, recipe.window), load_scenes(negatives, recipe.window)
    return fit_detector(crops, scenes, recipe, load_scenes(photos, recipe.window) if photos else ())


def fit_detector(
    crops: Bytes, scenes: Sequence[Bytes], recipe: Recipe, photos: Sequence[Bytes] = ()
) -> Detector:
    """`train_detector` for a stack of grey crops of the window's size, and grey scenes and photos."""
    random = np.random.default_rng(recipe.seed)
    template = fit_template(crops, scenes, recipe, random)
    if not recipe.epochs:
        return Detector(template)
    verifier = fit_verifier(template, crops, scenes, recipe, random)
    # Each later pass has its own generator, so that leaving one out does not change another.
    for_tilts, for_judge = (np.random.default_rng([recipe.seed, number]) for number in (1, 2))
    tilted = fit_tilted_templates(crops, scenes, recipe, for_tilts) if recipe.tilt else ()
    detector = Detector(template, verifier, tilted)
    if not photos:
        return detector
    return replace(detector, judge=fit_judge(detector, verifier, crops, scenes, photos, recipe, for_judge))
