"""Training the last pass, on whole photos in which the earlier passes have found the object."""

import copy
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.progress import track
from arfftools.vision.detection.detector import Detector
from arfftools.vision.detection.examples import scene_view
from arfftools.vision.detection.judge import Judge, judged_patches
from arfftools.vision.detection.pyramid import DEFAULT_REACH, pyramid
from arfftools.vision.detection.recipe import Recipe
from arfftools.vision.detection.search import LOWEST_SCORE, search
from arfftools.vision.detection.verifier import Verifier
from arfftools.vision.detection.verifier_training import train_network
from arfftools_native.arrays import Bytes
from arfftools_native.image.boxes import overlaps
from arfftools_native.runtime.threads import parallel_map

# In a photo, a box above the first score is the object. One below the second, and apart from those, is not.
_SURE, _DOUBTFUL, _APART = 0.3, -0.3, 0.15
_SHARE_FROM_PHOTOS = 0.25  # Of the positives.
_SCENE_VIEWS, _PHOTO_VIEWS = 4, 4


def fit_judge(
    detector: Detector,
    verifier: Verifier,
    crops: Bytes,
    scenes: Sequence[Bytes],
    photos: Sequence[Bytes],
    recipe: Recipe,
    random: np.random.Generator,
) -> Judge:
    """Train on from the `verifier`. Photos show it what scenes cannot, such as ears, hands and collars."""
    jobs = [(scene, view, False) for view in range(_SCENE_VIEWS) for scene in scenes]
    jobs += [(photo, view, True) for view in range(_PHOTO_VIEWS) for photo in photos]
    mined = track(parallel_map(lambda job: _examples(detector, *job), jobs), "Searching photos", len(jobs))
    objects, alarms = map(np.concatenate, zip(*mined, strict=True))
    if not len(objects) or not len(alarms):
        lacking = (
            "no false alarm was left to learn from" if len(objects) else "the object was found in no photo"
        )
        raise DataError(f"the last pass cannot be trained: {lacking}", hint="give other photos, or none")
    repeats = max(round(_SHARE_FROM_PHOTOS / (1 - _SHARE_FROM_PHOTOS) * len(crops) / len(objects)), 1)
    network = replace(copy.deepcopy(verifier), floor=LOWEST_SCORE)
    shorter = replace(recipe, epochs=max(recipe.epochs // 3, 1))
    train_network(network, np.concatenate([crops, *[objects] * repeats]), alarms, shorter, random)
    return Judge(network, recipe.mirror)


def _examples(detector: Detector, grey: Bytes, view: int, may_show_object: bool) -> tuple[Bytes, Bytes]:
    """The patches of the object and of false alarms in one view of an image."""
    window = detector.template.window
    pixels = (grey[:, ::-1].copy() if view % 2 else grey) if may_show_object else scene_view(grey, view)
    levels = list(pyramid(pixels, window, window.width * DEFAULT_REACH * 2 ** (view / 16)))
    found = search(levels, detector.template, detector.verifier, detector.tilted)
    patches = judged_patches(found, levels, window)
    if not may_show_object:
        return patches[:0], patches
    likely = found.scoring(_DOUBTFUL).boxes
    is_apart = overlaps(found.boxes, likely).max(axis=1, initial=0) < _APART
    return patches[found.scores >= _SURE], patches[is_apart]
