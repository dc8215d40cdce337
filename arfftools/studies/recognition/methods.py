"""The methods side by side, and their mistakes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from arfftools.core.progress import track
from arfftools.report.blocks import Block, Discussion, Gallery, Grid, Paragraph, Picture
from arfftools.report.content import Section
from arfftools.vision.recognition.changes import recropped, relit
from arfftools.vision.recognition.gallery import FaceGallery
from arfftools.vision.recognition.users import Method, UserBase
from arfftools.vision.resizing import resized
from arfftools_native.arrays import Bytes, Flags, Floats

_MISTAKES_SHOWN = 60
_PICTURE_SIZE = (80, 92)
_METHODS = (
    "The eigen method names a face after the enrolled photo with the least mean squared error between their "
    "eigenface coefficients. Fisherfaces (fisher) first turn those coefficients towards what differs between "
    "people and away from what differs within a person; with one photo each they equal eigenfaces. The "
    "elastic method describes small patches by their edge directions and lets each move a little to its best "
    "match, so lighting, expression and framing matter less. The aligned method finds 468 points on the "
    "face, turns it to the front, leaves out hair and background, and discounts what it has learnt that "
    "light, pose and camera do to a face."
)


@dataclass(frozen=True, eq=False)
class Trial:
    """One method on one set of test faces. `distances` has a column for each person."""

    users: UserBase
    test: FaceGallery
    distances: Floats

    @classmethod
    def of(cls, users: UserBase, test: FaceGallery) -> Trial:
        return cls(users, test, users.distances(test.faces))

    @property
    def is_true(self) -> Flags:
        """Laid out as `distances`: whether the face is that person's."""
        return self.users.truth(self.test.names)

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
        Trial.of(replace(users, gallery=train), rest).accuracy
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
            "Each mistake is three pictures: the test face, and the nearest photos of the wrong and of the "
            "right person, with each person's distance. The worst mistakes come first."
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
    users, distances = trial.users, trial.distances
    own = np.where(trial.is_true, distances, np.inf)
    order = np.argsort(distances.min(axis=1) - own.min(axis=1), kind="stable")
    probes = order[~trial.is_correct[order]][:_MISTAKES_SHOWN]
    by_photo = users.matcher.distances([trial.test.faces[probe] for probe in probes])
    for probe, photos in zip(probes, by_photo, strict=True):
        yield _small(trial.test.faces[probe], f"test {trial.test.names[probe]}")
        for role, person in (("wrong", distances[probe].argmin()), ("right", own[probe].argmin())):
            nearest = users.gallery.faces[int(np.where(users.owners == person, photos, np.inf).argmin())]
            distance = np.format_float_positional(distances[probe, person], 4, fractional=False, trim="-")
            yield _small(nearest, f"{role} {users.people[person]}: {distance}")


def _small(face: Bytes, caption: str) -> Picture:
    return Picture.of(resized(face, _PICTURE_SIZE), caption)
