"""The trained trees, and finding skin with them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arfftools.vision.skin.boosted.features import face_planes, guess_planes, look_planes
from arfftools.vision.skin.boosted.scene import Scene
from arfftools.vision.skin.boosted.view import View
from arfftools.vision.skin.model import SkinModel
from arfftools_native.arrays import Bytes, Flags, Floats, Singles
from arfftools_native.image.upsample import upsampled_signs
from arfftools_native.trees.boosted_sum import Forest, summed

# The pixels that each stage works on. A third, finer stage did worse in cross-validation.
STAGE_AREAS = (10_000, 60_000)
# The two cascades go wrong in different places, so their blend beats the better one.
_FACE_SAY = 0.7
_THRESHOLD = 0.45

Cascade = Sequence[Forest]


@dataclass(frozen=True, eq=False, repr=False)
class BoostedModel(SkinModel):
    """A cascade has a forest for each stage, which sees the probabilities from the stage before.

    `plain` suits any photo. `with_faces` joins in where there are faces; it is empty if training saw none.
    """

    plain: Cascade
    with_faces: Cascade

    @property
    def method(self) -> str:
        return f"boosted trees on colour{', faces' if self.with_faces else ''} and surroundings"

    def _mask(self, rgb: Bytes) -> Flags:
        scene = Scene.of(rgb)
        stages = [Stage(scene.rgb, area) for area in STAGE_AREAS]
        blend = _run(self.plain, stages, scene.faces[:0])
        if self.with_faces and len(scene.faces):
            blend += _FACE_SAY * (_run(self.with_faces, stages, scene.faces) - blend)
        return upsampled_signs(blend - _THRESHOLD, stages[-1].view.rgb, rgb)


class Stage:
    """A scene at one stage's resolution, with the features that both cascades share."""

    def __init__(self, rgb: Bytes, area: int) -> None:
        self.view = View(rgb, area)
        self._looks = list(look_planes(rgb, self.view))

    def planes(self, faces: Floats, guess: Singles | None = None) -> Singles:
        """(features, height, width): those of its look, then of any faces, then of any earlier guess."""
        of_faces = face_planes(faces, self.view) if len(faces) else ()
        of_guess = () if guess is None else guess_planes(guess, self.view)
        return np.array([*self._looks, *of_faces, *of_guess], dtype=np.float32)


def probabilities(forest: Forest, planes: Singles) -> Singles:
    log_odds = summed(forest, planes.reshape(len(planes), -1).T).reshape(planes.shape[1:])
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2), dtype=np.float32)


def _run(cascade: Cascade, stages: Sequence[Stage], faces: Floats) -> Singles:
    (first, second), (coarse, fine) = cascade, stages
    return probabilities(second, fine.planes(faces, probabilities(first, coarse.planes(faces))))
