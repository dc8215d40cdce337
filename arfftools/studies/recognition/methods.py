"""The methods side by side, and their mistakes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from arfftools.core.progress import track
from arfftools.report.blocks import Block, Discussion, Gallery, Grid, Paragraph, Picture
from arfftools.report.content import Section
from arfftools.vision.recognition.changes import recropped, relit
from arfftools.vision.recognition.gallery import FaceGallery
from arfftools.vision.recognition.users import Method, UserBase, enroll
from arfftools.vision.resizing import resized
from arfftools_native.arrays import Bytes, Flags, Floats

_MISTAKES_SHOWN = 60
_PICTURE_SIZE = (80, 92)
_METHODS = (
    "The eigen method names a face after the enrolled photo with the least mean squared error between their "
    "eigenface coefficients. Fisherfaces (fisher) first turn those coefficients towards what differs between "
    "people and away from what differs within a person; with one photo each they equal eigenfaces. The "
    "elastic method describes small patches by their edge directions and lets each move a little to its best "
    "match, so lighting, expression and framing matter less."
)


@dataclass(frozen=True, eq=False)
class Trial:
    """One method on one set of test faces. `distances` has a column for each enrolled face."""

    users: UserBase
    test: FaceGallery
    distances: Floats

    @classmethod
    def of(cls, users: UserBase, test: FaceGallery) -> Trial:
        return cls(users, test, users.matcher.distances(test.faces))

    @property
    def is_true(self) -> Flags:
        """Laid out as `distances`: whether both faces are one person's."""
        return self.users.truth(self.test.names)[:, self.users.owners]

    @property
    def is_correct(self) -> Flags:
        return np.asarray(self.is_true[np.arange(len(self.test)), self.distances.argmin(axis=1)])

    @property
    def accuracy(self) -> float:
        return float(self.is_correct.mean())


@dataclass(frozen=True)
class Scores:
    """Accuracies: on the test faces, on relit and recropped copies of them, and on each random split."""

    accuracy: float
    correct: int
    relit: float
    recropped: float
    random_splits: Sequence[float]


def scores(trial: Trial, *, splits: int, seed: int) -> Scores:
    """The same seed gives every method the same changes and splits."""
    users, test, random = trial.users, trial.test, np.random.default_rng(seed)
    changed = [
        Trial.of(users, FaceGallery([change(face, random) for face in test.faces], test.names))
        for change in (relit, recropped)
    ]
    shuffled = [
        Trial.of(enroll(train, method=users.method), rest).accuracy
        for train, rest in track(random_splits(users.gallery, test, splits, random), "Random splits", splits)
    ]
    return Scores(
        trial.accuracy, int(trial.is_correct.sum()), changed[0].accuracy, changed[1].accuracy, shuffled
    )


def random_splits(
    train: FaceGallery, test: FaceGallery, count: int, random: np.random.Generator
) -> Iterator[tuple[FaceGallery, FaceGallery]]:
    """All the faces dealt again, so that each person still has as many enrolled."""
    both, quota = train + test, Counter(train.names)
    for _ in range(count):
        yield both.take(random.permutation(len(both)).tolist()).split(quota)


def methods_section(results: dict[Method, Scores], tested: int) -> Section:
    rows = [
        [
            method,
            f"{found.correct} of {tested}",
            *(f"{share:.1%}" for share in (found.accuracy, found.relit, found.recropped)),
            f"{np.mean(found.random_splits):.1%} ± {np.std(found.random_splits):.1%}"
            if found.random_splits
            else "",
        ]
        for method, found in results.items()
    ]
    caption = (
        "Relit: the test faces under made-up side lighting. Recropped: zoomed by up to 15%, shifted by up "
        "to 8% and turned by up to 6 degrees. Random splits: mean and deviation with the photos dealt again."
    )
    return Section(
        "The methods side by side",
        [
            Paragraph(_METHODS),
            Grid(["Method", "Correct", "Accuracy", "Relit", "Recropped", "Random splits"], rows, caption),
            Discussion("Which change hurts each method most, and what in the method explains that?"),
        ],
    )


def mistakes_section(trials: Sequence[Trial]) -> Section:
    blocks: list[Block] = [
        Paragraph(
            "Each mistake is three pictures: the test face, the wrong match, and the right person's nearest "
            "photo, with their distances. Those where the right photo was furthest behind come first."
        )
    ]
    for trial in trials:
        wrong, method = int((~trial.is_correct).sum()), trial.users.method
        shown = f"; the worst {_MISTAKES_SHOWN} are shown" if wrong > _MISTAKES_SHOWN else ""
        blocks.append(
            Paragraph(f"The {method} method made {wrong or 'no'} mistake{'s' * (wrong != 1)}{shown}.")
        )
        blocks += [Gallery(list(_mistake_pictures(trial)), 9)] if wrong else []
    blocks.append(Discussion("What do the confused faces share: pose, lighting, glasses, hair or framing?"))
    return Section("Mistakes", blocks, in_terminal=False)


def _mistake_pictures(trial: Trial) -> Iterator[Picture]:
    enrolled, distances = trial.users.gallery, trial.distances
    own = np.where(trial.is_true, distances, np.inf)
    order = np.argsort(distances.min(axis=1) - own.min(axis=1), kind="stable")
    for probe in order[~trial.is_correct[order]][:_MISTAKES_SHOWN]:
        yield _small(trial.test.faces[probe], f"test {trial.test.names[probe]}")
        for role, face in (("wrong", distances[probe].argmin()), ("right", own[probe].argmin())):
            yield _small(enrolled.faces[face], f"{role} {enrolled.names[face]}: {distances[probe, face]:.5g}")


def _small(face: Bytes, caption: str) -> Picture:
    return Picture.of(resized(face, _PICTURE_SIZE), caption)
