"""Training the network and the two forests."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from arfftools.core.errors import note
from arfftools.core.progress import track
from arfftools.vision.images import load_image
from arfftools.vision.pairing import MaskedPhoto
from arfftools.vision.skin.boosted.augmentation import Example, varied
from arfftools.vision.skin.boosted.backbone import Description
from arfftools.vision.skin.boosted.features import plane_count, without_face_planes
from arfftools.vision.skin.boosted.model import STAGE_AREAS, BoostedModel, Stage
from arfftools.vision.skin.boosted.network import INPUTS, Network, fit_network
from arfftools.vision.skin.boosted.scene import Scene
from arfftools.vision.skin.model import require_both_classes
from arfftools_native.arrays import Flags, Floats, Indices, Singles
from arfftools_native.odds import logistic
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.trees.boosted_sum import Forest, forest_of
from arfftools_native.trees.boosting import boosted_trees

_FOLDS = 4
_MOST_COPIES_OF_A_PHOTO, _ENOUGH_COPIES = 30, 1500
# How the copies are shared among photos with faces, with skin but no face, and without skin.
_SHARES = (0.56, 0.17, 0.27)
_PIXELS_PER_COPY, _MOST_PIXELS = 450, 700_000
_TREES, _THRESHOLD = 250, 0.4
_WARM = 0.04  # The log of R over G from which a colour is worth drawing more often.


def train_boosted(
    photos: Sequence[MaskedPhoto],
    negatives: Sequence[Path] = (),
    *,
    seed: int = 1,
    copies: int = _MOST_COPIES_OF_A_PHOTO,
) -> BoostedModel:
    """Learn from up to `copies` variations of each photo, and of each of the `negatives`, which lack skin."""
    sources: list[MaskedPhoto | Path] = [*photos, *negatives]
    examples = list(track(parallel_map(_example, sources), "Finding faces", len(sources)))
    require_both_classes([level > 127 for e in examples for level in (e.skin.min(), e.skin.max())], "pixel")
    course = _Course.of(examples, copies, abs(seed))
    *held_out, network = course.networks()
    samples = course.second_samples(held_out)
    plain = _forest([(without_face_planes(rows), is_skin) for rows, is_skin in samples], "without", seed)
    with_faces = [sample for sample in samples if sample[0].shape[1] == plane_count(faces=True, guess=True)]
    if not with_faces:
        note("no training photo shows both a face and skin, so this model will make no use of faces")
    return BoostedModel(
        network, [plain], [_forest(with_faces, "with", seed)] if with_faces else (), _THRESHOLD
    )


def _example(source: MaskedPhoto | Path) -> Example:
    if isinstance(source, MaskedPhoto):
        rgb, is_skin = source.load_example()
    else:
        rgb = load_image(source)
        is_skin = np.zeros(rgb.shape[:2], np.bool_)
    return Example.of(Scene.of(rgb, find_faces=bool(is_skin.any())), is_skin)


def _forest(samples: Sequence[tuple[Singles, Flags]], faces: str, seed: int) -> Forest:
    """Few features to a split, because a few dozen photos are easily learned by heart."""
    rows, is_skin = map(np.concatenate, zip(*samples, strict=True))
    trees = boosted_trees(rows, is_skin, np.random.default_rng(abs(seed)), depth=5, rate=0.1, share=0.15)
    return forest_of(list(track(itertools.islice(trees, _TREES), f"Boosting {faces} faces", _TREES)))


@dataclass(frozen=True, eq=False)
class _Copy:
    original: Example
    is_varied: bool
    fold: int


@dataclass(frozen=True, eq=False)
class _Course:
    """Numbered copies of some examples. Each is made again from its number when needed, to save memory."""

    copies: Sequence[_Copy]
    backdrops: Sequence[Example]
    seed: int

    @classmethod
    def of(cls, examples: Sequence[Example], most: int, seed: int) -> _Course:
        kinds: tuple[list[Example], ...] = ([], [], [])
        for example in examples:
            kinds[0 if len(example.scene.faces) else 1 if example.skin.any() else 2].append(example)
        present = [(kind, share) for kind, share in zip(kinds, _SHARES, strict=True) if kind]
        copies: list[_Copy] = []
        for kind, share in present:
            wanted = round(_ENOUGH_COPIES * share / sum(share for _, share in present))
            for number in range(min(max(wanted, len(kind)), most * len(kind))):
                lap, place = divmod(number, len(kind))
                # Photos of one person tend to be neighbours. With few photos, copies are held out instead.
                fold = place * _FOLDS // len(kind) if len(kind) >= _FOLDS else len(copies) % _FOLDS
                copies.append(_Copy(kind[place], lap > 0 or kind is kinds[2], fold))
        return cls(copies, kinds[2], seed)

    @property
    def size(self) -> int:
        """The pixels drawn from each copy."""
        return min(_PIXELS_PER_COPY, math.ceil(_MOST_PIXELS / len(self.copies)))

    def networks(self) -> list[Network]:
        """One without each fold, and last the one that has learnt from them all."""
        count = len(self.copies)
        rows, is_skin = (
            np.empty((count, self.size, INPUTS), np.float16),
            np.empty((count, self.size), np.bool_),
        )
        samples = track(parallel_map(self._first_sample, range(count)), "Describing pixels", count)
        for number, sample in enumerate(samples):
            rows[number], is_skin[number] = sample
        folds = np.repeat([copy.fold for copy in self.copies], self.size)

        def fit(left_out: int) -> Network:
            chosen = np.flatnonzero((folds != left_out) | np.all(folds == left_out))
            random = np.random.default_rng([self.seed, count + left_out])
            return fit_network(rows.reshape(-1, INPUTS), is_skin.ravel(), chosen, random)

        return list(track(parallel_map(fit, range(_FOLDS + 1)), "Training the network", _FOLDS + 1))

    def second_samples(self, held_out: Sequence[Network]) -> list[tuple[Singles, Flags]]:
        """Pixels with guesses by networks that never saw the photo, as the forests will get them in use."""

        def sample(number: int) -> tuple[Singles, Flags]:
            example, random = self._made(number)
            scene, network = example.scene, held_out[self.copies[number].fold]
            coarse, fine = (Stage(scene.rgb, area) for area in STAGE_AREAS)
            guess = logistic(network.log_odds(coarse.described(Description(scene.rgb))))
            smooth = fine.view.nearby_mean(fine.view.fitted(guess), 1)
            chosen, is_skin = self._drawn(
                example, fine, 0.03 + np.sqrt(np.abs(smooth * (1 - smooth))), random
            )
            planes = fine.planes(scene.faces, guess)
            return planes.reshape(len(planes), -1)[:, chosen].T, is_skin

        # The network is seldom wrong about a scene without skin, so a third of those are enough here.
        numbers = [n for n, copy in enumerate(self.copies) if n % 3 == 0 or copy.original.skin.any()]
        return list(track(parallel_map(sample, numbers), "Describing first guesses", len(numbers)))

    def _first_sample(self, number: int) -> tuple[Singles, Flags]:
        example, random = self._made(number)
        stage = Stage(example.scene.rgb, STAGE_AREAS[0])
        weights = (
            0.3
            + (stage.view.tone[..., 1] > _WARM)
            + stage.view.fitted(np.divide(example.skin, 255, dtype=np.float32))
        )
        chosen, is_skin = self._drawn(example, stage, weights, random)
        return stage.described(Description(example.scene.rgb)).reshape(-1, INPUTS)[chosen], is_skin

    def _made(self, number: int) -> tuple[Example, Generator]:
        copy, random = self.copies[number], np.random.default_rng([self.seed, number])
        return varied(copy.original, self.backdrops, random) if copy.is_varied else copy.original, random

    def _drawn(
        self, example: Example, stage: Stage, weights: Floats, random: Generator
    ) -> tuple[Indices, Flags]:
        chances = weights.ravel().astype(np.float64)
        chosen = random.choice(len(chances), self.size, p=chances / chances.sum())
        skin = stage.view.fitted(example.skin.astype(np.float32)).ravel()[chosen]
        return chosen, skin > random.uniform(0, 255, self.size)
