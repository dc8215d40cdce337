"""Training the two cascades."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from arfftools.core.errors import note
from arfftools.core.progress import job, track
from arfftools.vision.pairing import MaskedPhoto
from arfftools.vision.skin.boosted.augmentation import Example, varied
from arfftools.vision.skin.boosted.booster import fit_forest, new_booster
from arfftools.vision.skin.boosted.model import STAGE_AREAS, BoostedModel, Cascade, Stage, probabilities
from arfftools.vision.skin.boosted.scene import Scene
from arfftools.vision.skin.model import require_both_classes
from arfftools_native.arrays import Flags, Indices, Singles
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.trees.boosted_sum import Forest

_FOLDS = 4
_COPIES_PER_PHOTO, _ENOUGH_COPIES = 20, 600
_PIXELS_PER_COPY, _MOST_PIXELS = 450, 400_000


def train_boosted(photos: Sequence[MaskedPhoto], *, seed: int = 1, copies: int | None = None) -> BoostedModel:
    """Learn from `copies` variations of each photo: by default 20, or fewer where there are many photos."""
    new_booster(seed)  # A missing scikit-learn is reported before the long work, not after it.
    examples = list(track(parallel_map(_example, photos), "Finding faces", len(photos)))
    require_both_classes([level > 127 for e in examples for level in (e.skin.min(), e.skin.max())], "pixel")
    copies = copies or min(_COPIES_PER_PHOTO, math.ceil(_ENOUGH_COPIES / len(photos)))
    faceless = [Example(example.scene.without_faces(), example.skin) for example in examples]
    with_faces = [example for example in examples if len(example.scene.faces) and example.skin.any()]
    if not with_faces:
        note("no training photo shows both a face and skin, so this model will make no use of faces")
    return BoostedModel(
        _Course(faceless, copies, seed).train("without faces"),
        _Course(with_faces, copies, seed).train("with faces") if with_faces else (),
    )


def _example(photo: MaskedPhoto) -> Example:
    rgb, is_skin = photo.load_example()
    return Example.of(Scene.of(rgb), is_skin)


@dataclass(frozen=True, eq=False)
class _Course:
    """Numbered copies of some examples. Each is made again from its number when needed, to save memory."""

    examples: Sequence[Example]
    copies: int
    seed: int

    def train(self, name: str) -> Cascade:
        """The second stage learns from guesses by forests that never saw the photo, as it will in use."""
        rows, is_skin, folds = self._samples(None, f"Describing pixels {name}")
        parts = [folds != fold for fold in range(_FOLDS + 1)]  # The last leaves out nothing.
        fits = parallel_map(lambda part: fit_forest(new_booster(self.seed), rows[part], is_skin[part]), parts)
        *held_out, first = track(fits, f"Boosting the first stage {name}", len(parts))
        rows, is_skin, _ = self._samples(held_out, f"Describing first guesses {name}")
        with job(f"Boosting the second stage {name}"):
            return first, fit_forest(new_booster(self.seed), rows, is_skin)

    def _samples(
        self, first_stages: Sequence[Forest] | None, description: str
    ) -> tuple[Singles, Flags, Indices]:
        count = len(self.examples) * self.copies
        size = min(_PIXELS_PER_COPY, math.ceil(_MOST_PIXELS / count))
        # With too few photos to hold any out, copies are held out instead.
        photos = np.arange(count) % len(self.examples) if len(self.examples) >= _FOLDS else np.arange(count)
        folds = photos % _FOLDS

        def sample(number: int) -> tuple[Singles, Flags]:
            random = np.random.default_rng([abs(self.seed), number])
            original = self.examples[number % len(self.examples)]
            example = original if number < len(self.examples) else varied(original, random)
            return _sample(example, first_stages[folds[number]] if first_stages else None, size, random)

        rows, is_skin = zip(*track(parallel_map(sample, range(count)), description, count), strict=True)
        return np.concatenate(rows), np.concatenate(is_skin), folds.repeat(size)


def _sample(
    example: Example, first_stage: Forest | None, size: int, random: Generator
) -> tuple[Singles, Flags]:
    """Pixels for the first stage or, given that, for the second, which gets more of the doubtful ones."""
    scene, chances = example.scene, None
    stage = Stage(scene.rgb, STAGE_AREAS[0])
    planes = stage.planes(scene.faces)
    if first_stage is not None:
        guess, stage = probabilities(first_stage, planes), Stage(scene.rgb, STAGE_AREAS[1])
        planes = stage.planes(scene.faces, guess)
        smooth = stage.view.nearby_mean(stage.view.fitted(guess), 1).ravel().astype(np.float64)
        chances = 0.05 + np.sqrt(np.abs(smooth * (1 - smooth)))
        chances /= chances.sum()
    chosen = random.choice(planes[0].size, size, p=chances)
    skin = stage.view.fitted(example.skin.astype(np.float32)).ravel()[chosen]
    return planes.reshape(len(planes), -1)[:, chosen].T, skin > random.uniform(0, 255, size)
