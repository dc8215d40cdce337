"""The trained network and trees, and finding skin with them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arfftools.vision.skin.boosted.backbone import Description
from arfftools.vision.skin.boosted.features import face_planes, guess_planes, look_planes
from arfftools.vision.skin.boosted.network import Network
from arfftools.vision.skin.boosted.scene import Scene, with_area
from arfftools.vision.skin.boosted.view import View
from arfftools.vision.skin.model import SkinModel, State
from arfftools_native.arrays import Bytes, Floats, Singles
from arfftools_native.image.upsample import upsampled
from arfftools_native.odds import logistic
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.trees.boosted_sum import Forest, summed

# The pixels that each stage works on. A third, finer stage did worse in cross-validation.
STAGE_AREAS = (10_000, 60_000)
# The two cascades go wrong in different places, so their blend is steadier than either.
_FACE_SAY = 0.7
_CLOSE_UP_AREA = 360_000  # A second, larger look, which finds more of the hands in a group photo.

Cascade = Sequence[Forest]


@dataclass(frozen=True, eq=False, repr=False)
class BoostedModel(SkinModel):
    """A first guess at a coarse stage, which a forest refines at a fine one.

    The `network` makes the guess, and each cascade is then one forest. Files of version 1 have no network,
    and their cascades begin with a forest that guesses. `plain` suits any photo. `with_faces` joins in where
    there are faces; it is empty if training saw none.
    """

    network: Network | None
    plain: Cascade
    with_faces: Cascade
    threshold: float = 0.5

    @property
    def method(self) -> str:
        sees = f"{'shape, ' if self.network else ''}colour{', faces' if self.with_faces else ''}"
        return f"boosted trees on {sees} and surroundings"

    def _probabilities(self, rgb: Bytes) -> Singles:
        scene = Scene.of(rgb, find_faces=bool(self.with_faces))
        stages = [Stage(scene.rgb, area) for area in STAGE_AREAS]
        guess = _guess(self.network, scene.rgb, stages[0]) if self.network else None
        blend = _run(self.plain, stages, scene.faces[:0], guess)
        if len(scene.faces):
            blend += _FACE_SAY * (_run(self.with_faces, stages, scene.faces, guess) - blend)
        return upsampled(blend, stages[-1].view.rgb, rgb)

    def _state(self) -> State:
        layers = self.network.layers if self.network else ()
        arrays = {
            forest_array_name(faces, index, field): array
            for faces, cascade in ((False, self.plain), (True, self.with_faces))
            for index, forest in enumerate(cascade)
            for field, array in forest._asdict().items()
        }
        for depth, layer in enumerate(layers):
            arrays |= {f"network.{depth}.weights": layer.filters, f"network.{depth}.biases": layer.biases}
        fields = {"faces": bool(self.with_faces), "layers": len(layers), "threshold": self.threshold}
        return {"method": "boosted", **fields}, arrays


def forest_array_name(faces: bool, index: int, field: str) -> str:
    return f"{'faces' if faces else 'plain'}.{index}.{field}"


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

    def described(self, description: Description) -> Singles:
        """(height, width, features): those of its look, then the backbone's."""
        return np.dstack([np.dstack(self._looks), *description.columns(self.view.height, self.view.width)])


def _guess(network: Network, rgb: Bytes, stage: Stage) -> Singles:
    def look(closely: bool) -> Singles:
        description = Description(with_area(rgb, _CLOSE_UP_AREA) if closely else rgb, in_mirror=not closely)
        return network.log_odds(stage.described(description))

    close, mirrored = parallel_map(look, (True, False))
    return logistic((close + mirrored) / 2)


def _run(cascade: Cascade, stages: Sequence[Stage], faces: Floats, guess: Singles | None) -> Singles:
    for forest, stage in zip(cascade, stages[-len(cascade) :], strict=True):
        planes = stage.planes(faces, guess)
        guess = logistic(summed(forest, planes.reshape(len(planes), -1).T).reshape(planes.shape[1:]))
    return np.asarray(guess)
